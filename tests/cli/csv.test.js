import assert from "node:assert/strict";
import { test } from "node:test";
import { readClips, readLabels, readTable } from "unfog";

const readAsObject = (text) =>
  Object.fromEntries(readTable(text).map(({ name, values }) => [name, [...values]]));
const EXPECTED_TABLE = { "flow %": [1.5, -2, 1250.25], N: [3, 4e-3, 5] };

test("CSV dialects parse to the same table", () => {
  for (const text of [
    "flow %,N\n1.5,3\n-2,4e-3\n1250.25,5\n",
    '"flow %","N"\r\n"1.5","3"\r\n\r\n"-2",".004"\r\n,\r\n"1,250.25","+5"',
    "flow %;N\n1,5;3\n\u22122;0,004\n1.250,25;5\n",
    "sep=;\nflow %;N;\n1.5;3;\n-2;4E-3;\n1250.25;5;\n",
    "Trial of 2 May 2026\t\nRun\t7 of 9\n\n flow % \tN\n(l/s)\t[N]\n 1.5\t3\n-2 \t0.004\n1 250.25\t5\n",
    "# exported\nflow %|N\n1.5|3\n# a remark\nflow %|N\n-2|0.004\n1250.25|5\n",
    ",flow %,N\n0,1.5,3\n1,-2,0.004\n2,1250.25,5\n",
  ]) {
    assert.deepEqual(readAsObject(text), EXPECTED_TABLE, text);
  }
  assert.deepEqual(readAsObject("   x    y\n   1    2\n   3    4\n"), { x: [1, 3], y: [2, 4] });
  assert.deepEqual(readAsObject("#,x,2020,y\n1,2,3,4\n"), { "#": [1], x: [2], 2020: [3], y: [4] });
  assert.deepEqual(readAsObject("id,x,y\n#1,1,2\n#2,3,4\n").y, [2, 4]);
  assert.deepEqual(readAsObject("id,place,x,y\nfirst,north,NA,n/a\nb,c,1,2\n").y, [Number.NaN, 2]);
  assert.deepEqual(readAsObject("# x y\n1 2\n3 4\n"), { x: [1, 3], y: [2, 4] });
});

test("missing values are NaN, and a text column is encoded as integers", () => {
  const table = readTable("run,x,y\na,1,2\nb,,NA\na,3\nb,4,5\nb,6,7\n");
  assert.deepEqual(
    table.map(({ text }) => text),
    [true, false, false],
  );
  assert.deepEqual(
    table.map(({ values }) => [...values]),
    [
      [0, 1, 0, 1, 1],
      [1, Number.NaN, 3, 4, 6],
      [2, Number.NaN, Number.NaN, 5, 7],
    ],
  );
});

test("a parse error names its row and column", () => {
  for (const [text, message] of [
    ["x,y\n1,2\n\n3,four\n5,6\n", 'Row 4, column "y": "four" is not a number.'],
    ["x,y\n1,two\n3,4\n5,6\n", 'Row 2, column "y": "two" is not a number.'],
    ["x,y\n1,2\n0x10,4\n5,6\n", /Row 3, column "x"/],
    ["x,y\n1,2\n3,1e999\n5,6\n", /Row 3, column "y"/],
    ["x,y\n1,2\n#DIV/0!,4\n5,6\n", /Row 3, column "x"/],
    ["x;y\n1,250;2\n3;4\n", /Row 2, column "x": "1,250" could have a decimal mark/],
    ["x;y\n9;900\n38;3.800\n", /Row 3, column "y": "3.800" could have a decimal mark/],
    ["x,y\n1,2\n(5),(15)\n3,4\n", /Row 3, column "x"/],
    ["x,y\n1,2\n3,4,5\n6,7\n", /Row 3 has more cells/],
    ['x,y\n1,2\n3,4\n"5,6\n', /Row 4 has a quotation mark/],
    ["x,x\n1,2\n", /Two columns are named "x"/],
    ["1,2\n3,4\n", /a row that names its columns/],
    ["", /two or more columns of numbers/],
  ]) {
    assert.throws(() => readTable(text), { name: "InputError", message }, text);
  }
});

test("a column of True and False is a feature, and other text columns are reported as omitted", () => {
  const { table, remark } = readClips("clip,fell,note,x\na,True,ok,1\nb,FALSE,$2,2\n");
  assert.deepEqual(
    table.map(({ name, values }) => [name, ...values]),
    [
      ["fell", 1, 0],
      ["x", 1, 2],
    ],
  );
  assert.match(remark, /left out: "note"/);
});

test("counts and times with thousands separators follow the file's delimiter", () => {
  for (const text of [
    'first,second,choice,count,milliseconds\na,b,first,"1,200","1,850"',
    "first;second;choice;count;milliseconds\na;b;first;1.200;1.850",
  ])
    assert.deepEqual(
      readLabels(text).map(({ count, milliseconds }) => [count, milliseconds]),
      [[1200, 1850]],
    );
  assert.throws(() => readLabels("first,second,choice,count\na,b,first,2.500"), /not a whole number/);
  assert.throws(() => readLabels("first;second;choice;count\na;b;first;1.000"), /may be 1000 or 1/);
});
