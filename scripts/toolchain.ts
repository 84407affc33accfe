// Supplies a compiler and local sources to CMakeLists.txt, and builds with them.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { conda, fetchDebianSource, installCondaPackage, isDebian } from "./registries.ts";
import {
  appendToPath,
  findProgram,
  getCachedDirectory,
  prependToPath,
  rootDirectory,
  runProgram,
} from "./shell.ts";

const EMSCRIPTEN_VERSION = "4.0.9";

/** Puts conda-forge's `packageName` first on PATH, unless `program` on PATH has at least `version`. */
function requireVersion(program: string, packageName: string, version: string): void {
  const actualVersion = /\d+\.\d+\.\d+/.exec(String(spawnSync(program, ["--version"]).stdout))?.[0] ?? "0";
  if (actualVersion.localeCompare(version, "en", { numeric: true }) >= 0) return;
  prependToPath(join(installCondaPackage(packageName, version), "bin"));
}

/** Adds Emscripten to PATH unless it is there: conda-forge's, or else emsdk's. */
function findEmscripten(): void {
  if (findProgram("emcmake")) return;
  if (conda) {
    appendToPath(join(installCondaPackage("emscripten", EMSCRIPTEN_VERSION), "bin"));
    // The package pins Binaryen 117, which lacks options that this Emscripten passes.
    process.env.EM_BINARYEN_ROOT = installCondaPackage("binaryen", "121");
    return;
  }
  const emsdk = getCachedDirectory(`emsdk-${EMSCRIPTEN_VERSION}`, (directory) => {
    const repository = "https://github.com/emscripten-core/emsdk";
    runProgram("git", ["clone", "--depth=1", `--branch=${EMSCRIPTEN_VERSION}`, repository, directory]);
    for (const action of ["install", "activate"])
      runProgram(join(directory, "emsdk"), [action, EMSCRIPTEN_VERSION]);
  });
  appendToPath(join(emsdk, "upstream", "emscripten"));
}

/** Returns CMake options that replace upstream downloads with sources from a package registry. */
function getLocalSourceOptions(): string[] {
  const sources: Record<string, string> = {};
  if (conda) {
    sources.EIGEN = join(installCondaPackage("eigen", "5.0.1"), "include", "eigen3");
    sources.JSON = installCondaPackage("nlohmann_json", "3.12.0");
  }
  if (isDebian) {
    sources.IMGUI = fetchDebianSource("imgui", "sid");
    sources.GOOGLETEST = fetchDebianSource("googletest", "trixie");
    sources.ZLIB = fetchDebianSource("zlib", "trixie");
    sources.SDL = fetchDebianSource("libsdl2", "trixie");
  }
  return Object.entries(sources).map(([name, directory]) => `-DFETCHCONTENT_SOURCE_DIR_${name}=${directory}`);
}

/** A configure preset of CMakePresets.json. */
type Preset = "wasm" | "lint" | "native" | "fuzz";

/** Puts the tools of `preset` on PATH, and configures it unless that is done. Returns its build directory. */
export function configureBuild(preset: Preset): string {
  requireVersion("cmake", "cmake", "4.4");
  appendToPath(dirname(findProgram("ninja") ?? join(installCondaPackage("ninja", "1"), "bin", "ninja")));
  const isWasm = preset === "wasm" || preset === "lint";
  if (isWasm) findEmscripten();
  if (preset === "native") requireVersion("c++", "gxx", "16");
  const directory = join(rootDirectory, "build", preset);
  const sources = getLocalSourceOptions();
  const cmakeCache =
    existsSync(join(directory, "build.ninja")) && readFileSync(join(directory, "CMakeCache.txt"), "utf8");
  if (cmakeCache && sources.every((option) => cmakeCache.includes(`=${option.split("=")[1]}\n`)))
    return directory;
  const options = ["--preset", preset, ...sources];
  if (preset === "fuzz") {
    const clang = conda ? join(installCondaPackage("clangxx", "22.1.0"), "bin", "clang") : "clang";
    options.push(`-DCMAKE_C_COMPILER=${clang}`, `-DCMAKE_CXX_COMPILER=${clang}++`);
  }
  if (isWasm) runProgram("emcmake", ["cmake", ...options]);
  else runProgram("cmake", options);
  return directory;
}

/** Builds CMake targets, and returns the build directory. */
export function buildTargets(preset: Preset, targets: string[]): string {
  const directory = configureBuild(preset);
  runProgram("cmake", ["--build", directory, "--target", ...targets]);
  return directory;
}
