// How often Teach meets the wishes of simulated visitors. visitors.cpp runs the visits.
import createBench from "#wasm/bench.mjs";
import { readWasm } from "../../web/cli/package-files.js";
import { reportProgress } from "../../web/cli/terminal.js";
import { type BenchmarkCase, computeMean, createMeasurement, type Measurement } from "./case.js";

interface VisitorExports extends WasmModule {
  _run_visitors(taskPointer: number, seed: number): number;
}

interface Visit {
  wish: string;
  protocol: string;
  isMet: boolean;
  absurdFraction: number;
  /** Null if the page never said that more answers would add little. */
  isMetAtConvergence: boolean | null;
}

const SEED_COUNTS = { driver: 5, garden: 4, traffic: 2 };

function measureFraction(name: string, outcomes: boolean[], detail = ""): Measurement {
  const count = `${outcomes.filter(Boolean).length} of ${outcomes.length}`;
  return createMeasurement(
    name,
    computeMean(outcomes.map(Number)),
    "",
    detail ? `${count}; ${detail}` : count,
  );
}

function summarizeProtocol(name: string, visits: Visit[]): Measurement[] {
  const failures = Map.groupBy(
    visits.filter(({ isMet }) => !isMet),
    ({ wish }) => wish,
  );
  const detail = [...failures].map(([wish, { length }]) => `${wish} missed ${length}`).join(", ");
  return [
    measureFraction(
      `${name}/met`,
      visits.map(({ isMet }) => isMet),
      detail,
    ),
    createMeasurement(
      `${name}/absurd-pairs`,
      computeMean(visits.map(({ absurdFraction }) => absurdFraction)),
      "",
    ),
  ];
}

async function measureVisitors(name: string, task: string, seedCount: number): Promise<Measurement[]> {
  const bench = await createBench({ wasmBinary: await readWasm("bench") });
  const module = bench as typeof bench & VisitorExports;
  const taskPointer = module.stringToNewUTF8(task);
  const visits: Visit[] = [];
  for (let index = 0; index < seedCount; index++) {
    reportProgress(`${name}: ${index} of ${seedCount}`);
    const reply = module._run_visitors(taskPointer, 5001 + index);
    visits.push(...(JSON.parse(module.UTF8ToString(reply)) as Visit[]));
  }
  const convergenceOutcomes = visits.flatMap(({ protocol, isMetAtConvergence }) =>
    protocol.startsWith("linear") ? [] : (isMetAtConvergence ?? []),
  );
  return [
    ...[...Map.groupBy(visits, ({ protocol }) => protocol)].flatMap(([protocol, group]) =>
      summarizeProtocol(`${name}/${protocol}`, group),
    ),
    measureFraction(`${name}/met-at-convergence`, convergenceOutcomes),
  ];
}

export const visitorCases: BenchmarkCase[] = Object.entries(SEED_COUNTS).map(([task, seedCount]) => ({
  name: `teach-visitors-${task}`,
  isSlow: true,
  measure: () => measureVisitors(`teach-visitors-${task}`, task, seedCount),
}));
