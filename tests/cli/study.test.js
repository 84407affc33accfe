// What `unfog study` publishes, and the selection of columns.
import assert from "node:assert/strict";
import { appendFileSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { loadEngine, readClips, readStudyPackage } from "unfog";
import { assertCliError, createTempDirectory, runCli, runCliJson } from "./support.js";

const engine = await loadEngine();
const NAMES = Array.from({ length: 12 }, (_, clip) => `walk-${clip}`);
const TABLE = [
  "clip,true_reward,is_ours,x,y,effort,notes",
  ...NAMES.flatMap((name, clip) =>
    [1, 2, 3].map((step) =>
      [name, 7000 + clip * step, clip % 2, clip + step, Math.sin(clip * step), clip ** 2, "ok"].join(),
    ),
  ),
].join("\n");

function createProject(table = TABLE, videoNames = []) {
  const { directory, writeFile } = createTempDirectory();
  const [clips, site] = [writeFile("clips.csv", table), join(directory, "site")];
  for (const name of videoNames) writeFile(`${name}.webm`, `video of ${name}`);
  const getArgs = (...args) => ["study", clips, "questions=4", "repeats=1", ...args, "--out", site];
  return { writeFile, clips, site, getArgs, pack: (...args) => runCliJson(...getArgs(...args))[0] };
}

const readPublishedText = (site) =>
  ["index.html", ...readdirSync(join(site, "study")).map((name) => `study/${name}`)]
    .map((name) => readFileSync(join(site, name), "utf8"))
    .join("\n");

/** Takes the study with the site's files alone. Returns the text that was drawn, and the result. */
function takeStudy(site, link) {
  const readFile = (name) =>
    existsSync(join(site, "study", name)) ? readFileSync(join(site, "study", name), "utf8") : undefined;
  engine.run({ link, clips: readStudyPackage(JSON.parse(readFile("study.json")), readFile("clips.csv")) });
  return answerAll();
}

function answerAll() {
  const labels = new Set();
  while (engine.view().can_answer) {
    const [{ id, left, right }] = engine.view().question;
    for (const { text } of [...left.labels, ...right.labels]) labels.add(text.split(":")[0]);
    engine.answer(id, "left", 1000 + id);
  }
  const { link, file } = engine.snapshot();
  return {
    labels: [...labels],
    link,
    pairs: JSON.parse(file).events.map(({ left, right }) => [left, right]),
  };
}

test("with videos and fixed pairs no number is published, and the pairs are the full table's", () => {
  const { clips, site, pack } = createProject(TABLE, NAMES);
  const { link, published, study } = pack();
  assert.deepEqual([published.columns, published.shown_columns], [[], []]);
  assert.doesNotMatch(readPublishedText(site), /true_reward|is_ours|effort|70\d\d\b/);
  const result = takeStudy(site, link);
  assert.equal(published.videos, new Set(result.pairs.flat()).size);
  engine.run({ link, clips: readClips(TABLE) });
  assert.deepEqual(result.pairs, answerAll().pairs);

  const [pooled] = runCliJson(
    "pool",
    result.link,
    clips,
    "--ignore",
    "TRUE_REWARD,is_ours",
    "--ignore",
    "notes",
  );
  assert.deepEqual([pooled.features, pooled.answers, pooled.study], [["x", "y", "effort"], 5, study]);
});

test("a drawn clip shows its path, and only the other columns that --features lists", () => {
  for (const [args, videoNames, columns, labels] of [
    [[], [], ["x", "y"], ["y against x"]],
    [[], NAMES.slice(0, 6), ["x", "y"], ["y against x"]],
    [["--features", "effort"], [], ["x", "y", "effort"], ["y against x", "effort"]],
    [["--ignore", "x,true_reward"], [], ["y"], ["y"]],
    [["pairs=adaptive", "--ignore", "true_reward,is_ours"], [], ["x", "y", "effort"], ["y against x"]],
  ]) {
    const { site, pack } = createProject(TABLE, videoNames);
    const { link, published } = pack(...args);
    assert.deepEqual([published.columns, takeStudy(site, link).labels], [columns, labels], String(args));
    assert.doesNotMatch(readPublishedText(site), /true_reward|is_ours/);
  }
});

test("without x and y the path avoids evaluative and constant columns", () => {
  const { getArgs } = createProject(TABLE.replace("x,y", "hip,knee"));
  assert.match(runCli(...getArgs()).stdout, /columns +"hip", "knee"\n/);
  const aggregateProject = createProject("clip,isOurs,gt_quality,hours,speed\na,1,5,2,3\nb,0,4,1,1");
  assert.deepEqual(aggregateProject.pack().published.columns, ["hours", "speed"]);
});

test("column names are validated, and a malformed column can be ignored", () => {
  const { writeFile, clips, getArgs } = createProject(TABLE.replace("7000", ""));
  const labels = writeFile("labels.csv", "first,second,choice\nwalk-1,walk-2,first");
  assertCliError(getArgs(), /clips.csv: Row 2, column "true_reward": the number is missing/);
  assertCliError(
    ["learn", clips, labels, "--features", "sped"],
    /unknown column "sped"; expected any of "is_ours"/,
  );
  assertCliError(["learn", clips, labels, "--features", "x", "--ignore", "x"], /leave no column/);
  assert.deepEqual(runCliJson("learn", clips, labels, "--features", "y, effort")[0].features, [
    "y",
    "effort",
  ]);
});

test("repacking is rejected if it would change the clips or a video", () => {
  const { writeFile, site, getArgs, pack } = createProject(TABLE, NAMES);
  pack();
  pack("instructions=Reworded.", "seed=2");
  appendFileSync(join(site, "index.html"), "<p>Consent form</p>");
  assertCliError(getArgs("seed=2"), /edited index.html.*--force/);
  pack("seed=2", "--force");
  assertCliError(getArgs("name=ana"), /all participants one labeller/);
  const originalText = readPublishedText(site);
  for (const name of NAMES) writeFile(`${name}.webm`, "another video");
  assertCliError(getArgs("seed=2"), /video study\/video-\d+.webm would change.*--force/);
  writeFile("clips.csv", TABLE.replace("7000", "7001"));
  assertCliError(getArgs("seed=2"), /a study of other clips.*--force/);
  assert.equal(readPublishedText(site), originalText);
  const { published } = pack("--force");
  assert.equal(readdirSync(join(site, "study")).length, published.videos + 1);
});
