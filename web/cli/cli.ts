// The `unfog` executable: parses the arguments, and dispatches to a subcommand.
import { parseArgs } from "node:util";
import { InputError, OutOfMemory } from "../engine/errors.js";
import { FIT_OPTIONS } from "./arguments.js";

const USAGE = `Usage:
  unfog serve [DIRECTORY] [--port N]          Serve the page, or a packed study, on this machine.
  unfog list [LAB]                            List labs, settings and presets.
  unfog run LAB|LINK|FILE [name=value ...]    Run one experiment.
  unfog sweep LAB [name=value ...]            Run every combination. Repeat a name for
                                              alternatives; seed=1..100 is a range. With
                                              --out FILE it resumes; --shard I/N runs a part.
  unfog export LINK|FILE [name=value ...]     Print a learned reward as Python.
  unfog export walker [name=value ...]        Train the walker, and print its policies.
  unfog data LAB|LINK|FILE [name=value ...] --out FILE.csv|FILE.npz
                                              Save the collected transitions.
  unfog fit DATA.csv --target COLUMN          Find a formula for a column. Also takes
                                              --seconds N or --evaluations N, --seed N,
                                              --episode COLUMN, --operators add,mul,...
  unfog study CLIPS.csv [name=value ...]      Pack the page and your clips for a static host.
                                              Also takes --out DIRECTORY, --videos DIRECTORY.
  unfog learn CLIPS.csv LABELS.csv            Learn a reward from labels.
  unfog pool FILE|LINK ...                    Learn one from a study's results. Both take
                                              reward=neural, --out DIRECTORY, --one first|second.
                                              All three take --features A,B and --ignore A,B
                                              to choose columns, and --force to overwrite.
  unfog bench [NAME]                          Benchmark the engine against baselines.

Add --json for machine-readable output.`;

const OPTIONS = {
  json: { type: "boolean", default: false },
  port: { type: "string" },
  out: { type: "string" },
  shard: { type: "string" },
  one: { type: "string" },
  videos: { type: "string" },
  features: { type: "string", multiple: true },
  ignore: { type: "string", multiple: true },
  force: { type: "boolean" },
  ...FIT_OPTIONS,
  help: { type: "boolean", short: "h" },
} as const;

const CLIP_OPTIONS = ["out", "features", "ignore", "force"];

interface Command {
  options?: string[];
  /** A description of the first positional argument, if that is required. */
  requiredArgument?: string;
  /** Whether the command accepts more than one positional argument. */
  isVariadic?: true;
  /** Imports the subcommand's module on demand, since loading all of them doubles the start-up time. */
  execute(): Promise<void>;
}

async function main(): Promise<void> {
  const { values, positionals } = parseArgs({ options: OPTIONS, allowPositionals: true });
  const [name, ...args] = positionals;
  const [subject = "", ...otherArgs] = args;
  const { json, help, ...commandOptions } = values;
  if (help || name === undefined || name === "help") return console.log(USAGE);
  const anySource = "a lab, a link or a file";
  const commands = new Map<string, Command>(
    Object.entries({
      serve: {
        options: ["port"],
        execute: async () =>
          (await import("./commands/serve.js")).runServeCommand(args[0], commandOptions.port, json),
      },
      list: { execute: async () => (await import("./commands/list.js")).runListCommand(args[0], json) },
      run: {
        requiredArgument: anySource,
        isVariadic: true,
        execute: async () => (await import("./commands/run.js")).runRunCommand(subject, otherArgs, json),
      },
      sweep: {
        options: ["out", "shard"],
        requiredArgument: "a lab",
        isVariadic: true,
        execute: async () =>
          (await import("./commands/sweep.js")).runSweepCommand(subject, otherArgs, values),
      },
      export: {
        requiredArgument: "a link or a file",
        isVariadic: true,
        execute: async () =>
          (await import("./commands/export.js")).runExportCommand(subject, otherArgs, json),
      },
      data: {
        options: ["out"],
        requiredArgument: anySource,
        isVariadic: true,
        execute: async () =>
          (await import("./commands/data.js")).runDataCommand(subject, otherArgs, commandOptions.out),
      },
      fit: {
        options: Object.keys(FIT_OPTIONS),
        requiredArgument: "a CSV file",
        execute: async () => (await import("./commands/fit.js")).runFitCommand(subject, commandOptions, json),
      },
      study: {
        options: [...CLIP_OPTIONS, "videos"],
        isVariadic: true,
        execute: async () => (await import("./commands/study.js")).runStudyCommand(args, values),
      },
      learn: {
        options: [...CLIP_OPTIONS, "one"],
        isVariadic: true,
        execute: async () => (await import("./commands/learn.js")).runLearnCommand(args, values),
      },
      pool: {
        options: [...CLIP_OPTIONS, "one"],
        requiredArgument: "files or links",
        isVariadic: true,
        execute: async () => (await import("./commands/pool.js")).runPoolCommand(args, values),
      },
      bench: {
        execute: async () => (await import("../../tests/bench/bench.js")).runBenchCommand(args[0], json),
      },
    }),
  );
  const command = commands.get(name);
  if (!command)
    throw new InputError(
      "unknown_name",
      `Unknown command ${JSON.stringify(name)}. The commands are ${[...commands.keys()].join(", ")}.`,
    );
  const unsupportedOption = Object.keys(commandOptions).find((option) => !command.options?.includes(option));
  if (unsupportedOption) {
    const supportingCommands = [...commands]
      .filter(([, { options }]) => options?.includes(unsupportedOption))
      .map(([commandName]) => commandName);
    throw new InputError(
      "invalid_argument",
      `${name} does not take --${unsupportedOption}; only ${supportingCommands.join(", ")} ${supportingCommands.length > 1 ? "do" : "does"}.`,
    );
  }
  if (command.requiredArgument && args.length === 0)
    throw new InputError("invalid_argument", `${name} needs ${command.requiredArgument}.`);
  if (!command.isVariadic && otherArgs.length > 0)
    throw new InputError(
      "invalid_argument",
      `${name} does not take the argument ${JSON.stringify(otherArgs[0])}; expected at most 1 argument.`,
    );
  return command.execute();
}

// A reader such as `head` may close the pipe. That must not end a command that still has files to write.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code === "EPIPE") return;
  console.error(`unfog: Cannot write to standard output: ${error.message}`);
  process.exit(2);
});

main().catch((error: NodeJS.ErrnoException) => {
  const isInputError = error instanceof InputError || error.code?.startsWith("ERR_PARSE_ARGS");
  if (!isInputError && !(error instanceof OutOfMemory)) throw error;
  console.error(`unfog: ${error.message.replaceAll("\n", " ")}`);
  process.exit(isInputError ? 2 : 1);
});
