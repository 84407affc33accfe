// Fetches programs and sources from npm, conda-forge and Debian.
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { cacheDirectory, findProgram, getCachedDirectory, rootDirectory, runProgram } from "./shell.ts";

export function installNodeModules(): void {
  const lock = readFileSync(join(rootDirectory, "package-lock.json"), "utf8");
  const installedLockPath = join(rootDirectory, "node_modules", ".installed-lock");
  if (existsSync(installedLockPath) && readFileSync(installedLockPath, "utf8") === lock) return;
  runProgram("npm", ["ci", "--include=dev", "--ignore-scripts"]);
  writeFileSync(installedLockPath, lock);
}

export const conda = findProgram("micromamba", "mamba", "conda");

/** Installs one conda-forge package in a prefix of its own, and returns the prefix. */
export function installCondaPackage(name: string, version: string): string {
  return getCachedDirectory(`${name}-${version.replace("*", "any")}`, (prefix) => {
    if (!conda) throw new Error(`${name} ${version} is needed: install it, or micromamba to fetch it.`);
    const channel = ["--override-channels", "-c", "conda-forge"];
    runProgram(conda, ["create", "-y", "-q", "-p", prefix, ...channel, `${name}=${version}`], {
      env: { MAMBA_ROOT_PREFIX: join(cacheDirectory, "mamba"), ...process.env },
    });
  });
}

/** Returns a Python with NumPy and Gymnasium: the one on PATH, or else conda-forge's. */
export function findPython(): string {
  if (spawnSync("python3", ["-c", "import numpy, gymnasium"]).status === 0) return "python3";
  if (!conda) throw new Error("python3 with NumPy and Gymnasium is needed.");
  return join(installCondaPackage("gymnasium", "1"), "bin", "python");
}

export const isDebian =
  existsSync("/etc/os-release") && /^ID=debian$/m.test(readFileSync("/etc/os-release", "utf8"));

/** Installs a Debian package if the user is root. Returns whether it did. */
export function installDebianPackage(name: string): boolean {
  if (!isDebian || process.getuid?.() !== 0) return false;
  runProgram("apt-get", ["update", "-qq"]);
  runProgram("apt-get", ["install", "-y", "-qq", "--no-install-recommends", name], {
    env: { ...process.env, DEBIAN_FRONTEND: "noninteractive" },
  });
  return true;
}

/**
 * Unpacks the upstream source of a Debian package, and returns its directory. It needs no root: apt
 * works on private lists, with the mirror that the machine already uses.
 */
export function fetchDebianSource(name: string, suite: string): string {
  return getCachedDirectory(`${name}-${suite}`, (directory) => {
    const aptDirectory = join(cacheDirectory, `apt-${suite}`);
    for (const part of ["lists/partial", "parts"]) mkdirSync(join(aptDirectory, part), { recursive: true });
    const targets = ["indextargets", "--no-release-info", "--format", "$(REPO_URI)"];
    const mirror = runProgram("apt-get", targets, { stdio: "pipe" })
      .split("\n")
      .find((url) => /\/debian(\/|\.list)?\/?$/.test(url));
    if (!mirror) throw new Error("apt has no Debian mirror configured.");
    const keyring = "/usr/share/keyrings/debian-archive-keyring.gpg";
    writeFileSync(
      join(aptDirectory, "sources.list"),
      `deb-src [signed-by=${keyring}] ${mirror} ${suite} main\n`,
    );
    const aptOptions = [
      "-qq",
      `-oDir::Etc::SourceList=${aptDirectory}/sources.list`,
      `-oDir::Etc::SourceParts=${aptDirectory}/parts`,
      `-oDir::State::Lists=${aptDirectory}/lists`,
      `-oDir::Cache=${aptDirectory}`,
    ];
    runProgram("apt-get", [...aptOptions, "update"], { stdio: "pipe" });
    mkdirSync(directory);
    runProgram("apt-get", [...aptOptions, "source", "--download-only", "--tar-only", name], {
      cwd: directory,
      stdio: "pipe",
    });
    for (const archive of readdirSync(directory)) {
      if (/\.orig\.tar\.\w+$/.test(archive)) {
        const options = ["--strip-components=1", "--no-same-owner"];
        runProgram("tar", ["xf", archive, ...options], { cwd: directory });
      }
      rmSync(join(directory, archive));
    }
  });
}
