import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";
import { createTempDirectory, resolveRepoPath, runCliJson } from "./support.js";

const { directory, writeFile } = createTempDirectory();

test("the packed package works, with its types, outside the checkout", () => {
  const runInDirectory = (program, ...args) =>
    execFileSync(program, args, { cwd: directory, encoding: "utf8" });
  writeFile("package.json", '{"type": "module"}');
  // The build that npm would run first has just been done.
  const packOptions = {
    cwd: resolveRepoPath(""),
    env: { ...process.env, UNFOG_SKIP_BUILD: "1" },
    encoding: "utf8",
  };
  const [{ filename }] = JSON.parse(
    execFileSync("npm", ["pack", "--json", "--pack-destination", directory], packOptions),
  );
  runInDirectory("npm", "install", "--prefer-offline", "--no-audit", `./${filename}`);
  const { digest } = runCliJson("run", "select")[0];
  assert.equal(
    JSON.parse(runInDirectory(join(directory, "node_modules/.bin/unfog"), "run", "select", "--json")).digest,
    digest,
  );
  writeFile(
    "use.ts",
    `import { loadEngine } from "unfog";
     const engine = await loadEngine();
     // @ts-expect-error
     const wrong: number = engine.run({ lab: "select" }).digest;
     console.log(wrong);`,
  );
  runInDirectory(
    resolveRepoPath("node_modules/.bin/tsc"),
    "use.ts",
    "--strict",
    "--module",
    "nodenext",
    "--target",
    "es2022",
  );
  assert.equal(runInDirectory(process.execPath, "use.js").trim(), digest);
});
