/** What outlives a reload. */
import { signal } from "@preact/signals";

export const storageWorks = signal(true);

// A later format takes a new number, and reads this one too.
const name = (key: string) => `radfan-app 1: ${key}`;

export function recall<Value>(key: string): Value | null {
  try {
    return JSON.parse(localStorage.getItem(name(key)) ?? "null");
  } catch {
    return null;
  }
}

export function remember(key: string, value: unknown) {
  try {
    localStorage.setItem(name(key), JSON.stringify(value));
  } catch {
    storageWorks.value = false;
  }
}
