// Runs every numeric setting at both ends of its range, and checks that every output is finite. A run that
// exceeds its step budget is checked only on its first views. UNFOG_STEP_BUDGET_SCALE multiplies the budgets,
// and lists the runs that did not finish.
import assert from "node:assert/strict";
import { test } from "node:test";
import { InputError, loadEngine, readTable } from "unfog";

const STEP_BUDGET_SCALE = Number(process.env.UNFOG_STEP_BUDGET_SCALE ?? 1);
const CHECKED_VIEW_COUNT = 20;

/**
 * Small configurations that together use every setting, each as [settings, step budget, overrides].
 * The overrides are the budgets for the bounds at which a step costs far more or less than usual.
 */
const CONFIGURATIONS = {
  teach: [
    ["model=simulator&teacher=weak&answers=2", 2],
    ["model=simulator&task=pendulum&teacher=noisy&answers=2", 2],
  ],
  compare: [["seeds=1&values=random&base=model%3Dsimulator%20answers%3D1", 2]],
  study: [["role=participant&repeats=1", 5]],
  label: [["seed=1", 5]],
  pool: [["simulated=3", 20, { "simulated=1000": 2 }]],
  discover: [
    ["task=pendulum&steps=10&trials=1", 8],
    ["steps=10&trials=1&model=neural", 8],
  ],
  fit: [["evaluations=1000", 5]],
  explore: [
    ["episodes=5&world=maze&size=5", 10, { "episodes=100000": 1000, "horizon=5000": 6, "size=64": 2 }],
    ["episodes=2&world=point-maze&method=random", 4, { "horizon=5000": 100 }],
  ],
  caution: [
    ["seeds=1", 10],
    ["seeds=1&study=online", 10, { "horizon=5000": 5 }],
    ["study=wind", 10],
  ],
  rates: [["seeds=1", 1]],
  select: [
    ["instance=paper&rounds=50", 60],
    ["instance=trap&rounds=50", 60, { "rounds=10000000": 40 }],
    ["instance=hard&rounds=50", 60, { "dimension=2": 1, "dimension=128": 1, "arms=20000": 10 }],
    ["instance=mdp&rounds=50", 60, { "rounds=10000000": 1 }],
  ],
  bandits: [
    ["rounds=20", 100],
    ["rounds=20&problem=hill", 100],
  ],
  "deep-sea": [["size=4&episodes=50", 25, { "size=64": 15 }]],
  routes: [["trips=10", 60]],
  information: ["questions", "mapping", "position"].map((problem) => [`problem=${problem}`, 50]),
  planning: [
    ["size=8", 30, { "size=64": 15 }],
    ["size=8&method=tree-search&simulations=8", 70],
  ],
  imitation: [
    ["method=dpo&comparisons=5", 5],
    ["method=inverse-rl", 5],
  ],
  walker: [["frames=1000", 9]],
};

/** The fields that the docs allow to be null. Elsewhere, null is JSON's encoding of NaN or infinity. */
const NULLABLE_FIELD =
  /\.(alignment|agreement|similarity|episodes_to_solve|questions|travel|moves|rollout_error|seconds)$/;

function findNullPaths(value, path) {
  if (value === null) return [path];
  if (typeof value !== "object") return [];
  return Object.entries(value).flatMap(([name, field]) => findNullPaths(field, `${path}.${name}`));
}

/** The number of values that a list setting takes under `baseSettings`; 1 for any other setting. */
const getValueCount = (name, baseSettings) =>
  ({ "teacher.weights": baseSettings.includes("task=") ? 3 : 4, goal: 2, means: 2 })[name] ?? 1;

const engine = await loadEngine();
await engine.loadMujoco();
const table = readTable("x,y\n1,2\n2,8\n3,18\n4,32\n5,50");

/** Asserts that the engine rejects `settings` or gives finite outputs. Returns whether it accepted them. */
function checkRun(context, link, settings, stepBudget) {
  const description = `${link} ${JSON.stringify(settings)}`;
  try {
    engine.open({ link, settings, ...(link.includes("lab=fit") && { table }) });
  } catch (error) {
    assert.ok(error instanceof InputError && error.code !== "invalid_request", `${description}: ${error}`);
    return false;
  }
  let isBusy = true;
  const nullPaths = [];
  for (let step = 0; isBusy && step < stepBudget * STEP_BUDGET_SCALE; step++) {
    isBusy = engine.step().busy;
    if (step < CHECKED_VIEW_COUNT || !isBusy) nullPaths.push(...findNullPaths(engine.view(), "view"));
  }
  if (!isBusy) nullPaths.push(...findNullPaths(engine.result().metrics, ""));
  assert.deepEqual(
    nullPaths.filter((path) => !NULLABLE_FIELD.test(path)),
    [],
    description,
  );
  if (isBusy && process.env.UNFOG_STEP_BUDGET_SCALE) context.diagnostic(`Not finished: ${description}`);
  return true;
}

for (const lab of engine.list()) {
  test(`${lab.name} gives finite outputs or an InputError at the bounds of its settings`, (context) => {
    assert.ok(lab.name in CONFIGURATIONS, `CONFIGURATIONS has no entry for ${lab.name}.`);
    let acceptedCount = 0;
    for (const [index, [baseSettings, stepBudget, budgetOverrides]] of CONFIGURATIONS[lab.name].entries()) {
      const link = `${lab.link.split("&")[0]}&lab=${lab.name}&${baseSettings}`;
      for (const { name, low, high } of lab.settings) {
        if (low === null || (name === "seed" && index > 0)) continue;
        for (const bound of [low, high]) {
          const budget = budgetOverrides?.[`${name}=${bound}`] ?? stepBudget;
          const value = Array(getValueCount(name, baseSettings)).fill(bound).join();
          acceptedCount += checkRun(context, link, { [name]: value }, budget);
        }
      }
    }
    assert.ok(acceptedCount > 0);
  });
}
