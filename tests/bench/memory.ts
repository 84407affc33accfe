// Whether the engine's memory use plateaus in a long session.

import { loadEngine } from "../../web/cli/package-files.js";
import { type BenchmarkCase, createMeasurement, type Measurement } from "./case.js";

async function measureLongSession(): Promise<Measurement[]> {
  const engine = await loadEngine();
  await engine.loadMujoco();
  const measurements: Measurement[] = [];
  const recordMemory = (name: string): unknown =>
    measurements.push(createMeasurement(`memory/${name}`, engine.getMemoryBytes() / 2 ** 20, "MB"));

  engine.open({ lab: "teach" }, true);
  for (let count = 1; count <= 2000; count++) {
    engine.finish();
    engine.answer(engine.view().question[0]?.id ?? 0, count % 3 === 0 ? "left" : "right");
    engine.snapshot();
    if (count % 1000 === 0) recordMemory(`${count}-answers`);
  }

  const labs = engine.list();
  for (let count = 1; count <= 200; count++) {
    engine.open({ lab: labs[count % labs.length]?.name ?? "" }, true);
    for (let step = 0; step < 10 && engine.step().busy; step++) engine.view();
    if (count % 50 === 0) recordMemory(`${count}-switches`);
  }
  return measurements;
}

export const memoryCases: BenchmarkCase[] = [{ name: "memory", isSlow: true, measure: measureLongSession }];
