// The arguments and options that several modules of the command line share.
import { InputError } from "../engine/errors.js";

/** Splits "name=value" arguments. The engine parses the values. */
export function parseAssignments(args: string[]): [string, string][] {
  return args.map((arg) => {
    const separatorIndex = arg.indexOf("=");
    if (separatorIndex < 1)
      throw new InputError("invalid_argument", `Expected name=value, not ${JSON.stringify(arg)}.`);
    return [arg.slice(0, separatorIndex), arg.slice(separatorIndex + 1)];
  });
}

/** Like `parseAssignments`, but throws InputError if a name is repeated. */
export function parseUniqueAssignments(args: string[]): Record<string, string> {
  const assignments = parseAssignments(args);
  const duplicate = assignments.find(
    ([name], index) => assignments.findIndex(([other]) => other === name) < index,
  );
  if (duplicate)
    throw new InputError(
      "invalid_argument",
      `The setting ${duplicate[0]} is given twice. For alternatives, use sweep.`,
    );
  return Object.fromEntries(assignments);
}

/** Whether `arg` is a link, possibly rewritten by a mail or chat client. */
export const isLink = (arg: string): boolean => /#|%23v|^v=|^\W*https?:/.test(arg);

export interface ColumnOptions {
  features?: string[] | undefined;
  ignore?: string[] | undefined;
}

/** Parses name=value arguments, and adds --features and --ignore as the settings of those names. */
export function parseSettings(args: string[], options: ColumnOptions): Record<string, string> {
  const columnArgs = (["features", "ignore"] as const).flatMap((name) =>
    options[name] ? [`${name}=${options[name].join()}`] : [],
  );
  return parseUniqueAssignments([...args, ...columnArgs]);
}

export const FIT_OPTIONS = {
  target: { type: "string", multiple: true },
  seconds: { type: "string" },
  evaluations: { type: "string" },
  episode: { type: "string" },
  operators: { type: "string" },
  seed: { type: "string" },
} as const;
