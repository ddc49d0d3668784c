/** Which screen is shown. It is in the address, so that Back and Reload work. */
import { signal } from "@preact/signals";
import { notice } from "./notice";

export const SCREENS = {
  choose: "Choose",
  setup: "Set up",
  simulate: "Simulate",
  wiring: "Wiring",
  install: "Install",
  bench: "Bench test",
  watch: "Watch",
  history: "History",
  fantest: "Fan test",
};
export type Screen = keyof typeof SCREENS;

const named = () => {
  const name = location.hash.slice(1);
  return Object.hasOwn(SCREENS, name) ? (name as Screen) : null;
};

export const screen = signal(named());

export function go(to: Screen) {
  screen.value = to;
  location.hash = to;
}

addEventListener("hashchange", () => {
  if (screen.value !== named()) notice.value = null;
  screen.value = named();
});
