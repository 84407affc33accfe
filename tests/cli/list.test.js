// `unfog list`.

import assert from "node:assert/strict";
import { test } from "node:test";
import { runCli } from "./support.js";

test("list prints a summary without --json", () => {
  assert.match(
    runCli("list", "teach").stdout,
    /teacher +A person.*\n +Default human; one of human, weak, oracle, noisy/,
  );
  assert.match(runCli("list").stdout, /^rates\n +Settings +seed, seeds, gap\n.*#v=1&lab=rates/m);
});
