// Runs every linter, or with --fix only the formatters.
import { execFile } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { conda, findPython, installCondaPackage, installNodeModules } from "./registries.ts";
import { rootDirectory, runProgram, runScript } from "./shell.ts";
import { configureBuild } from "./toolchain.ts";

/** Prefers a pinned conda-forge version, since results differ between versions. */
const findTool = (name: string, packageName: string, version: string): string =>
  conda ? join(installCondaPackage(packageName, version), "bin", name) : name;

const findClangTool = (name: string): string => findTool(name, "clang-tools", "22.1.0");

/** Checks the project's translation units, unity ones included, as the Wasm build compiles them, on every core. */
async function runClangTidy(cppFiles: string[]): Promise<void> {
  const buildDirectory = configureBuild("lint");
  const flags = runProgram("em++", ["-msimd128", "-msse4.2", "-fwasm-exceptions", "--cflags"], {
    stdio: "pipe",
  })
    .trim()
    .split(/\s+/);
  const resourceDirectory = runProgram("em++", ["-print-resource-dir"], { stdio: "pipe" }).trim();
  const options = [
    "--quiet",
    "--removed-arg=-msse4.2",
    "-p",
    buildDirectory,
    ...[...flags, `-resource-dir=${resourceDirectory}`].map((flag) => `--extra-arg=${flag}`),
  ];
  const projectFiles = new Set(cppFiles.map((file) => join(rootDirectory, file)));
  const commands: { file: string }[] = JSON.parse(
    readFileSync(join(buildDirectory, "compile_commands.json"), "utf8"),
  );
  const queue = commands
    .map(({ file }) => file)
    .filter((file) => projectFiles.has(file) || file.includes("/Unity/"));
  let failureCount = 0;
  const processQueue = async () => {
    for (let source = queue.pop(); source; source = queue.pop()) {
      await promisify(execFile)(findClangTool("clang-tidy"), [...options, source], {
        cwd: rootDirectory,
        maxBuffer: 2 ** 26,
      }).catch((error) => {
        console.error(error.stdout || error.message);
        failureCount++;
      });
    }
  };
  await Promise.all(Array.from({ length: availableParallelism() }, processQueue));
  if (failureCount > 0) throw new Error(`clang-tidy reported errors in ${failureCount} files.`);
}

await runScript(async () => {
  installNodeModules();
  const cppFiles = ["src", "tests", "examples"]
    .flatMap((directory) =>
      readdirSync(join(rootDirectory, directory), { recursive: true }).map((file) =>
        join(directory, String(file)),
      ),
    )
    .filter((file) => /\.(cpp|h)$/.test(file));
  const ruff = findTool("ruff", "ruff", "0.16");
  if (process.argv.includes("--fix")) {
    runProgram(ruff, ["format"]);
    runProgram(findClangTool("clang-format"), ["-i", ...cppFiles]);
    runProgram("npx", ["biome", "check", "--write"]);
    return;
  }
  runProgram(findClangTool("clang-format"), ["--dry-run", "--Werror", ...cppFiles]);
  runProgram("npx", ["biome", "ci", "--error-on-warnings"]);
  for (const project of [".", "web/offline"]) runProgram("npx", ["tsc", "--project", project]);
  runProgram(ruff, ["format", "--check"]);
  runProgram(ruff, ["check"]);
  const python = process.env.UNFOG_PYTHON ?? findPython();
  const mypyOptions = ["--strict", "--cache-dir=build/mypy", `--python-executable=${python}`];
  runProgram(findTool("mypy", "mypy", "2.3"), [...mypyOptions, "examples"]);
  await runClangTidy(cppFiles);
});
