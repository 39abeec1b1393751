// Puts the static site together, round the program that the build has linked.
//   usage: node web/make-site.js OBJECTS SOURCES SITE
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("..", import.meta.url));
const [objects, sources, site] = process.argv.slice(2);

const PROGRAMS = ["gmpsim-jspi.wasm", "gmpsim-asyncify.wasm"];
// By their names in the site. That of the trace is also in web/platform/place.cpp.
const SAMPLE = { "sample.trace.zst": "tests/services/recorded/tls.trace.zst", "main.go": "tests/services/tls/main.go" };

// Debian's fonts. They are those that the desktop finds, so that a text is as wide in both.
const FONTS = "/usr/share/fonts";
const INTER = `${FONTS}/opentype/inter/Inter-Regular.otf`;
const INTER_BOLD = `${FONTS}/opentype/inter/Inter-SemiBold.otf`;
const MONO = `${FONTS}/truetype/dejavu/DejaVuSansMono.ttf`;
const SYMBOLS = `${FONTS}/truetype/dejavu/DejaVuSans.ttf`;
const CHINESE = `${FONTS}/truetype/wqy/wqy-microhei.ttc`;
const ALL_STYLES = ["regular", "bold", "mono"];

// The Debian packages that the site holds a part of.
const INSTALLED = [
  "fonts-inter",
  "fonts-dejavu-core",
  "fonts-wqy-microhei",
  "libfmt-dev",
  "libprotozero-dev",
  "libstb-dev",
  "libxxhash-dev",
  "nlohmann-json3-dev",
];

/**
 * @param {string} folder Under the root.
 * @param {RegExp} names
 * @returns {Record<string, string>} The text of each such file, by its path in the folder.
 */
function textsIn(folder, names) {
  /** @type {(below: string) => string[]} */
  const filesIn = (below) =>
    fs.readdirSync(path.join(root, folder, below), { withFileTypes: true }).flatMap((entry) => {
      const name = path.join(below, entry.name);
      if (entry.isDirectory()) return filesIn(name);
      return names.test(name) ? [name] : [];
    });
  return Object.fromEntries(
    filesIn("")
      .sort()
      .map((name) => [name, fs.readFileSync(path.join(root, folder, name), "utf8")]),
  );
}

/** @param {...Record<string, string>} folders */
function charactersIn(...folders) {
  const characters = new Set(folders.flatMap(Object.values).join(""));
  return [...characters].map((character) => /** @type {number} */ (character.codePointAt(0)).toString(16));
}

/**
 * Cuts a font down to those characters, and to what Dear ImGui reads of them.
 * @param {string} name
 * @param {string} source
 * @param {string[]} codes In hexadecimal: single ones, and ranges.
 * @param {string[]} styles
 * @param {string} needed As in web/page/site.js.
 */
function face(name, source, codes, styles, needed) {
  const file = `fonts/${name}${source.endsWith(".otf") ? ".otf" : ".ttf"}`;
  const output = path.join(site, file);
  const trimming = ["--no-hinting", "--drop-tables+=GSUB,GPOS,GDEF,vhea,vmtx"];
  execFileSync("hb-subset", [source, `--unicodes=${codes}`, ...trimming, `--output-file=${output}`]);
  const charset = execFileSync("fc-query", ["--format=%{charset}", output], { encoding: "utf8" });
  const ranges = charset.split(" ").map((range) => {
    const [first, last = first] = range.split("-");
    return [parseInt(first, 16), parseInt(last, 16)];
  });
  return { file, styles, ranges, needed };
}

/**
 * Best first. What the English window can say is fetched at once, what a translation adds comes with it, and
 * the rest only for a name of the user's own.
 * @param {string[]} english
 * @param {Record<string, Record<string, string>>} catalogues
 */
function makeFaces(english, catalogues) {
  const first = ["20-7e", "a0-ff", ...english];
  const translated = Object.entries(catalogues).map(([language, texts]) => ({ language, codes: charactersIn(texts) }));
  const signs = translated.flatMap(({ codes }) => codes);
  const any = ["100-ffff"];
  return [
    face("regular", INTER, [...first, ...signs], ["regular"], "always"),
    face("bold", INTER_BOLD, [...first, ...signs], ["bold"], "always"),
    face("mono", MONO, first, ["mono"], "always"),
    face("symbols", SYMBOLS, english, ALL_STYLES, "always"),
    face("language-names", CHINESE, english, ALL_STYLES, "always"),
    ...translated.map(({ language, codes }) => face(language, CHINESE, codes, ALL_STYLES, language)),
    face("other-chinese", CHINESE, ["2e80-9fff", "ff00-ffef"], ALL_STYLES, ""),
    face("other-scripts", SYMBOLS, any, ALL_STYLES, ""),
    face("korean", CHINESE, ["ac00-d7af"], ALL_STYLES, ""),
  ];
}

function licenses() {
  const files = [
    ["gmpsim", path.join(root, "LICENSE")],
    ["Emscripten", path.join(objects, "emscripten-license.txt")],
    ...fs.readdirSync(sources).map((name) => [name, path.join(sources, name, "debian/copyright")]),
    ...INSTALLED.map((name) => [name, `/usr/share/doc/${name}/copyright`]),
    ["The Apache License, which some of those refer to", "/usr/share/common-licenses/Apache-2.0"],
  ];
  return "\ufeff" + files.map(([name, file]) => `======== ${name}\n\n${fs.readFileSync(file, "utf8")}\n`).join("\n");
}

/** @type {(file: string, value: unknown) => void} */
const writeJson = (file, value) => fs.writeFileSync(path.join(site, file), JSON.stringify(value));
/** @type {(from: string, file?: string) => void} */
const copy = (from, file = path.basename(from)) => fs.copyFileSync(from, path.join(site, file));

// A server may be running in the folder, so that itself stays.
fs.mkdirSync(site, { recursive: true });
for (const name of fs.readdirSync(site)) fs.rmSync(path.join(site, name), { recursive: true });
for (const folder of ["fonts", "locales"]) fs.mkdirSync(path.join(site, folder));

for (const name of Object.keys(textsIn("web/page", /\.(html|css|js)$/))) copy(path.join(root, "web/page", name));
for (const name of PROGRAMS) copy(path.join(objects, name));
copy(path.join(objects, "gmpsim.mjs"), "emscripten.js");
copy(path.join(root, "packaging/gmpsim.svg"));
for (const [name, from] of Object.entries(SAMPLE)) copy(path.join(root, from), name);
fs.writeFileSync(path.join(site, "licenses.txt"), licenses());

const scenarios = textsIn("scenarios", /\.json$/);
const languages = fs
  .readdirSync(path.join(root, "locales"), { withFileTypes: true })
  .filter((entry) => entry.isDirectory());
const catalogues = Object.fromEntries(languages.map(({ name }) => [name, textsIn(`locales/${name}`, /\.json$/)]));
for (const [language, texts] of Object.entries(catalogues)) writeJson(`locales/${language}.json`, texts);
writeJson("contents.json", {
  sizes: Object.fromEntries(PROGRAMS.map((name) => [name, fs.statSync(path.join(site, name)).size])),
  faces: makeFaces(charactersIn(scenarios, textsIn("ui", /pp$/), textsIn("report", /pp$/)), catalogues),
  languages: ["en", ...Object.keys(catalogues)],
  sample: Object.keys(SAMPLE),
  scenarios,
});
