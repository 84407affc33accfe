// Tables of clips and labels with a known linear reward.

export const NAMES = [
  "007",
  "=1+1",
  "b, c",
  "#4",
  "Ünï",
  ...Array.from({ length: 25 }, (_, index) => `k${index}`),
];
const getHeight = (clip) => Math.round(4000 * Math.sin(clip)) / 8;
const getEffort = (clip) => Math.round(80 * Math.cos(2.3 * clip)) / 64;
const getTrueReturn = (clip) => getHeight(clip) / 500 - getEffort(clip);

export const CLIPS = [
  ["clip", "step", "height", "effort"],
  ...NAMES.flatMap((name, clip) => [0, 1].map((step) => [name, step, getHeight(clip), getEffort(clip)])),
];
export const LABELS = [
  ["first", "second", "choice", "labeller"],
  ...Array.from({ length: 120 }, (_, index) => {
    const [first, second] = [index % 30, (index + 1 + 5 * Math.floor(index / 30)) % 30];
    return [
      NAMES[first],
      NAMES[second],
      getTrueReturn(first) > getTrueReturn(second) ? "first" : "second",
      index % 2 ? "@ana" : "bo",
    ];
  }),
];

export const formatCsv = (rows, delimiter = ",") =>
  rows.map((row) => row.map((cell) => (/[, ]/.test(cell) ? `"${cell}"` : cell)).join(delimiter)).join("\n");
