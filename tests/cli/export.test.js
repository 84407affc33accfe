import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { assertCliError, runCli, runCliJson } from "./support.js";

const SHORT_RUN_ARGS = ["model=simulator", "teacher=oracle", "answers=3"];

/** Runs the module on a batch of two copies of the clip, and returns the second's rewards. */
function evaluateInNumpy(python, states) {
  const program = `${python}\nprint(reward([${JSON.stringify(states)}] * 2)[1].tolist())`;
  return JSON.parse(
    execFileSync(process.env.UNFOG_PYTHON ?? "python3", ["-W", "error", "-"], { input: program }),
  );
}

const CASES = [
  ["task=driver"],
  ["task=driver", "reward=neural"],
  ["task=driver", "reward=linear"],
  ["task=garden"],
  ["task=garden", "map=plf/w.t/..l/fff"],
  ["task=pendulum", "reward=hybrid"],
  ["task=hopper"],
  ["task=garden", "reward=neural", "map=plf/w.t/..l/fff"],
  ["task=pendulum", "pretraining=contrast"],
  ["task=pendulum", "reward=linear"],
  ["task=cartpole"],
  ["task=hopper", "reward=neural"],
];
const { choices } = runCliJson("list", "teach")[0].settings.find(({ name }) => name === "task");
const otherTaskCases = choices
  .map((task) => [`task=${task}`])
  .filter(([task]) => !CASES.flat().includes(task));

for (const settings of [...CASES, ...otherTaskCases]) {
  test(`the exported reward matches the engine's: ${settings.join(" ")}`, () => {
    const [{ python, states, rewards }] = runCliJson("export", "teach", ...SHORT_RUN_ARGS, ...settings);
    const scale = Math.max(...rewards.map(Math.abs));
    const actualRewards = evaluateInNumpy(python, states);
    assert.ok(scale > 0);
    assert.equal(actualRewards.length, rewards.length);
    for (const [step, value] of actualRewards.entries())
      assert.ok(
        Math.abs(value - rewards[step]) < 1e-4 * scale,
        `step ${step}: ${value}, not ${rewards[step]}`,
      );
  });
}

test("export prints a Python module, and rejects a lab with no exportable reward", () => {
  assert.match(
    runCli("export", "teach", ...SHORT_RUN_ARGS).stdout,
    /^"""A reward that Unfog learned from 3 answers/,
  );
  assertCliError(["export", "teach", ...SHORT_RUN_ARGS, "distractors=3"], /distractors/);
  assertCliError(["export", "discover", "steps=5", "trials=1"], /reward/);
});
