// Builds the product: the page in dist/, and the Node package in lib/.
import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { buildFonts } from "./fonts.ts";
import { installNodeModules } from "./registries.ts";
import { rootDirectory, runProgram } from "./shell.ts";
import { buildTargets } from "./toolchain.ts";

const LICENCES = {
  LICENSE: "LICENSE",
  "NOTICES.md": "NOTICES.md",
  "node_modules/@expo-google-fonts/inter/LICENSE_FONT": "licences/inter.txt",
};

export async function buildProduct(): Promise<void> {
  installNodeModules();
  const wasm = buildTargets("wasm", ["engine_module", "ui_module", "bench_module", "symbolic_bench_module"]);
  await buildFonts();
  runProgram("npx", ["vite", "build", "--logLevel=warn"]);
  for (const [from, to] of Object.entries(LICENCES))
    copyFileSync(join(rootDirectory, from), join(rootDirectory, "dist", to));
  runProgram("npx", ["vite", "build", "--ssr", "--logLevel=warn"]);
  runProgram("npx", ["tsc", "--project", "web/cli/tsconfig.json"]);
  for (const name of ["engine", "bench", "symbolic-bench"]) {
    copyFileSync(join(wasm, `${name}.wasm`), join(rootDirectory, "lib", `${name}.wasm`));
  }
}
