// Saved experiments, in IndexedDB.
import { type DBSchema, type IDBPDatabase, openDB } from "idb";
import type { Snapshot } from "../engine/types.js";

export interface UnsavedExperiment extends Snapshot {
  /** Milliseconds since 1970. */
  updated: number;
  /** A random id of the page load that wrote it. `revision` counts that page load's changes. */
  writer: number;
  revision: number;
}

export interface SavedExperiment extends UnsavedExperiment {
  id: number;
}

interface Schema extends DBSchema {
  experiments: { key: number; value: SavedExperiment; indexes: { link: string } };
}

let databasePromise: Promise<IDBPDatabase<Schema>> | undefined;

/** Opens the database again if the browser, or another tab, has closed it. */
async function getDatabase(): Promise<IDBPDatabase<Schema>> {
  const resetConnection = (): void => {
    databasePromise = undefined;
  };
  databasePromise ??= openDB<Schema>("unfog", 1, {
    upgrade: (database) =>
      void database
        .createObjectStore("experiments", { keyPath: "id", autoIncrement: true })
        .createIndex("link", "link"),
    blocking(_from, _to, event) {
      (event.target as IDBDatabase).close();
      resetConnection();
    },
    terminated: resetConnection,
  });
  databasePromise.catch(resetConnection);
  return databasePromise;
}

/** Newest first. */
export async function listExperiments(): Promise<SavedExperiment[]> {
  return (await (await getDatabase()).getAll("experiments")).sort((a, b) => b.updated - a.updated);
}

export const getExperiment = async (id: number): Promise<SavedExperiment | undefined> =>
  (await getDatabase()).get("experiments", id);

export const findExperimentId = async (link: string): Promise<number | undefined> =>
  (await getDatabase()).getKeyFromIndex("experiments", "link", link);

/**
 * A tombstone distinguishes a deleted experiment from an evicted one, since eviction also clears
 * `localStorage`.
 */
const getTombstoneKey = (id: number): string => `unfog-deleted-${id}`;

export async function deleteExperiment(id: number): Promise<void> {
  await (await getDatabase()).delete("experiments", id);
  try {
    localStorage.setItem(getTombstoneKey(id), "");
  } catch {
    // `localStorage` is blocked or full. The experiment is deleted regardless.
  }
}

export async function isExperimentDeleted(id: number): Promise<boolean> {
  return localStorage.getItem(getTombstoneKey(id)) !== null && (await getExperiment(id)) === undefined;
}

export const restoreExperiment = async (experiment: SavedExperiment): Promise<number> =>
  (await getDatabase()).put("experiments", experiment);

/**
 * Overwrites `base` only if its stored link is unchanged, and otherwise inserts a new experiment, so that no
 * tab overwrites another's work. Without `base`, returns undefined if the link is already saved.
 */
export async function saveExperiment(
  unsaved: UnsavedExperiment,
  base: SavedExperiment | undefined,
): Promise<SavedExperiment | undefined> {
  const { store, done } = (await getDatabase()).transaction("experiments", "readwrite");
  const writeExperiment = async (): Promise<SavedExperiment | undefined> => {
    if (!base && (await store.index("link").getKey(unsaved.link)) !== undefined) return undefined;
    const isBaseUnchanged = base && (await store.get(base.id))?.link === base.link;
    return {
      ...unsaved,
      id: await store.put((isBaseUnchanged ? { ...unsaved, id: base.id } : unsaved) as SavedExperiment),
    };
  };
  const [experiment] = await Promise.all([writeExperiment(), done]);
  return experiment;
}
