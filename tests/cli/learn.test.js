import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { CLIPS, formatCsv, LABELS, NAMES } from "./label-support.js";
import { assertCliError, createTempDirectory, runCliJson, runPython } from "./support.js";

const { directory, writeFile } = createTempDirectory();
const runLearn = (clips, labels, ...args) =>
  runCliJson("learn", writeFile("clips.csv", clips), writeFile("labels.csv", labels), ...args)[0];
const referenceResult = runLearn(formatCsv(CLIPS), formatCsv(LABELS));

test("learn gives weights in the features' own units", () => {
  assert.deepEqual(referenceResult.features, ["height", "effort"]);
  assert.ok(
    Math.abs((-500 * referenceResult.weights[0]) / referenceResult.weights[1] - 1) < 0.2,
    String(referenceResult.weights),
  );
  assert.ok(referenceResult.accuracy > 0.95);
  assert.deepEqual(
    referenceResult.labellers.map(({ name, answers, reliability }) => [name, answers, reliability > 0.9]),
    [
      ["bo", 60, true],
      ["@ana", 60, true],
    ],
  );
});

test("common CSV dialects give the same result", () => {
  const withDecimalCommas = (rows) =>
    rows.map((row) => row.map((cell) => (typeof cell === "number" ? String(cell).replace(".", ",") : cell)));
  const withUpperCaseHeader = ([header, ...rows]) => [
    header.map((name) => (/height|effort/.test(name) ? name : ` ${name.toUpperCase()} `)),
    ...rows,
  ];
  for (const formatVariant of [
    (rows) => formatCsv(withDecimalCommas(rows), ";"),
    (rows) => `\ufeffMy data\r\n\r\n${formatCsv(rows, "\t").replaceAll("\n", "\r\n\r\n")}\r\n`,
    (rows) => formatCsv(withUpperCaseHeader(rows)).replaceAll(",first,", ",First,"),
    (rows) => formatCsv(rows.map((row, index) => [index ? index - 1 : "", ...row])),
  ])
    assert.deepEqual(runLearn(formatVariant(CLIPS), formatVariant(LABELS)), referenceResult);
  const byStep = [CLIPS[0], ...CLIPS.slice(1).toSorted((a, b) => b[1] - a[1])];
  assert.deepEqual(
    runLearn(
      formatCsv(byStep),
      formatCsv(LABELS)
        .replaceAll("007", "7.0")
        .replace(/bo(?=\n[^\n]*$)/, "Bo"),
    ),
    referenceResult,
  );
});

test("numeric choices require --one", () => {
  const binaryLabels = formatCsv(
    LABELS.map((row, index) => (index ? row.with(2, Number(row[2] === "second")) : row)),
  );
  assertCliError(
    ["learn", writeFile("clips.csv", formatCsv(CLIPS)), writeFile("bits.csv", binaryLabels)],
    /Row 2: .*ambiguous.*--one first or --one second/,
  );
  assert.deepEqual(runLearn(formatCsv(CLIPS), binaryLabels, "--one", "second"), referenceResult);
  assert.ok(runLearn(formatCsv(CLIPS), binaryLabels, "--one", "first").weights[0] < 0);
});

test("choices of 1 and -1 are rejected as ambiguous", () => {
  const signedLabels = formatCsv(
    LABELS.map((row, index) => (index ? row.with(2, row[2] === "first" ? 1 : -1) : row)),
  );
  const args = [
    "learn",
    writeFile("clips.csv", formatCsv(CLIPS)),
    writeFile("signs.csv", signedLabels),
    "--one",
    "first",
  ];
  assertCliError(args, /-1 may mean a tie or the other clip/);
});

test("a parse error names its file and row", () => {
  for (const [clips, labels, expectedMessage] of [
    [CLIPS, LABELS.with(3, ["k1", "nobody", "first"]), /labels.csv: Row 4: there is no clip named "nobody"/],
    [CLIPS, LABELS.with(2, ["k1", "k2", "best"]), /Row 3: the choice "best" is not/],
    [[...CLIPS, ["k0", 1, 0, 0]], LABELS, /clips.csv: Row 62 repeats step 1 of clip "k0", from row 13/],
    [CLIPS.with(12, ["k0", 1, "", 0]), LABELS, /Row 13, column "height": the number is missing/],
    [CLIPS.with(12, ["k0", 1, "tall", 0]), LABELS, /Row 13, column "height": "tall" is not a number/],
    [[...CLIPS, ["Total", 30, 1, 1]], LABELS, /Row 62 looks like a total/],
    [LABELS, CLIPS, /one of them clip/],
    [CLIPS, [LABELS[0]], /no labels below/],
  ])
    assertCliError(
      ["learn", writeFile("clips.csv", formatCsv(clips)), writeFile("labels.csv", formatCsv(labels))],
      expectedMessage,
    );
});

const READ_BACK_SCRIPT = `
import runpy, sys, json, numpy as np
labels, clips = (np.load(f"{sys.argv[1]}/unfog-{name}.npz") for name in ("labels", "clips"))
rewards = runpy.run_path(f"{sys.argv[1]}/reward.py")["reward"](clips["features"])
returns = dict(zip(clips["clip"], np.add.reduceat(rewards, np.cumsum(clips["length"]) - clips["length"])))
wins = [returns[a] > returns[b] for a, b in zip(labels["first"], labels["second"])]
print(json.dumps([clips["clip"][:5].tolist(), float(np.mean(wins == labels["probability_first_is_better"]))]))
`;

test("exports round-trip, escape spreadsheet formulas, and load in NumPy", () => {
  for (const reward of ["linear", "neural"]) {
    const outputDirectory = join(directory, reward);
    const result = runLearn(
      formatCsv(CLIPS),
      formatCsv(LABELS),
      `reward=${reward}`,
      "--out",
      outputDirectory,
    );
    const [clips, labels, labellers] = ["clips", "labels", "labellers"].map((name) =>
      readFileSync(join(outputDirectory, `unfog-${name}.csv`), "utf8"),
    );
    assert.doesNotMatch(clips + labels + labellers, /(^|,)"?[=@]/m);
    assert.deepEqual(runLearn(clips, labels, `reward=${reward}`), result);
    const [names, agreement] = JSON.parse(runPython(["-c", READ_BACK_SCRIPT, outputDirectory]));
    assert.deepEqual(names, NAMES.slice(0, 5));
    assert.ok(agreement > 0.95, `${reward}: ${agreement}`);
  }
});
