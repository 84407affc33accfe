// Each answer counts once, for the right labeller.
import assert from "node:assert/strict";
import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { dataFile, loadEngine, readClips, readLabels, readStudyPackage } from "unfog";
import { CLIPS, formatCsv, LABELS } from "./label-support.js";
import {
  assertCliError,
  createRandom,
  createTempDirectory,
  resolveRepoPath,
  runCli,
  runCliJson,
} from "./support.js";

const { directory, writeFile } = createTempDirectory();
const getFixturePath = (name) => resolveRepoPath(`tests/data/pooling/${name}`);
const CLIPS_PATH = getFixturePath("clips.csv");
const clips = readClips(readFileSync(CLIPS_PATH, "utf8"));
const engine = await loadEngine();
const random = createRandom(7);

const getCounts = ({ labellers }) => labellers.map(({ name, answers }) => [name, answers]);
const poolFiles = (...paths) => runCliJson("pool", CLIPS_PATH, ...paths)[0];

function answerQuestions(count) {
  for (let index = 0; index < count; index++)
    engine.answer(engine.view().question[0].id, random(2) ? "left" : "right", 500 + random(4000));
}

function startSession(lab, settings = {}) {
  const studySettings =
    lab === "study" ? { role: "participant", task: "clips", questions: 10, repeats: 0 } : {};
  engine.run({ lab, clips, settings: { ...studySettings, ...settings } });
}

/** The open record as version 1 saved it, with no ids. */
function toVersion1() {
  const {
    participant: _participant,
    revision: _revision,
    events,
    ...header
  } = JSON.parse(engine.snapshot().file);
  return JSON.stringify({ ...header, version: 1, events: events.map(({ revision: _, ...event }) => event) });
}

/** The open record in each format that Pool accepts. */
async function captureFormats() {
  const labels = readLabels(await dataFile(engine, "labels.csv").text());
  return {
    link: { link: engine.snapshot().link },
    file: { file: engine.snapshot().file },
    table: { labels },
    "version 1 file": { file: toVersion1() },
    "table without ids": { labels: labels.map(({ answer_id: _, ...label }) => label) },
  };
}

const poolResults = (results, settings = {}) =>
  engine.run({
    lab: "pool",
    clips,
    settings,
    results: results.map((result, index) => ({ source: `result-${index}.txt`, ...result })),
  }).metrics;

const getAnswerCounts = (results) => poolResults(results).labellers.map(({ answers }) => answers);

test("an earlier and a later result count once, in any two formats and either order", async () => {
  for (const [lab, name, undoCount] of [
    ["study", "", 0],
    ["study", "", 2],
    ["label", "ana", 1],
    ["label", "", 1],
  ]) {
    startSession(lab, { name });
    answerQuestions(6);
    const earlier = await captureFormats();
    for (let index = 0; index < undoCount; index++) engine.undo();
    answerQuestions(4 + undoCount);
    const later = await captureFormats();
    const { weights } = poolResults([later.link]);
    for (const [earlierFormat, first] of Object.entries(earlier)) {
      for (const [laterFormat, second] of Object.entries(later)) {
        for (const results of [
          [first, second],
          [second, first],
          [second, first, second],
        ]) {
          const metrics = poolResults(results);
          const context = `${lab}, ${undoCount} undone: ${earlierFormat}, then ${laterFormat}`;
          assert.deepEqual(
            getCounts(metrics).map(([, count]) => count),
            [10],
            context,
          );
          // The order of the sources changes the rounding.
          assert.ok(
            metrics.weights.every((weight, index) => Math.abs(weight - weights[index]) < 1e-5),
            context,
          );
        }
      }
    }
  }
});

test("an undo that no answer followed retracts the answer", () => {
  startSession("study");
  answerQuestions(8);
  const earlierResult = { link: engine.snapshot().link };
  for (let index = 0; index < 7; index++) engine.undo();
  assert.deepEqual(getAnswerCounts([earlierResult, { link: engine.snapshot().link }]), [1]);
});

