// Builds the front end into the Python package. With --check, it writes nothing and fails if that is out of date.

import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { build } from "esbuild";

const PACKAGE = "../src/codeken";
const COMMON = {
  bundle: true,
  minify: true,
  write: false,
  metafile: true,
  outdir: "out",
  target: ["chrome123", "firefox120", "safari17.5"],
  legalComments: "none",
  // A chunk's name depends on the paths of its sources.
  preserveSymlinks: true,
  logLevel: "warning",
};

async function screens() {
  const result = await build({
    ...COMMON,
    entryPoints: ["src/main.tsx"],
    format: "esm",
    splitting: true,
    chunkNames: "[name]-[hash]",
  });
  // The styles of every screen are in main.css too.
  const files = filesOf(result).filter(([name]) => !name.endsWith(".css") || name === "main.css");
  const copied = ["index.html", "icon.svg"].map((name) => [name, readFileSync(`src/${name}`, "utf8")]);
  return new Map([...files, ...copied, ["NOTICES.txt", noticesOf(result)]]);
}

/** The script and the styles that `ken graph` puts into its HTML file. */
async function viewer() {
  const result = await build({ ...COMMON, entryPoints: { viewer: "src/drawing/standalone/main.tsx" } });
  return new Map([...filesOf(result), ["NOTICES.txt", noticesOf(result)]]);
}

function filesOf(result) {
  return result.outputFiles.map((file) => [basename(file.path), file.text]);
}

/** The licence of each library that has code in the build. */
function noticesOf({ metafile }) {
  const inputs = Object.values(metafile.outputs).flatMap((output) => Object.keys(output.inputs));
  const folders = inputs.map((path) => path.match(/^.*node_modules\/(?:@[^/]+\/)?[^/]+/)?.[0]);
  const notices = [...new Set(folders.filter(Boolean))].sort().map((folder) => {
    const { name, version, license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
    const file = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
    const text = file ? readFileSync(join(folder, file), "utf8") : `Licensed under ${license}.`;
    return `${name} ${version}\n\n${text.replaceAll("\r", "").trim()}\n`;
  });
  return notices.join(`\n${"-".repeat(80)}\n\n`);
}

function differences(folder, files) {
  const present = existsSync(folder) ? readdirSync(folder) : [];
  const isSame = (name) =>
    present.includes(name) && readFileSync(join(folder, name), "utf8") === files.get(name);
  return [...new Set([...present, ...files.keys()])].filter((name) => !isSame(name));
}

function replace(folder, files) {
  mkdirSync(folder, { recursive: true });
  for (const name of differences(folder, files)) {
    if (files.has(name)) writeFileSync(join(folder, name), files.get(name));
    else rmSync(join(folder, name));
  }
}

const builds = { "surfaces/web/static": await screens(), "diagrams/formats/viewer": await viewer() };
for (const [place, files] of Object.entries(builds)) {
  const folder = join(PACKAGE, place);
  if (!process.argv.includes("--check")) {
    replace(folder, files);
  } else if (differences(folder, files).length) {
    console.error(`${place} is out of date (${differences(folder, files).join(", ")}); run: make web`);
    process.exitCode = 1;
  }
}
