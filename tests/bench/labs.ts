// Each lab's run time through the API and the command line, and how it scales with the problem size.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { loadEngine, resolvePackagePath } from "../../web/cli/package-files.js";
import { reportProgress } from "../../web/cli/terminal.js";
import type { Engine } from "../../web/engine/engine.js";
import type { Source } from "../../web/engine/types.js";
import { type BenchmarkCase, createMeasurement, type Measurement, measureMilliseconds } from "./case.js";
import { createTeachRecord, listPresetLinks, RECORD_ANSWER_COUNTS, SCALING_LINKS } from "./workloads.js";

async function loadEngineWithMujoco(): Promise<Engine> {
  const engine = await loadEngine();
  await engine.loadMujoco();
  return engine;
}

const measureCommand = (...args: string[]): number =>
  measureMilliseconds(() =>
    execFileSync(process.execPath, [resolvePackagePath("cli.js"), ...args], {
      stdio: "pipe",
      maxBuffer: 2 ** 28,
    }),
  );

function measureApiAndCommand(engine: Engine, name: string, source: Source, argument: string): Measurement[] {
  reportProgress(name);
  const apiTime = measureMilliseconds(() => engine.run(source));
  return [
    createMeasurement(`${name}/api`, apiTime, "ms"),
    createMeasurement(`${name}/command`, measureCommand("run", argument), "ms"),
  ];
}

async function measurePresets(): Promise<Measurement[]> {
  const engine = await loadEngineWithMujoco();
  return listPresetLinks(engine).flatMap(([name, link]) =>
    measureApiAndCommand(engine, `presets/${name}`, { link }, link),
  );
}

async function measureScaling(): Promise<Measurement[]> {
  const engine = await loadEngineWithMujoco();
  return SCALING_LINKS.flatMap(([name, link]) =>
    measureApiAndCommand(engine, `sizes/${name}`, { link }, link),
  );
}

async function measureRecords(): Promise<Measurement[]> {
  const engine = await loadEngine();
  const directory = mkdtempSync(join(tmpdir(), "unfog-"));
  const measurements = RECORD_ANSWER_COUNTS.flatMap((answerCount) => {
    const [name, path] = [`records/${answerCount}`, join(directory, "record.json")];
    const file = createTeachRecord(engine, answerCount);
    writeFileSync(path, file);
    const importMeasurements = measureApiAndCommand(engine, `${name}/file`, { file }, path);
    let link = "";
    const exportTime = measureMilliseconds(() => ({ link } = engine.snapshot()));
    return [
      ...importMeasurements,
      ...measureApiAndCommand(engine, `${name}/link`, { link }, link),
      createMeasurement(`${name}/export/api`, exportTime, "ms", "the link and the file"),
    ];
  });
  rmSync(directory, { recursive: true });
  return measurements;
}

export const labCases: BenchmarkCase[] = Object.entries({
  presets: measurePresets,
  sizes: measureScaling,
  records: measureRecords,
}).map(([name, measure]) => ({
  name,
  isSlow: true,
  measure,
}));
