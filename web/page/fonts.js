// Gives each character to the first of the site's fonts that has it, and fetches a font when it is first needed.
import { send } from "./events.js";
import { asked, request, told, writeFile } from "./program.js";
import { fetchBytes } from "./site.js";

/** @type {import("./site.js").Face[]} */
let faces = [];
/** @type {Map<string, Promise<Uint8Array>>} */
const fetches = new Map();
/** @type {Set<string>} */
const installed = new Set();
/** @type {{style: string, codes: number[]}} */
let wanted;

/** @param {string} file */
function fetchOnce(file) {
  const bytes = fetches.get(file) ?? fetchBytes(file);
  fetches.set(file, bytes);
  return bytes;
}

/** @param {typeof faces} all Best first. */
export function useFaces(all) {
  faces = all;
}

/** @param {string} needed "always", or a language. */
export function fetchFonts(needed) {
  return Promise.all(faces.filter((face) => face.needed === needed).map((face) => fetchOnce(face.file)));
}

/** @param {string} file */
async function install(file) {
  writeFile(`/${file}`, await fetchOnce(file));
  installed.add(file);
  send({ type: "fonts" });
}

/** @param {string} needed */
export async function installFonts(needed) {
  await Promise.all(faces.filter((face) => face.needed === needed).map((face) => install(face.file)));
}

told.characters = (characters) => (wanted = characters);
asked.faces = () => {
  const left = new Set(wanted.codes);
  const shares = [];
  for (const { file, ranges } of faces.filter((face) => face.styles.includes(wanted.style))) {
    const codes = [...left].filter((code) => ranges.some(([first, last]) => first <= code && code <= last));
    if (codes.length === 0) continue;
    for (const code of codes) left.delete(code);
    if (installed.has(file)) shares.push({ path: `/${file}`, codes });
    else if (!fetches.has(file)) install(file).catch((error) => request("problem", error.message));
  }
  return shares;
};
