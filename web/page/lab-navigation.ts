// Builds the navigation items and the settings panel from the labs' metadata.
import type { LabInfo, Settings, Snapshot } from "../engine/types.js";
import type { ShellState } from "./ui-module.js";

const MAX_LISTED_PRESETS = 10;

const getCurrentLab = (labs: LabInfo[], snapshot: Snapshot): LabInfo =>
  labs.find((lab) => lab.name === snapshot.lab) as LabInfo;

export function describeLab(
  labs: LabInfo[],
  snapshot: Snapshot,
): Pick<ShellState, "guide" | "destinations" | "settings"> {
  const currentLab = getCurrentLab(labs, snapshot);
  const getValue = (name: string): string => String(snapshot.settings[name]);
  const isPresetActive = (preset: Settings): boolean =>
    currentLab.settings.every(
      ({ name, default: defaultValue }) =>
        name === "seed" || getValue(name) === String(preset[name] ?? defaultValue),
    );
  const createPresetItems = (lab: LabInfo, depth: number): ShellState["destinations"] =>
    lab.presets.map(({ label, link, settings }) => ({
      label,
      link,
      depth,
      current: lab === currentLab && isPresetActive(settings),
    }));
  const hasActivePreset = currentLab.presets.some(({ settings }) => isPresetActive(settings));
  const createLabItem = (
    label: string,
    { link }: LabInfo,
    depth: number,
    isCurrent: boolean,
  ): ShellState["destinations"][number] => ({
    label,
    link,
    depth,
    current: isCurrent && !hasActivePreset,
  });
  // A family with few presets lists them all. A larger one lists its labs, and only the current lab's
  // presets.
  const siblingLabs = labs.filter((lab) => lab.family === currentLab.family);
  const isFlat = siblingLabs.flatMap(({ presets }) => presets).length <= MAX_LISTED_PRESETS;
  const childItems = siblingLabs.flatMap((lab) =>
    isFlat
      ? createPresetItems(lab, 1)
      : [
          createLabItem(lab.title, lab, 1, lab === currentLab),
          ...(lab === currentLab ? createPresetItems(lab, 2) : []),
        ],
  );
  const firstLabsOfFamilies = labs.filter((lab) => labs.find(({ family }) => family === lab.family) === lab);
  return {
    guide: currentLab.guide,
    destinations: firstLabsOfFamilies.flatMap((lab) =>
      lab === siblingLabs[0]
        ? [createLabItem(lab.family, lab, 0, isFlat), ...childItems]
        : [createLabItem(lab.family, lab, 0, false)],
    ),
    settings: currentLab.settings.map(({ name, label, help, choices }) => ({
      name,
      label,
      help,
      choices,
      value: getValue(name),
    })),
  };
}

/**
 * Returns the title of the dialog that edits the setting `name`: its help text, without the final full stop.
 */
export function describeTextSetting(labs: LabInfo[], snapshot: Snapshot, name: string): string {
  const setting = getCurrentLab(labs, snapshot).settings.find((candidate) => candidate.name === name);
  return (setting?.help ?? name).replace(/\.$/, "");
}
