// DOM helpers. Strings are always inserted as text nodes, never as markup.

export function getElement<Target extends HTMLElement>(id: string): Target {
  return document.getElementById(id) as Target;
}

export function createElement<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]>,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

export function createButton(label: string, onclick: () => void, className = ""): HTMLButtonElement {
  return createElement("button", { type: "button", className, onclick }, label);
}

export function chooseFiles(accept: string, onSelect: (files: File[]) => void, multiple = true): void {
  const picker = Object.assign(getElement<HTMLInputElement>("file-picker"), { accept, multiple });
  picker.onchange = () => {
    const files = [...(picker.files ?? [])];
    picker.value = "";
    if (files.length > 0) onSelect(files);
  };
  picker.click();
}

export const chooseFile = (accept: string, onSelect: (file: File) => void): void =>
  chooseFiles(accept, ([file]) => onSelect(file as File), false);
