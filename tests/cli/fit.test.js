import assert from "node:assert/strict";
import { test } from "node:test";
import { assertCliError, createTempDirectory, runCli, runCliJson } from "./support.js";

const { writeFile } = createTempDirectory();
let tableCount = 0;

const writeTable = (header, rows) => writeFile(`${tableCount++}.csv`, [header, ...rows].join("\n"));

/** A deterministic low-discrepancy sequence between 1 and 5. */
const getQuasiRandom = (row, column) => 1 + 4 * (((row + 1) * Math.sqrt([2, 3, 5][column])) % 1);
const createRows = (rowCount, createRow) =>
  Array.from({ length: rowCount }, (_, row) =>
    createRow(getQuasiRandom(row, 0), getQuasiRandom(row, 1), getQuasiRandom(row, 2)),
  );

/** Evaluates with JavaScript's `Math`, which agrees with Python's `math` on these formulas. */
const evaluatePython = (python, x) =>
  new Function("math", "x", "abs", "min", "max", `return ${python}`)(Math, x, Math.abs, Math.min, Math.max);

test("fit recovers an equation that extrapolates, and counts rows with missing values", () => {
  const equation = (n, flow) => (3e23 * n * Math.sin(flow)) / (n + 2);
  const file = writeTable("N,flow %,still,y", [
    ...createRows(200, (n, flow) => [n, flow, 7, equation(n, flow)]),
    "1,,7,2",
  ]);
  const [result] = runCliJson("fit", file, "--target", "y");
  assert.deepEqual([result.inputs, result.rows, result.rows_with_gaps], [["N", "flow %", "still"], 200, 1]);
  assert.ok(
    Math.abs(evaluatePython(result.python, [11, -8, 7]) / equation(11, -8) - 1) < 1e-6,
    result.formula,
  );
  assert.ok(result.error < 1e-12);
  assert.ok(result.front.every((entry, index) => index === 0 || entry.error < result.front[index - 1].error));
  assert.match(runCli("fit", file, "--target", "Y").stdout, /^formula +.*"flow %"/m);
});

test("--seconds reports the --evaluations that reproduce the search", () => {
  const file = writeTable(
    "a,b,y",
    createRows(100, (a, b, c) => [a, b, Math.tan(a * b) * 0.001 + Math.cbrt(a + b * b) + 0 * c]),
  );
  const [timedResult] = runCliJson("fit", file, "--target", "y", "--seconds", "0.3");
  assert.deepEqual(
    runCliJson("fit", file, "--target", "y", "--evaluations", String(timedResult.evaluations)),
    [timedResult],
  );
});

test("with an episode column it fits the change of each target", () => {
  const rows = [30, 7, 55].flatMap((length, episode) => {
    let [x, v] = [episode + 1, 0.5 - episode];
    return Array.from({ length }, () => {
      const row = [`run ${episode}`, x, v];
      [x, v] = [x + 0.1 * v, v - 0.2 * Math.sin(x)];
      return row;
    });
  });
  const [x, v] = runCliJson("fit", writeTable("episode,x,v", rows), "--target", "x", "--target", "v");
  assert.deepEqual([x.predicts, x.rows, x.formula, v.formula], ["change", 89, "0.1*v", "-0.2*sin(x)"]);
  assert.ok(v.rollout_error < 1e-9);
});

test("rounding to six significant digits adds no spurious term", () => {
  const rows = Array.from({ length: 60 }, (_, row) => {
    const [distance, mass] = [0.3 + ((row * 37) % 60) / 6, 0.4 + ((row * 23) % 60) / 25];
    return [distance, mass, (row * 11) % 30, Math.sqrt(distance ** 3 / mass)].map((x) => x.toPrecision(6));
  });
  const [result] = runCliJson(
    "fit",
    writeTable("distance,star mass,tilt,period", rows),
    "--target",
    "period",
  );
  assert.equal(result.formula, 'distance^1.5/sqrt("star mass")');
});

test("a linear trend in Unix seconds extrapolates by a day", () => {
  const rows = Array.from({ length: 50 }, (_, k) => [1700000000 + k, (20 + 0.03 * k).toFixed(2)]);
  const [{ python }] = runCliJson("fit", writeTable("time,level", rows), "--target", "level");
  assert.ok(Math.abs(evaluatePython(python, [1700086400]) - 2612) < 1e-6, python);
});

test("a constant target gives a constant formula", () => {
  const [{ python, error }] = runCliJson(
    "fit",
    writeTable(
      "a,y",
      createRows(20, (a) => [a, 4.5]),
    ),
    "--target",
    "y",
  );
  assert.deepEqual([evaluatePython(python, [0]), error], [4.5, 0]);
});

test("fit rejects invalid arguments and tables", () => {
  const validTable = writeTable(
    "a,y",
    createRows(5, (a) => [a, a]),
  );
  assertCliError(["fit", validTable], /needs --target/);
  assertCliError(["fit", validTable, "--target", "z"], /no column "z"/);
  assertCliError(["fit", validTable, "--target", "y", "--seconds", "soon"], /--seconds must be/);
  assertCliError(["fit", validTable, "--target", "y", "--operators", "add,tan"], /no operator "tan"/);
  assertCliError(
    ["fit", writeTable("a,y", ["1,2", "2,x", "3,4"]), "--target", "y"],
    /Row 3, column "y": "x" is not a number/,
  );
  assertCliError(["fit", writeTable("a,y", ["1,2", "2,3"]), "--target", "y"], /at least 3 rows/);
  assertCliError(["run", "fit"], /needs a table/);
});
