// The workloads that labs.ts times under Node, and browser.js in Chromium.
import type { Engine } from "../../web/engine/engine.js";

type NamedLink = [name: string, link: string];

/** Every preset except Walker's, which have their own cases, and the empty pool. */
export const listPresetLinks = (engine: Engine): NamedLink[] =>
  engine
    .list()
    .flatMap((lab) => lab.presets.map(({ name, link }): NamedLink => [`${lab.name}/${name}`, link]))
    .filter(([name]) => !name.startsWith("walker/") && name !== "pool/results");

/** Each job at about its default size, and at ten times that size. Walker's runs are shortened. */
export const SCALING_LINKS = Object.entries({
  "teach&teacher=weak&answers": 20,
  "teach&task=pendulum&teacher=noisy&answers": 40,
  "compare&values=regret,random&seeds": 2,
  "pool&simulated": 60,
  "discover&task=pendulum&steps": 200,
  "discover&model=neural&steps": 200,
  "explore&episodes": 400,
  "explore&world=point-maze&episodes": 40,
  "caution&study=online&episodes": 400,
  "rates&seeds": 16,
  "select&rounds": 10_000,
  "select&instance=mdp&rounds": 2000,
  "bandits&rounds": 1000,
  "deep-sea&size=20&method=epsilon-greedy&episodes": 10_000,
  "routes&trips": 500,
  "information&problem=mapping&seeds": 8,
  "planning&method=tree-search&simulations": 256,
  "imitation&method=reward&comparisons": 30,
  "walker&frames": 2000,
})
  .flatMap(([prefix, size]) => [`${prefix}=${size}`, `${prefix}=${10 * size}`])
  .map((fields): NamedLink => [fields, `#v=1&lab=${fields}`]);

export const RECORD_ANSWER_COUNTS = [50, 500, 5000];

/** Returns a human teacher's record file, which repeats a simulated teacher's first 50 answers. */
export function createTeachRecord(engine: Engine, answerCount: number): string {
  engine.run({ settings: { teacher: "weak", answers: 50 } });
  const { settings, events, ...header } = JSON.parse(engine.snapshot().file);
  return JSON.stringify({
    ...header,
    settings: { ...settings, teacher: "human" },
    events: Array.from({ length: answerCount }, (_, index) => ({
      ...events[index % 50],
      milliseconds: index,
    })),
  });
}
