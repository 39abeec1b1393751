// Keeps the address in step with the window, and the window with Back, Forward and Reload.
//
// Each entry of the history holds its whole place. That may be a moment behind when the page is reloaded, so the
// last place also goes through the tab's storage.
import { copy } from "./keyboard.js";
import { chooseLanguage, installLanguage } from "./language.js";
import { PREFERENCES, linkTo, placeOf } from "./link.js";
import { disk, request, told, writeFile } from "./program.js";
import { fetchBytes } from "./site.js";
import { say } from "./words.js";

// Browsers refuse a page that changes its address several times a second.
const PAUSE_MILLISECONDS = 350;
const LAST_PLACE = "gmpsim.lastPlace";

/** @typedef {import("./link.js").Place} Place */

/** @type {import("./site.js").Contents} */
let contents;
/** @type {Place} */
let shown = { options: [] };
// The first place after a visit is the program's spelling of the entry that is there already.
let arriving = true;
let timer = 0;
// Unsaved edits that are too large for a place would be lost with the page.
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
  if (isStep) {
    history.replaceState(shown, "");
    history.pushState(place, "");
  }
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

function storeLastPlace() {
  try {
    if (!arriving) sessionStorage.setItem(LAST_PLACE, JSON.stringify(shown));
  } catch {
    // The user has turned storage off, which leaves the history.
  }
}

/** @returns {Place | null} Null unless the page has been reloaded. */
function takeLastPlace() {
  try {
    const stored = sessionStorage.getItem(LAST_PLACE);
    sessionStorage.removeItem(LAST_PLACE);
    const [navigation] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
    return stored !== null && navigation.type === "reload" ? JSON.parse(stored) : null;
  } catch {
    return null;
  }
}

/** @param {Place | null} place What the entry holds, if anything. */
function visitEntry(place) {
  clearTimeout(timer);
  timer = 0;
  shown = { options: [] };
  arriving = true;
  return visit(async () => place ?? placeOf(new URL(location.href)));
}

/** @param {typeof contents} ofSite */
export async function followHistory(ofSite) {
  contents = ofSite;
  window.addEventListener("popstate", () => visitEntry(history.state));
  window.addEventListener("pagehide", storeLastPlace);
  window.addEventListener("beforeunload", (event) => {
    if (!arriving) history.replaceState(shown, "");
    if (editsAreAtRisk) event.preventDefault();
  });
  await visitEntry(takeLastPlace() ?? history.state);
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
