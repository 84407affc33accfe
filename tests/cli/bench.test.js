// `unfog bench`.

import assert from "node:assert/strict";
import { test } from "node:test";
import { runCliJson } from "./support.js";

test("bench measures the engine and the baseline in one run", () => {
  const [{ name, ours, peer, ratio }] = runCliJson("bench", "mlp-small");
  assert.equal(name, "mlp-small");
  assert.equal(ratio, peer / ours);
  assert.ok(ratio > 1);
});
