// New links must pass unchanged through the link detectors of mail and chat clients.
import assert from "node:assert/strict";
import { test } from "node:test";
import { LinkifyIt } from "linkify-it";
import { find } from "linkifyjs";
import { loadEngine } from "unfog";
import { createRandom } from "./support.js";

const engine = await loadEngine();
const detector = new LinkifyIt();

function assertFullyDetected(link) {
  const url = `https://example.org/unfog/${link}`;
  assert.match(url, /[a-zA-Z\d]$/);
  for (const message of [url, `See ${url}.`, `Try it (${url}), please`, `${url}\nThanks`]) {
    assert.equal(detector.match(message)[0].raw, url);
    assert.equal(find(message)[0].value, url);
  }
}

function assertRoundTrips(source) {
  engine.open(source);
  const { link, settings } = engine.snapshot();
  assertFullyDetected(link);
  for (const suffix of ["", ".", "),"]) {
    engine.open({ link: link + suffix });
    assert.deepEqual(engine.snapshot().settings, settings, link + suffix);
  }
}

test("study links round-trip through link detectors with any instructions", () => {
  const random = createRandom(1);
  const alphabet = [..."ab1...,,--__//!?*()'\" \n#&%é李"];
  const createText = () =>
    Array.from({ length: 1 + random(12) }, () => alphabet[random(alphabet.length)]).join("");
  for (const instructions of ["Pick the safer drive.", ...Array.from({ length: 150 }, createText)]) {
    for (const role of ["participant", "organiser"])
      assertRoundTrips({ lab: "study", settings: { task: "clips", role, instructions } });
  }
});

test("links with custom maps round-trip through link detectors", () => {
  for (const map of ["S..../...../.....", "S#.../..#../#...#", "S./.."])
    assertRoundTrips({ lab: "explore", settings: { map } });
});

test("result links and presets are detected in full", () => {
  const random = createRandom(2);
  engine.run({ lab: "study", settings: { role: "participant", questions: 200, repeats: 0 } });
  for (let id = 1; id <= 200; id++) {
    engine.answer(id, "left", random(9000));
    assertFullyDetected(engine.snapshot().link);
  }
  for (const { presets } of engine.list()) for (const { link } of presets) assertFullyDetected(link);
});