test("re-sorted and concatenated tables count once", async () => {
  for (const name of ["", "ana"]) {
    startSession("label", { name });
    answerQuestions(12);
    const formats = await captureFormats();
    for (const format of ["table", "table without ids"]) {
      const sorted = { labels: formats[format].labels.toSorted((a, b) => a.milliseconds - b.milliseconds) };
      for (const other of Object.values(formats))
        assert.deepEqual(getAnswerCounts([sorted, other]), [12], format);
    }
    assert.deepEqual(getAnswerCounts([{ labels: [...formats.table.labels, ...formats.table.labels] }]), [12]);
  }
});

test("participants stay distinct in every format when they share pairs and some response times", async () => {
  const participants = [];
  for (let index = 0; index < 12; index++) {
    startSession("study");
    engine.answer(1, "left", 1000);
    answerQuestions(9);
    participants.push(await captureFormats());
  }
  for (const format of Object.keys(participants[0]))
    assert.deepEqual(
      getAnswerCounts(participants.map((formats) => formats[format])),
      new Array(12).fill(10),
      format,
    );
  const anonymous = participants.map(({ "table without ids": { labels } }) => ({
    labels: labels.map((label) => ({ ...label, labeller: "anonymous" })),
  }));
  assert.equal(poolResults(anonymous).labellers.length, 12);
  const concatenated = { labels: anonymous.flatMap(({ labels }) => labels) };
  const records = participants.map((formats) => formats["version 1 file"]);
  assert.deepEqual(getAnswerCounts([concatenated, ...records]), new Array(12).fill(10));
});

test("participants with identical answers and times are distinguished by their ids", () => {
  const results = [0, 1].map(() => {
    startSession("study");
    for (let id = 1; id <= 10; id++) engine.answer(id, "left", 1000);
    return { link: engine.snapshot().link };
  });
  assert.deepEqual(getAnswerCounts(results), [10, 10]);
});

test("a link that two participants continued counts the shared answers once", () => {
  startSession("study");
  answerQuestions(3);
  for (const start of [{ link: engine.snapshot().link }, { file: toVersion1() }]) {
    const results = [0, 1].map(() => {
      engine.run(start);
      answerQuestions(7);
      return { link: engine.snapshot().link };
    });
    assert.deepEqual(getAnswerCounts(results).toSorted(), [10, 7]);
  }
  startSession("label", { name: "ana" });
  answerQuestions(4);
  const { link } = engine.snapshot();
  engine.run({ link, settings: { name: "bo" } });
  answerQuestions(5);
  assert.deepEqual(getCounts(poolResults([{ link: engine.snapshot().link }, { link }])), [
    ["bo", 5],
    ["ana", 4],
  ]);
});

test("one name in two letter cases is one labeller, in any script", () => {
  const results = ["Ольга", "ОЛЬГА "].map((name) => {
    startSession("study", { name });
    answerQuestions(10);
    return { link: engine.snapshot().link };
  });
  const metrics = poolResults(results);
  assert.deepEqual(getCounts(metrics), [["Ольга", 20]]);
  assert.match(metrics.warnings[0], /2 separate results have the name/);
});

test("a study's id does not depend on its instructions, and a version 1 id still selects it", () => {
  const getId = (source) => engine.run({ ...source, clips }).metrics.study;
  const settings = { task: "clips", questions: 10, repeats: 0 };
  const [id, rewordedId] = ["Be safe.", "Be careful!"].map((instructions) =>
    getId({ lab: "study", settings: { ...settings, instructions } }),
  );
  assert.equal(id, rewordedId);
  const releasedId = getId({
    link: "#v=1&lab=study&task=clips&questions=10&repeats=0&instructions=Be%20safe.",
  });
  assert.equal(releasedId, "sd9d2014b");

  const results = [{ instructions: "Be safe" }, { instructions: "Reworded." }, { seed: 2 }].map((changes) => {
    startSession("study", changes);
    answerQuestions(10);
    return { file: toVersion1() };
  });
  for (const study of ["", id, releasedId]) {
    const metrics = poolResults(results, { study });
    assert.equal(metrics.answers, 20);
    assert.deepEqual(metrics.set_aside, [
      { source: "result-2.txt", cause: "It is from another study: seed is 2, not 1." },
    ]);
  }
});

