// Keeps the address in step with the window, and the window with Back, Forward and Reload.
//
// Each entry of the history holds its whole place, so an edit is safe as soon as it is there.
import { copy } from "./keyboard.js";
import { chooseLanguage, installLanguage } from "./language.js";
import { PREFERENCES, linkTo, placeOf } from "./link.js";
import { disk, request, told, writeFile } from "./program.js";
import { fetchBytes } from "./site.js";
import { say } from "./words.js";

// Browsers refuse a page that changes its address several times a second.
const PAUSE_MILLISECONDS = 350;

/** @typedef {import("./link.js").Place} Place */

/** @type {import("./site.js").Contents} */
let contents;
/** @type {Place} */
let shown = { options: [] };
// The first place after a visit is the program's spelling of the entry that is there already.
let arriving = true;
let timer = 0;
// They are, if they are too large for a place.
let editsAreAtRisk = false;
told.editsAreAtRisk = (are) => (editsAreAtRisk = are);

/** @type {(place: Place, name: string) => string | undefined} */
const optionOf = (place, name) => place.options.findLast((option) => option[0] === name)?.[1];

async function recordShown() {
  const place = shown;
  clearTimeout(timer);
  timer = 0;
  const link = await linkTo(place);
  if (place === shown) history.replaceState(place, "", link);
}

told.place = (/** @type {Place} */ place) => {
  const isStep = place.step !== shown.step && !arriving;
  // The entry that is being left keeps its last state, though its address may be a moment behind.
  if (isStep && timer !== 0) history.replaceState(shown, "");
  if (isStep) history.pushState(place, "");
  shown = place;
  if (isStep || arriving) recordShown();
  else timer ||= window.setTimeout(recordShown, PAUSE_MILLISECONDS);
  arriving = false;
};

/** @param {Place} place */
async function fetchFilesOf(place) {
  const namesSample = place.options.some(([, value]) => value === "sample");
  for (const name of namesSample ? contents.sample : []) {
    const path = `/share/gmpsim/${name}`;
    if (!disk.analyzePath(path).exists) writeFile(path, await fetchBytes(name));
  }
  await installLanguage(chooseLanguage(optionOf(place, "lang"), contents.languages));
}

/** @param {() => Promise<Place>} find */
async function visit(find) {
  try {
    const place = await find();
    await fetchFilesOf(place);
    request("visit", { ...place, language: chooseLanguage(optionOf(place, "lang"), contents.languages) });
  } catch (error) {
    request("problem", /** @type {Error} */ (error).message);
  }
}

function visitEntry() {
  clearTimeout(timer);
  timer = 0;
  shown = { options: [] };
  arriving = true;
  return visit(async () => history.state ?? placeOf(new URL(location.href)));
}

/** @param {typeof contents} ofSite */
export async function followHistory(ofSite) {
  contents = ofSite;
  window.addEventListener("popstate", visitEntry);
  window.addEventListener("beforeunload", (event) => {
    if (timer !== 0) history.replaceState(shown, "");
    if (editsAreAtRisk) event.preventDefault();
  });
  await visitEntry();
}

export function openSample() {
  const preferences = shown.options.filter(([name]) => PREFERENCES.includes(name));
  return visit(async () => ({ options: [["open", "sample"], ...preferences] }));
}

export async function copyLink() {
  await copy(await linkTo(shown));
  request(
    "notice",
    shown.file
      ? say("web.copied_without_file", "A link to this site is on the clipboard. It does not hold your file.")
      : say("web.copied", "A link that reopens this moment is on the clipboard."),
  );
}
