import { render } from "preact";
import { App } from "./App";
import { attempt } from "./state/notice";
import { start } from "./state/work";

void attempt(start).then(() => {
  const root = document.getElementById("app");
  root?.replaceChildren();
  if (root) render(<App />, root);
});
