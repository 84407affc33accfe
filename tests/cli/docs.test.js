import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { chmodSync, existsSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { loadEngine } from "unfog";
import { createTempDirectory, resolveRepoPath, runCliJson } from "./support.js";

const PAGES = ["README.md", ...readdirSync(resolveRepoPath("docs")).map((name) => `docs/${name}`)]
  .filter((name) => name.endsWith(".md"))
  .map((name) => ({ name, text: readFileSync(resolveRepoPath(name), "utf8") }));

const findInPages = (pattern) =>
  PAGES.flatMap(({ name, text }) => [...text.matchAll(pattern)].map((match) => [name, ...match.slice(1)]));

test("every experiment that the docs link to opens", async () => {
  const engine = await loadEngine();
  await engine.loadMujoco();
  const links = findInPages(/(#v=\d[^\s`']*)/g).filter(([, link]) => !link.endsWith("..."));
  assert.ok(links.length > 20);
  for (const [page, link] of links) assert.doesNotThrow(() => engine.open({ link }), `${page}: ${link}`);
});

test("every page and heading that the docs link to exists", () => {
  const toAnchor = (heading) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-");
  for (const [page, file, fragment] of findInPages(/\]\((?!https:)([^)#]*)(?:#([^)]*))?\)/g)) {
    const target = resolveRepoPath(file ? join(dirname(page), file) : page);
    assert.ok(existsSync(target), `${page}: ${file}`);
    const headings = [...readFileSync(target, "utf8").matchAll(/^#+ (.*)/gm)].map(([, text]) =>
      toAnchor(text),
    );
    assert.ok(!fragment || headings.includes(fragment), `${page}: ${file}#${fragment}`);
  }
});

test("the API's example runs", async () => {
  const [[, example]] = findInPages(/```js\n(import [^`]*from "unfog";.*?)```/gs);
  const code = `${example.replace('"unfog"', JSON.stringify(import.meta.resolve("unfog")))}\nexport { formula, weights };`;
  const { formula, weights } = await import(`data:text/javascript,${encodeURIComponent(code)}`);
  assert.match(formula, /^2\W*x/);
  assert.ok(weights[0] > 0);
});

/** Replacements that shorten the long commands. `run teach` and `export` still train a dynamics model. */
const SIZE_REDUCTIONS = [
  [/seed=1\.\.\d+/, "seed=1..2"],
  [/(run compare \S+)( seeds=\d+)?/, "$1 seeds=1"],
  [/answers=50/, "answers=2 model=simulator"],
  [/run compare \S+(?!.*base=)(?= )/, "$& 'base=answers=2 model=simulator'"],
  [/sweep teach(?!.*(answers|model)=)/, "$& answers=2 model=simulator"],
  [/(run|export) walker/, "$& frames=1000"],
];

test("the docs' commands run", () => {
  const { directory, writeFile } = createTempDirectory();
  const readFixture = (name) => readFileSync(resolveRepoPath(`tests/data/v1/${name}`), "utf8");
  for (const name of ["bin", "results", "web/engine"]) mkdirSync(join(directory, name), { recursive: true });
  writeFile("data.csv", "x,flow %,y\n1,2,2\n2,4,8\n3,6,18\n4,8,32\n5,10,50");
  writeFile("clips.csv", "clip,speed\na,1\nb,3\nc,2");
  writeFile("labels.csv", "first,second,choice\na,b,second\nc,a,first");
  writeFile("results/ana.json", readFixture("study-record.json"));
  writeFile("responses.csv", `result\n${readFixture("study-link.txt")}`);
  // `serve` succeeds once it has printed its URL.
  const npxScript = `#!/bin/bash
    shift
    [ "$1" = serve ] || exec "${process.execPath}" "${resolveRepoPath("bin/unfog.js")}" "$@"
    coproc { exec "${process.execPath}" "${resolveRepoPath("bin/unfog.js")}" "$@"; }
    read -r line <&"$\{COPROC[0]}"; kill "$COPROC_PID"; [[ $line == *http://* ]]`;
  chmodSync(writeFile("bin/npx", npxScript), 0o755);
  const parallelDirectory = dirname(process.env.UNFOG_PARALLEL ?? "");
  const env = {
    ...process.env,
    PATH: `${join(directory, "bin")}:${parallelDirectory}:${process.env.PATH}`,
    XDG_CACHE_HOME: directory,
    SLURM_ARRAY_TASK_ID: "8",
  };
  const commands = findInPages(/^((?:parallel .*)?npx unfog .*)/gm);
  assert.ok(commands.length > 15);
  for (const [page, documentedCommand] of commands) {
    const command = SIZE_REDUCTIONS.reduce((text, [from, to]) => text.replace(from, to), documentedCommand);
    const link = readFixture("link.txt").trim();
    const options = { cwd: directory, env, encoding: "utf8" };
    const { status, stderr } = spawnSync("bash", ["-c", command.replace("LINK", () => link)], options);
    assert.equal(status, 0, `${page}: ${command}\n${stderr}`);
  }
});

test("each lab's page lists its settings as they are declared", () => {
  for (const lab of runCliJson("list")[0]) {
    const page = readFileSync(resolveRepoPath(`docs/${lab.name}.md`), "utf8");
    for (const { name, help, accepts, default: defaultValue } of lab.settings) {
      const row = `| \`${name}\` | \`${typeof defaultValue === "string" && defaultValue ? defaultValue : JSON.stringify(defaultValue)}\` | ${accepts} | ${help} |`;
      assert.ok(page.includes(row), `docs/${lab.name}.md lacks the row\n${row}`);
    }
  }
});
