import { useEffect, useRef } from "preact/hooks";
import { BoardBar } from "./parts/BoardBar";
import { Button, FileButton, Message, UnreadText } from "./parts/controls";
import { DemoPanel } from "./parts/DemoPanel";
import { Bench } from "./screens/Bench";
import { Choose } from "./screens/Choose";
import { FanTest } from "./screens/FanTest";
import { History } from "./screens/History";
import { Install } from "./screens/Install";
import { SetUp } from "./screens/SetUp";
import { Simulate } from "./screens/Simulate";
import { Watch } from "./screens/Watch";
import { Wiring } from "./screens/Wiring";
import { attempt, notice } from "./state/notice";
import { replay } from "./state/runs";
import { go, SCREENS, type Screen, screen } from "./state/screen";
import { storageWorks } from "./state/stored";
import {
  earlier,
  fileName,
  library,
  open,
  redo,
  save,
  undo,
  undone,
  unread,
  work,
} from "./state/work";

const BOARD_SCREENS = {
  install: Install,
  bench: Bench,
  watch: Watch,
  history: History,
  fantest: FanTest,
};
const SETUP_SCREENS = { setup: SetUp, simulate: Simulate, wiring: Wiring };

const usesBoard = (shown: Screen): shown is keyof typeof BOARD_SCREENS => shown in BOARD_SCREENS;

function Body({ shown }: { shown: Screen }) {
  const setup = work.setup.value;
  if (shown === "choose") return <Choose />;
  if (usesBoard(shown)) {
    const Shown = BOARD_SCREENS[shown];
    return (
      <>
        <BoardBar />
        <div class="with-side">
          <div>
            <Shown />
          </div>
          <DemoPanel />
        </div>
      </>
    );
  }
  const Shown = SETUP_SCREENS[shown];
  if (unread.value && shown !== "setup") return <UnreadText />;
  if (setup) return <Shown setup={setup} />;
  return (
    <p>
      You have no set-up yet. <a href="#choose">Answer a few questions</a>, or open a file.
    </p>
  );
}

function Header({ shown }: { shown: Screen }) {
  return (
    <header>
      <div class="bar">
        <strong class="brand">radfan</strong>
        <span class="file-name">{work.setup.value ? fileName.value : ""}</span>
        <FileButton label="Open" multiple onFiles={open} />
        <Button label="Save" disabled={!work.setup.value} onClick={() => attempt(save)} />
        <Button label="Undo" disabled={!earlier.value.length} onClick={() => attempt(undo)} />
        <Button label="Redo" disabled={!undone.value.length} onClick={() => attempt(redo)} />
      </div>
      <nav aria-label="Screens">
        {Object.entries(SCREENS).map(([name, title]) => (
          <a key={name} href={`#${name}`} aria-current={name === shown ? "page" : undefined}>
            {title}
          </a>
        ))}
      </nav>
    </header>
  );
}

function Footer() {
  const licences = document.querySelector<HTMLTemplateElement>("#licences")?.content.textContent;
  return (
    <footer>
      <p>
        radfan has never run on a physical board or in a car. Fans can start with the key out, so
        disconnect the battery before you work on them.
      </p>
      <details>
        <summary>Licences of the software in this page</summary>
        <pre>{licences}</pre>
      </details>
    </footer>
  );
}

async function isSetup(file: File) {
  const start = await file
    .slice(0, 4000)
    .text()
    .catch(() => "");
  return /\.toml$/i.test(file.name) || /^\s*preset\s*=/im.test(start);
}

async function take(files: File[]) {
  if ((await Promise.all(files.map(isSetup))).some(Boolean)) return attempt(() => open(files));
  if (work.setup.value) go("simulate");
  await replay(files);
}

// A file that is dropped would otherwise take the page's place.
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  const files = [...(event.dataTransfer?.files ?? [])];
  if (files.length) void take(files);
  event.preventDefault();
});

export function App() {
  const shown = screen.value ?? (work.setup.value ? "setup" : "choose");
  const heading = useRef<HTMLHeadingElement>(null);
  useEffect(() => {
    document.title = `${SCREENS[shown]} - radfan`;
    heading.current?.focus({ preventScroll: true });
    scrollTo(0, 0);
  }, [shown]);
  if (!library.value) {
    const text = "radfan could not start. Use a newer browser, or load the page again.";
    return <Message tone="error" text={text} details={notice.value?.details} />;
  }
  return (
    <>
      <Header shown={shown} />
      <div class="notices">
        {notice.value && (
          <Message
            {...notice.value}
            onClose={() => {
              notice.value = null;
            }}
          />
        )}
      </div>
      <main>
        {!storageWorks.value && (
          <Message tone="warning" text="This browser will not keep your work. Use Save." />
        )}
        <h1 ref={heading} tabIndex={-1}>
          {SCREENS[shown]}
        </h1>
        <Body shown={shown} />
      </main>
      <Footer />
    </>
  );
}
