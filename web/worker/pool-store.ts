// Pool's inputs, in a database of their own, so that the schema of saved experiments stays at version 1.
import { type DBSchema, type IDBPDatabase, openDB } from "idb";
import type { InputFile } from "../io/input-files.js";

export interface PoolInputs {
  /** Results, labels and pasted links, in the order of arrival. */
  files: InputFile[];
  clipsFile: InputFile | undefined;
}

interface Schema extends DBSchema {
  files: { key: number; value: InputFile };
  clips: { key: typeof CLIPS_KEY; value: InputFile };
}

const CLIPS_KEY = "current";

async function withDatabase<Value>(
  operation: (database: IDBPDatabase<Schema>) => Promise<Value>,
): Promise<Value> {
  const database = await openDB<Schema>("unfog-pool", 1, {
    upgrade(newDatabase) {
      newDatabase.createObjectStore("files", { autoIncrement: true });
      newDatabase.createObjectStore("clips");
    },
  });
  return operation(database).finally(() => database.close());
}

export const loadPoolInputs = (): Promise<PoolInputs> =>
  withDatabase(async (database) => ({
    files: await database.getAll("files"),
    clipsFile: await database.get("clips", CLIPS_KEY),
  }));

/** Appends in one transaction, so that two tabs never overwrite each other's files. */
export const appendPoolInputs = ({ files, clipsFile }: PoolInputs): Promise<unknown> =>
  withDatabase((database) => {
    const transaction = database.transaction(["files", "clips"], "readwrite");
    return Promise.all([
      transaction.done,
      ...files.map((file) => transaction.objectStore("files").add(file)),
      clipsFile && transaction.objectStore("clips").put(clipsFile, CLIPS_KEY),
    ]);
  });

export const clearPoolInputs = (): Promise<unknown> =>
  withDatabase((database) => Promise.all([database.clear("files"), database.clear("clips")]));
