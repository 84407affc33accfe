import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { assertCliError, createTempDirectory, runCli, runPython } from "./support.js";

const { directory } = createTempDirectory();

function exportTransitions(name, ...settings) {
  const outputPath = join(directory, name);
  assert.equal(runCli("data", "explore", ...settings, "--out", outputPath).status, 0);
  return outputPath;
}

const COMPARE_SCRIPT = `
import sys, numpy as np
arrays, table = np.load(sys.argv[1]), np.loadtxt(sys.argv[2], delimiter=",", skiprows=1, dtype=np.float32)
assert (np.column_stack([arrays[name] for name in arrays.files]) == table).all()
same = arrays["episode"][1:] == arrays["episode"][:-1]
assert (arrays["observations"][1:][same] == arrays["next_observations"][:-1][same]).all()
print(*(f"{name}:{arrays[name].dtype}{list(arrays[name].shape)}" for name in arrays.files))
`;

function loadInNumpy(...settings) {
  const files = [exportTransitions("steps.npz", ...settings), exportTransitions("steps.CSV", ...settings)];
  return runPython(["-c", COMPARE_SCRIPT, ...files]);
}

test("NumPy reads the same transitions from CSV and NPZ", () => {
  assert.equal(
    loadInNumpy("episodes=3"),
    "episode:int32[120] step:int32[120] observations:int32[120, 2] actions:int32[120] next_observations:int32[120, 2]",
  );
  assert.match(
    loadInNumpy("world=point-maze", "episodes=2"),
    /observations:float32\[200, 4\] actions:float32\[200, 2\].* terminals:int32\[200\]/,
  );
});

test("the transitions do not depend on the reward", () => {
  const [withoutGoal, withGoal] = [[], ["goal=3,3"]].map((task) =>
    readFileSync(exportTransitions("steps.csv", "episodes=20", ...task), "utf8"),
  );
  assert.match(withoutGoal, /^episode,step,row,column,action,next_row,next_column\n0,0,1,1,/);
  assert.equal(withGoal, withoutGoal);
});

test("data rejects invalid arguments", () => {
  assertCliError(["data", "explore"], /--out FILE.csv or/);
  assertCliError(["data", "select", "--out", join(directory, "x.csv")], /collects no data/);
  assertCliError(
    ["data", "explore", "episodes=1", "--out", join(exportTransitions("steps.csv", "episodes=1"), "x.csv")],
    /Cannot write/,
  );
});
