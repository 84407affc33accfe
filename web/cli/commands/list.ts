// `unfog list`: prints the labs with their settings and presets.

import { loadEngine } from "../package-files.js";
import { formatColumns, formatValue } from "../terminal.js";

export async function runListCommand(name: string | undefined, json: boolean): Promise<void> {
  const labs = (await loadEngine()).list(name);
  if (json) return console.log(JSON.stringify(name === undefined ? labs : labs[0]));
  for (const lab of labs) {
    const presets = lab.presets.map((preset): [string, string] => [preset.label, `'${preset.link}'`]);
    if (name === undefined) {
      const names = lab.settings.map((setting) => setting.name).join(", ");
      console.log(`${lab.name}\n${formatColumns([["Settings", names], ...presets], "  ")}\n`);
      continue;
    }
    const settings = lab.settings.flatMap((setting): [string, string][] => [
      [setting.name, setting.help],
      ["", `Default ${formatValue(setting.default) || "empty"}; ${setting.accepts}.`],
    ]);
    console.log(`${lab.name}\n  ${lab.guide}\n\nSettings\n${formatColumns(settings, "  ")}`);
    if (presets.length > 0) console.log(`\nPresets\n${formatColumns(presets, "  ")}`);
  }
  if (name === undefined) console.log("`unfog list LAB` explains a lab's settings.");
}
