// Bundles CodeMirror into static/vendor/, with the version and the licence of each package in the bundle.
import { readFileSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

const FOLDER = "../../static/vendor/codemirror-6";

const { metafile } = await build({
  entryPoints: ["entry.js"],
  outfile: `${FOLDER}/codemirror.min.js`,
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2022",
  metafile: true,
});

const [{ inputs }] = Object.values(metafile.outputs);
const used = Object.keys(inputs).filter((path) => inputs[path].bytesInOutput);
const folders = new Set(used.flatMap((path) => path.match(/^node_modules\/(?:@[^/]+\/)?[^/]+/) ?? []));
const notices = [...folders].sort().map((folder) => {
  const { name, version } = JSON.parse(readFileSync(`${folder}/package.json`, "utf8"));
  return `${name} ${version}\n\n${readFileSync(`${folder}/LICENSE`, "utf8").trim()}\n`;
});
writeFileSync(`${FOLDER}/LICENSE`, notices.join("\n---\n\n"));