test("version 1 files without ids count once", () => {
  for (const [names, expected] of [
    [["ana-mon.csv", "ana-tue.csv"], 20],
    [["ana-mon.csv", "ana-wed.csv"], 20],
    [["ana-mon.csv", "ana-wed.csv", "ana-tue.csv"], 20],
    [["session.json", "session.csv"], 12],
  ])
    assert.deepEqual(getCounts(poolFiles(...names.map(getFixturePath))), [["ana", expected]], String(names));
});

test("a labeller's repeat of one pair in another session is kept", () => {
  const [monday, wednesday] = ["ana-mon.csv", "ana-wed.csv"].map((name) =>
    readLabels(readFileSync(getFixturePath(name), "utf8")),
  );
  assert.deepEqual(getAnswerCounts([{ labels: monday }, { labels: [...wednesday, monday[3]] }]), [21]);
});

test("links altered by mail clients are recovered, and every other row is reported", () => {
  for (const name of ["safe.txt", "hash23.txt", "nohead.csv", "amp.txt", "wrap.txt"]) {
    const { labellers, set_aside } = poolFiles(getFixturePath(name));
    assert.deepEqual([labellers.length, set_aside], [2, []], name);
  }
  const { labellers, set_aside } = poolFiles(getFixturePath("form.csv"));
  assert.equal(labellers.length, 3);
  assert.deepEqual(set_aside, [
    { source: "form.csv, row 5", cause: "Its answers are all in form.csv, row 2, and count once." },
  ]);
  const [, wrapped] = readFileSync(getFixturePath("safe.txt"), "utf8").split("\n");
  assert.equal(runCliJson("run", `${wrapped}.`)[0].metrics.answers, 22);
  assert.equal(poolFiles(wrapped).answers, 22);
});

test("a form's worker id names the labeller", () => {
  startSession("study");
  answerQuestions(10);
  const { link } = engine.snapshot();
  for (const [name, text] of [
    ["form.csv", `Survey\nvideo,PROLIFIC_PID,result\nhttps://example.org/a.mp4,5f3a,${link}\n`],
    ["form.txt", `worker_id\tresult\n5f3a\t${link}\n`],
  ]) {
    const metrics = poolFiles(writeFile(name, text));
    assert.deepEqual([getCounts(metrics), metrics.set_aside], [[["5f3a", 10]], []], name);
  }
});

test("an undo after the second answer is recognised without ids", () => {
  startSession("study");
  answerQuestions(2);
  const earlier = { file: toVersion1() };
  engine.undo();
  answerQuestions(9);
  assert.deepEqual(getAnswerCounts([earlier, { file: toVersion1() }]), [10]);
});

test("a copy with another choice counts once, and the difference is reported", async () => {
  startSession("label");
  answerQuestions(5);
  const formats = await captureFormats();
  for (const format of ["table", "table without ids"]) {
    const labels = formats[format].labels.with(4, { ...formats[format].labels[4], choice: "equal" });
    const { answers, set_aside } = poolResults([{ labels }, formats.link]);
    assert.equal(answers, 5);
    assert.match(set_aside[0].cause, /The choice differs in 1 answer/);
  }
});

