// Pins one seeded run of each lab. A refactoring must change none; a deliberate change of results updates them.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { loadEngine, readClips, readTable } from "unfog";
import { resolveRepoPath } from "./support.js";

const readData = (name) => readFileSync(resolveRepoPath(`tests/data/${name}`), "utf8");
const table = readTable("x,y\n1,2\n2,8\n3,18\n4,32\n5,50");
const clips = readClips(readData("pooling/clips.csv"));

const RUNS = [
  ["teach", "d342c132e9c44f3d", { settings: { teacher: "weak", answers: 5 } }],
  ["teach", "e39bcc42053c1f6b", { settings: { task: "traffic", teacher: "weak", answers: 2 } }],
  ["teach", "1dd7f59b40eb03e7", { link: "#v=1&lab=teach", settings: { teacher: "weak", answers: 5 } }],
  [
    "teach",
    "0c285d6a16200630",
    {
      link: "#v=1&lab=teach",
      settings: { task: "pendulum", model: "simulator", teacher: "oracle", answers: 5 },
    },
  ],
  [
    "compare",
    "b56b715241d2e011",
    {
      link: "#v=1&lab=compare",
      settings: { values: "regret,random", seeds: 1, base: "model=simulator answers=3" },
    },
  ],
  ["study", "4e3c077d82c2b30b", { file: readData("v1/study-record.json") }],
  ["label", "3c3186d3bea03975", { file: readData("pooling/session.json"), clips }],
  ["pool", "9ef471656d44066e", { settings: { simulated: 5 } }],
  ["discover", "f9f4c23684028f48", { settings: { task: "pendulum", steps: 30, trials: 1 } }],
  ["fit", "36424aad35442bd2", { settings: { target: "y" }, table }],
  ["explore", "d7fe9800b3248c93", { settings: { episodes: 50 } }],
  ["caution", "75a7f164e03045ba", { settings: { seeds: 1 } }],
  ["rates", "565ce8177b0cd950", { settings: { seeds: 1 } }],
  ["select", "0c424b77669ccd78"],
  ["bandits", "cbe5f74548654113"],
  ["deep-sea", "7fc5b16a55d8fbcf", { settings: { size: 8 } }],
  ["routes", "374d7e2cc8213cf6"],
  ["information", "5bb9a3b54773f288"],
  ["planning", "6766c69729627cea"],
  ["imitation", "bcc80c4f893128b9"],
  ["walker", "e76e2f9bef79ca4c", { settings: { frames: 1000 } }],
];

const engine = await loadEngine();
await engine.loadMujoco();

test("every lab has a pinned digest", () => {
  assert.deepEqual(new Set(RUNS.map(([lab]) => lab)), new Set(engine.list().map(({ name }) => name)));
});

for (const [lab, expected, source = {}] of RUNS) {
  test(`${lab} ${JSON.stringify(source.settings ?? {})} keeps its digest`, () => {
    assert.equal(engine.run(source.file || source.link ? source : { lab, ...source }).digest, expected);
  });
}
