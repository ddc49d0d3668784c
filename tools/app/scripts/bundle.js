// Makes the one file: node scripts/bundle.js SITE LIBRARIES PAGE
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";
import { loadPyodide } from "pyodide";

const [site = "", libraries = "", page = ""] = process.argv.slice(2);
const app = join(import.meta.dirname, "..");
const modules = join(app, "node_modules");

/** Everything that Python will read, by its path. Pyodide compiles it, which halves its start. */
async function pythonFiles() {
  const python = await loadPyodide();
  python.mountNodeFS("/site", site);
  python.runPython(readFileSync(join(app, "scripts/precompile.py"), "utf8"));
  const files = new Map([
    ["pyodide.asm.wasm", readFileSync(join(modules, "pyodide/pyodide.asm.wasm"))],
    ["python_stdlib.zip", Buffer.from(python.FS.readFile("/stdlib.zip"))],
  ]);
  for (const entry of readdirSync(site, { recursive: true, withFileTypes: true })) {
    const path = join(entry.parentPath, entry.name);
    const name = `/site${path.slice(site.length).replaceAll("\\", "/")}`;
    if (entry.isFile()) files.set(name, readFileSync(path));
  }
  return files;
}

/**
 * As src/engine/payload.ts reads it.
 * @param {Map<string, Buffer>} files
 */
function payload(files) {
  const index = Buffer.from(JSON.stringify([...files].map(([name, data]) => [name, data.length])));
  const size = Buffer.alloc(4);
  size.writeUInt32LE(index.length);
  return gzipSync(Buffer.concat([size, index, ...files.values()])).toString("base64");
}

/** @param {string} entry */
async function bundled(entry) {
  const result = await build({
    entryPoints: [join(app, "src", entry)],
    bundle: true,
    minify: true,
    write: false,
    format: "iife",
    define: { "import.meta.url": '"https://radfan.invalid/"' },
    external: ["node:*", "ws"],
    logLevel: "error",
  });
  return (result.outputFiles[0]?.text ?? "").replaceAll("<!--", "\\x3c!--");
}

/** The page carries other people's code, so it carries their licences. */
function licences() {
  const own = JSON.parse(readFileSync(join(app, "package.json"), "utf8"));
  const texts = Object.keys(own.dependencies).map((name) => {
    const { version, license, homepage } = JSON.parse(
      readFileSync(join(modules, name, "package.json"), "utf8"),
    );
    const file = readdirSync(join(modules, name)).find((each) => each.startsWith("LICENSE"));
    const text = file ? readFileSync(join(modules, name, file), "utf8") : homepage;
    return `${name} ${version}: ${license}\n${text}`;
  });
  for (const entry of readdirSync(libraries, { recursive: true, encoding: "utf8" })) {
    if (/dist-info.*LICENSE[^/\\]*$/.test(entry)) {
      texts.push(
        `${entry.split(".dist-info")[0]}\n${readFileSync(join(libraries, entry), "utf8")}`,
      );
    }
  }
  texts.push(
    "Pyodide includes CPython, under the PSF licence: https://docs.python.org/3/license.html",
  );
  return texts.join("\n\n").replaceAll("&", "&amp;").replaceAll("<", "&lt;");
}

/** @type {Record<string, string>} */
const parts = {
  style: await bundled("style.css"),
  main: await bundled("main.tsx"),
  worker: await bundled("engine/worker.ts"),
  plotly: await bundled("plotly.ts"),
  licences: licences(),
  payload: payload(await pythonFiles()),
};
const template = readFileSync(join(app, "src/page.html"), "utf8");
writeFileSync(
  page,
  template.replace(/\/\*(\w+)\*\//g, (_, name) => parts[name] ?? ""),
);
