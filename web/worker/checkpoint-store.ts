// Stores the checkpoints of long runs in a separate IndexedDB database. Unlike answers, they can be
// recomputed.
import { type DBSchema, openDB } from "idb";
import type { CheckpointStore } from "../engine/checkpointed-run.js";

/** Above this total, the least recently used runs are evicted. */
const MAX_STORAGE_BYTES = 200e6;

interface Schema extends DBSchema {
  parts: { key: [run: string, name: string]; value: Uint8Array };
  runs: { key: string; value: { run: string; used: number; sizes: Record<string, number> } };
}

const getPartKeyRange = (runKey: string): IDBKeyRange => IDBKeyRange.bound([runKey], [runKey, []]);

/** `database.close()` takes effect once the transaction ends. */
async function beginTransaction() {
  const database = await openDB<Schema>("unfog-checkpoints", 1, {
    upgrade(newDatabase) {
      newDatabase.createObjectStore("parts");
      newDatabase.createObjectStore("runs", { keyPath: "run" });
    },
  });
  const transaction = database.transaction(["parts", "runs"], "readwrite");
  database.close();
  transaction.done.catch(() => {}); // the failed request already rejects
  const [parts, runs] = [transaction.objectStore("parts"), transaction.objectStore("runs")];
  const deleteRun = (runKey: string): Promise<unknown> =>
    Promise.all([parts.delete(getPartKeyRange(runKey)), runs.delete(runKey)]);
  return { parts, runs, deleteRun, done: transaction.done };
}

export function openCheckpointStore(link: string): CheckpointStore {
  // The bundle's URL contains a content hash, which changes with the engine.
  const runKey = import.meta.url + link;
  return {
    async read() {
      const { parts } = await beginTransaction();
      const [keys, values] = await Promise.all([
        parts.getAllKeys(getPartKeyRange(runKey)),
        parts.getAll(getPartKeyRange(runKey)),
      ]);
      return Object.fromEntries(values.map((bytes, index) => [keys[index]?.[1], bytes]));
    },
    async write(changedParts) {
      const { parts, runs, deleteRun, done } = await beginTransaction();
      const sizes = (await runs.get(runKey))?.sizes ?? {};
      for (const [name, bytes] of Object.entries(changedParts)) {
        sizes[name] = bytes.length;
        await (bytes.length > 0 ? parts.put(bytes, [runKey, name]) : parts.delete([runKey, name]));
      }
      await runs.put({ run: runKey, used: Date.now(), sizes });
      let totalBytes = 0;
      for (const storedRun of (await runs.getAll()).sort((a, b) => b.used - a.used)) {
        totalBytes += Object.values(storedRun.sizes).reduce((sum, size) => sum + size, 0);
        if (totalBytes > MAX_STORAGE_BYTES && storedRun.run !== runKey) await deleteRun(storedRun.run);
      }
      await done;
    },
    async clear() {
      const { deleteRun, done } = await beginTransaction();
      await deleteRun(runKey);
      await done;
    },
  };
}
