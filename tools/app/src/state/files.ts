/** The user's files, in and out. */
import { engine, Failure } from "../engine/engine";
import type { Setup, Source } from "../engine/types";

// What a tab's memory can take. Python has its own limit for each kind of file.
const MOST_MB = 100;

export async function bytesOf(file: File): Promise<Uint8Array> {
  if (file.size > MOST_MB * 2 ** 20) {
    throw new Failure(`${file.name} is larger than ${MOST_MB} MB, the limit for this page.`);
  }
  const content = await file.arrayBuffer().catch(() => {
    throw new Failure(`${file.name} cannot be read. Choose it again.`);
  });
  return new Uint8Array(content);
}

export async function textOf(file: File): Promise<string> {
  return engine.call("decode", { name: file.name }, await bytesOf(file));
}

/** One set-up, alone or with the board file that it names. */
export async function readSetup(files: File[]): Promise<{ name: string; setup: Setup }> {
  if (files.length > 2) throw new Failure("Open one set-up at a time, with its board file if any.");
  const texts = await Promise.all(files.map(textOf));
  return engine.call("read", { names: files.map((file) => file.name), texts });
}

export function download(name: string, text: string, type = "text/plain") {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

export async function downloadSource(name: string, given: Source) {
  // Whatever is wrong with it, it must still be saved.
  const { source, board_name } = await engine
    .call("to_save", { source: given })
    .catch(() => ({ source: given, board_name: "board.toml" }));
  download(name, source.text, "application/toml");
  if (source.board_text) download(board_name, source.board_text, "application/toml");
}