test("labeller column aliases are recognised, count weights a row, and unused columns are reported", () => {
  for (const column of ["annotator", "Worker_ID", "PROLIFIC_PID"]) {
    const table = `first,second,choice,${column},count,note\nc1,c2,first,a,9,\nc1,c2,second,a,1,x\nc3,c2,first,b,0,\nc3,c4,first,b,2,`;
    const metrics = poolFiles(writeFile("counts.csv", table));
    assert.deepEqual(getCounts(metrics), [
      ["a", 10],
      ["b", 2],
    ]);
    assert.deepEqual(metrics.warnings, ['counts.csv: These columns are not used: "note".']);
  }
  const row = { first: "c1", second: "c2", choice: "first" };
  const other = { ...row, choice: "second" };
  assert.deepEqual(
    poolResults([{ labels: [{ ...row, count: 3 }, other] }]).weights,
    poolResults([{ labels: [row, row, row, other] }]).weights,
  );
  for (const [count, message] of [
    ["0.5", /Row 2: the count "0.5" is not a whole number/],
    ["1e9", /limit of 200,000 labels/],
  ])
    assertCliError(
      ["pool", CLIPS_PATH, writeFile("bad.csv", `first,second,choice,count\nc1,c2,first,${count}`)],
      message,
    );
});

test("a file that is not UTF-8 is rejected by name", () => {
  const latinPath = getFixturePath("latin.csv");
  for (const args of [
    ["pool", CLIPS_PATH, latinPath],
    ["learn", CLIPS_PATH, latinPath],
    ["fit", latinPath, "--target", "choice"],
  ])
    assertCliError(args, /latin\.csv is not UTF-8/);
});

test("unnamed labellers stay distinct when their labels or file names are equal", () => {
  const unnamedLabels = formatCsv(LABELS.map((row) => row.slice(0, 3)));
  mkdirSync(join(directory, "other"));
  const [ana, bo, sameBaseName] = ["ana.csv", "bo.csv", "other/bo.csv"].map((name) =>
    writeFile(name, unnamedLabels),
  );
  const [{ labellers, set_aside }] = runCliJson(
    "pool",
    writeFile("clips.csv", formatCsv(CLIPS)),
    ana,
    bo,
    sameBaseName,
    ana,
  );
  assert.deepEqual(labellers.map(({ name }) => name).sort(), ["ana.csv", bo, sameBaseName].sort());
  assert.deepEqual(
    set_aside.map(({ source }) => source),
    ["ana.csv"],
  );
});

test("a packed study's results pool with its clips, from a form's export", () => {
  const [clips, outputDirectory] = [writeFile("clips.csv", formatCsv(CLIPS)), join(directory, "site")];
  writeFile("k0.webm", "a film");
  const studyRun = runCli(
    "study",
    clips,
    "questions=6",
    "instructions=Go <high>, please",
    "--out",
    outputDirectory,
    "--json",
  );
  assert.match(studyRun.stderr, /no video.*"007" \(row 2\)/);
  const [manifest, numbersText] = ["study.json", "clips.csv"].map((name) =>
    readFileSync(join(outputDirectory, "study", name), "utf8"),
  );
  const links = [1000, 2000].map((milliseconds) => {
    engine.run({
      link: JSON.parse(studyRun.stdout).link,
      clips: readStudyPackage(JSON.parse(manifest), numbersText),
    });
    while (engine.view().can_answer) engine.answer(engine.view().question[0].id, "left", milliseconds);
    return `https://example.org/${engine.snapshot().link}`;
  });
  const formPath = writeFile(
    "form.csv",
    `Time,Remarks,Result\n1,"two\nlines","${links[0]}"\n2,,I lost it\n3,,"${links[1]}"\n4,,"${links[0]}"\n`,
  );
  const [{ labellers, set_aside }] = runCliJson("pool", formPath, clips);
  assert.deepEqual(
    labellers.map(({ name, answers, checks_passed, seconds }) => [name, answers, checks_passed, seconds]),
    [
      ["form.csv, row 2", 8, 0, 1],
      ["form.csv, row 4", 8, 0, 2],
    ],
  );
  assert.deepEqual(
    set_aside.map(({ source }) => source),
    ["form.csv, row 3", "form.csv, row 5"],
  );
  assertCliError(["pool", formPath], /clips that these answers were given on/);
  assertCliError(["study", clips, "--out", directory], /holds other files/);
});
