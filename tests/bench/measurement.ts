// Measurements and their statistics. Like kernels.ts, this file also runs in a browser.

export interface Measurement {
  name: string;
  ours: number;
  /** The baseline's value from the same run, or null if there is no baseline. */
  peer: number | null;
  /** Above 1 when ours is better. */
  ratio: number | null;
  unit: string;
  /** The baseline's name, or why there is none. */
  against: string;
  note?: string;
}

export function computeQuantile(values: number[], fraction: number): number {
  const sorted = values.toSorted((a, b) => a - b);
  return sorted[Math.round(fraction * (sorted.length - 1))] ?? Number.NaN;
}

export const computeMean = (values: number[]): number =>
  values.reduce((sum, value) => sum + value, 0) / values.length;

export function measureMilliseconds(action: () => void): number {
  const start = performance.now();
  action();
  return performance.now() - start;
}

export const createMeasurement = (name: string, ours: number, unit: string, against = ""): Measurement => ({
  name,
  ours,
  peer: null,
  ratio: null,
  unit,
  against,
});

export function formatMeasurement({ name, ours, peer, ratio, unit, against, note }: Measurement): string {
  const formatValue = (value: number): string => `${Number(value.toPrecision(3))} ${unit}`.trim();
  const comparison = peer === null ? against : `${against}: ${formatValue(peer)}, ratio ${ratio?.toFixed(2)}`;
  return `${name.padEnd(47)} ${formatValue(ours).padEnd(17)} ${comparison}${note ? `; ${note}` : ""}`.trim();
}

/** `networkCount` networks with two hidden layers, trained on squared error with Adam. */
export interface Workload {
  networkCount: number;
  inputSize: number;
  hiddenSize: number;
  outputSize: number;
  batchSize: number;
  isTraining: boolean;
}

/** Runs `steps` steps. */
export type Runner = (steps: number) => void;
