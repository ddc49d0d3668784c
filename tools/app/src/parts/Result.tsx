/** Every result comes into view when it arrives, and can be printed or saved whole. */
import type { ComponentChildren } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { download } from "../state/files";
import { Button } from "./controls";

type Props = {
  title: string;
  name?: string;
  of: unknown;
  buttons?: ComponentChildren;
  children: ComponentChildren;
};

// A saved chart has one size, so a phone shrinks the page to fit it.
const HEAD = '<meta charset="utf-8"><meta name="viewport" content="width=720">';

function asPage(section: HTMLElement, title: string) {
  const page = document.implementation.createHTMLDocument(title);
  page.head.insertAdjacentHTML("afterbegin", HEAD);
  for (const style of document.querySelectorAll("style")) {
    // Plotly's rules are in no element's text.
    const rules = [...(style.sheet?.cssRules ?? [])].map((rule) => rule.cssText);
    page.head.appendChild(page.createElement("style")).textContent = rules.join("\n");
  }
  dispatchEvent(new Event("beforeprint"));
  page.body.append(section.cloneNode(true));
  dispatchEvent(new Event("afterprint"));
  for (const control of page.querySelectorAll(".buttons, .modebar-container")) control.remove();
  return `<!doctype html>\n${page.documentElement.outerHTML}`;
}

export function Result({ title, name = "Result", of, buttons, children }: Props) {
  const section = useRef<HTMLElement>(null);
  useEffect(() => void section.current?.scrollIntoView({ block: "start" }), [of]);
  const save = () =>
    section.current && download("report.html", asPage(section.current, title), "text/html");
  return (
    <section ref={section} class="card printed" aria-label={name}>
      <h2>{title}</h2>
      {children}
      <div class="buttons">
        <Button label="Print the result" onClick={() => print()} />
        <Button label="Save this page" onClick={save} />
        {buttons}
      </div>
    </section>
  );
}
