/** What outlives a reload. */
import { signal } from "@preact/signals";

export const storageWorks = signal(true);

// A later format takes a new number, and reads this one too.
const name = (key: string) => `radfan-app 1: ${key}`;

function read<Value>(key: string, from: () => Storage): Value | null {
  try {
    return JSON.parse(from().getItem(name(key)) ?? "null");
  } catch {
    return null;
  }
}

/** What any tab last remembered. */
export const latest = <Value>(key: string) => read<Value>(key, () => localStorage);

/** What this tab last remembered, or else any tab. */
export const recall = <Value>(key: string) =>
  read<Value>(key, () => sessionStorage) ?? latest<Value>(key);

export function remember(key: string, value: unknown) {
  try {
    for (const storage of [sessionStorage, localStorage]) {
      storage.setItem(name(key), JSON.stringify(value));
    }
  } catch {
    storageWorks.value = false;
  }
}
