import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { dataFile, InputError, loadEngine, readClips, readLabels, readTable } from "unfog";
import { resolveRepoPath } from "./support.js";

const engine = await loadEngine();
const clips = readClips("clip,speed\na,1\nb,3");
const label = { first: "a", second: "b", choice: "first" };
const createTable = (cell) => [
  { name: "x", values: [1, 2, cell, 4, 5] },
  { name: "y", values: [2, 4, 6, 8, 10] },
];

test("an invalid source throws InputError and leaves the experiment open", () => {
  engine.open({ lab: "select" });
  for (const [source, message] of [
    [{ lab: "teach", seed: 7 }, /unknown key "seed"/],
    [{ lab: "label", clips, labels: [label] }, /label takes no labels; only pool/],
    [{ lab: "teach", table: createTable(3) }, /teach takes no table; only fit/],
    [{ lab: "teach", clips }, /takes no clips/],
    [{ lab: "teach", link: "#v=1&lab=teach" }, /more than one of lab, link and file/],
    [{ lab: "fit", table: createTable(null) }, /Column "x" has null at index 2/],
    [{ lab: "fit", table: createTable("") }, /Column "x" has "" at index 2/],
    [{ lab: "fit", table: { x: [1] } }, /expected a list/],
    [{ lab: "label", clips: { ...clips, table: [{ name: "speed", values: [1, null] }] } }, /null at index 1/],
    [{ lab: "label", clips: "clip,speed" }, /clips is "clip,speed"; expected an object/],
    [{ lab: "label", settings: { name: null } }, /"name" is "null"/],
    [{ lab: "teach", settings: ["seed=7"] }, /expected an object/],
    [{ lab: "pool", clips, labels: [{ ...label, annotator: "ana" }] }, /unknown key "annotator"/],
    [{ lab: "pool", clips, labels: "first,second" }, /expected a list/],
    [{ lab: "pool", results: ["#v=1"] }, /expected an object/],
    [{ lab: "teach", settings: new Map([["seed", 7]]) }, /settings is of type Map/],
    [{ lab: "teach", settings: { seed: 7n } }, /The setting seed is 7/],
    [{ lab: "pool", results: [{ source: "a", link: "", file: "" }] }, /exactly one of link, file/],
    [{ file: null }, /file is null/],
    ["teach", /The source is "teach"/],
    [undefined, /The source is undefined/],
  ])
    assert.throws(() => engine.run(source), { name: "InputError", message });
  assert.equal(engine.snapshot().lab, "select");
});

test("other invalid arguments throw InputError", () => {
  engine.run({ lab: "label", clips });
  for (const call of [
    () => readTable(Buffer.from("x,y\n1,2")),
    () => readClips(undefined),
    () => readLabels(null),
    () => readLabels("first,second,choice\na,b,1", clips, "First"),
    () => readLabels("first,second,choice\na,b,1", "first"),
    () => engine.resume(null),
    () => dataFile(engine),
    () => dataFile(engine, "labellers.csv"),
    () => engine.answer("1", "left"),
    () => engine.answer(1, "left", "slow"),
  ])
    assert.throws(call, { name: "InputError" });
});

test("the API accepts an answer, survives an invalid link, and stays within 128 MB", async () => {
  const engine = await loadEngine();
  engine.open({ lab: "teach", settings: { seed: 3 } });
  engine.finish();
  engine.answer(engine.view().question[0].id, "left");
  assert.throws(() => engine.open({ link: "#v=9&lab=teach" }), InputError);
  assert.equal(engine.result().metrics.answers, 1);
  assert.ok(engine.getMemoryBytes() <= 128 * 2 ** 20);
});

test("the host's errors have codes", () => {
  for (const [call, code] of [
    [() => readTable(undefined), "invalid_argument"],
    [() => readTable("x,y\n1,2\n3,four\n5,6"), "invalid_data"],
    [() => readLabels("first,second,choice\na,b,best"), "invalid_data"],
    [() => readLabels("first,second,choice\na,b,1"), "ambiguous_label"],
    [() => engine.open({ file: " ".repeat(2 ** 25 + 1) }), "limit_exceeded"],
  ])
    assert.throws(call, { name: "InputError", code });
});

test("the engine's errors have codes", () => {
  engine.open({ lab: "bandits" });
  for (const [call, code] of [
    [() => engine.open({ lab: "teach", seed: 7 }), "invalid_request"],
    [() => engine.open({ lab: "tech" }), "unknown_name"],
    [() => engine.open({ lab: "teach", settings: { answers: -1 } }), "invalid_setting"],
    [
      () =>
        engine.open({ link: readFileSync(resolveRepoPath("tests/data/v1/link.txt"), "utf8").slice(0, 200) }),
      "invalid_link",
    ],
    [() => engine.open({ link: "#v=9&lab=teach" }), "unsupported_version"],
    [() => engine.nudge("no-such-command"), "invalid_command"],
  ])
    assert.throws(call, { name: "InputError", code });
});

test("resetDependents resets the settings that follow a changed one", () => {
  const link = "#v=1&lab=explore&method=counts&goal=2,2&episodes=5";
  engine.open({ link, settings: { world: "mountaincar" }, resetDependents: true });
  assert.equal(engine.snapshot().link, "#v=1&lab=explore&world=mountaincar&episodes=5");
});

test("each lab's link opens its defaults", async () => {
  const engine = await loadEngine(); // the shared engine retains clips, which would set Label's `clips`
  await engine.loadMujoco();
  for (const { name, link, settings } of engine.list()) {
    engine.open({ link }, true);
    const snapshot = engine.snapshot();
    const defaults = Object.fromEntries(settings.map((setting) => [setting.name, setting.default]));
    assert.deepEqual([snapshot.lab, snapshot.settings, snapshot.has_log], [name, defaults, false]);
  }
});
