// The entry point of a job worker that engine-worker.ts starts.
import { createEngine, withMujoco } from "../engine/engine.js";
import type { Source } from "../engine/types.js";

const enginePromise = createEngine();

self.onmessage = async ({ data }: MessageEvent<Source>) => {
  const engine = await enginePromise;
  postMessage(await withMujoco(engine, () => engine.run(data)));
};
