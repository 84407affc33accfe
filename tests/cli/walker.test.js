import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { loadEngine, NeedsMujoco } from "unfog";
import { createTempDirectory, resolveRepoPath, runCli } from "./support.js";

test("the pretrained policies exceed the published scores from unseen initial states", async () => {
  const engine = await loadEngine();
  engine.open({ lab: "select" });
  assert.throws(() => engine.open({ lab: "walker" }), NeedsMujoco);
  assert.equal(engine.snapshot().lab, "select");
  await engine.loadMujoco();
  engine.open({ lab: "walker", settings: { seed: 77 } }, true);
  const { stage } = engine.view();
  for (const [task, publishedScore] of [925, 851, 340].entries()) {
    assert.match(stage[task].title, /trained earlier/);
    assert.ok(Number(/Earns (\d+)/.exec(stage[task].caption)[1]) > publishedScore, stage[task].caption);
  }
  for (let step = 0; step < 20; step++) engine.step();
  const arrays = Object.fromEntries(engine.data().map(({ name, values }) => [name, values]));
  assert.deepEqual([arrays.episode.at(-1), arrays.step.at(-1), arrays.actions.length], [1, 199, 6 * 1200]);
  assert.deepEqual(arrays.next_observations.slice(0, 17), arrays.observations.slice(17, 34));

  const { settings } = JSON.parse(readFileSync(resolveRepoPath("web/engine/walker-policies.json")));
  engine.open({ lab: "walker" });
  assert.deepEqual(
    engine.snapshot().settings,
    settings,
    "walker-policies.json was not trained with the default settings.",
  );
});

test("a killed run resumes from its checkpoint to the same result, and deletes the checkpoint", async () => {
  const args = ["run", "walker", "frames=2000", "--json"];
  process.env.XDG_CACHE_HOME = createTempDirectory().directory;
  const uninterrupted = runCli(...args);
  assert.match(uninterrupted.stderr, /\d+% done\. About \d+ s left/);

  const child = spawn(process.execPath, [resolveRepoPath("bin/unfog.js"), ...args]);
  await once(createInterface(child.stderr), "line");
  child.kill("SIGKILL");
  await once(child, "exit");
  const resumed = runCli(...args);
  assert.match(resumed.stderr, /^Resuming from a checkpoint/);
  assert.equal(resumed.stdout, uninterrupted.stdout);
  assert.deepEqual(Object.keys(JSON.parse(resumed.stdout).metrics).slice(0, 3), ["stand", "walk", "run"]);
  assert.deepEqual(readdirSync(join(process.env.XDG_CACHE_HOME, "unfog", "checkpoints")), []);
});
