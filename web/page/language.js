// Chooses the language, fetches its catalogue when it is first needed, and words the page in it.
import * as page from "./elements.js";
import { installFonts } from "./fonts.js";
import { asked, request, told, writeFile } from "./program.js";
import { fetchFile } from "./site.js";
import { say, useCatalogue } from "./words.js";

const LOCALES = "/share/gmpsim/locales";

/** @type {Map<string, import("./site.js").Texts>} The files of each catalogue. */
const catalogues = new Map([["en", {}]]);
const installed = new Set(["en"]);

/**
 * The one that is asked for, or else the first of the user's that the site has.
 * @param {string | undefined} named
 * @param {string[]} languages
 */
export function chooseLanguage(named, languages) {
  const preferred = [named ?? "", ...navigator.languages].map((tag) => tag.split("-")[0]);
  return preferred.find((language) => languages.includes(language)) ?? "en";
}

/** @param {string} language */
export async function fetchCatalogue(language) {
  if (!catalogues.has(language)) catalogues.set(language, await (await fetchFile(`locales/${language}.json`)).json());
}

/** @param {string} language */
export async function installLanguage(language) {
  if (installed.has(language)) return;
  await Promise.all([fetchCatalogue(language), installFonts(language)]);
  for (const [path, text] of Object.entries(catalogues.get(language) ?? {}))
    writeFile(`${LOCALES}/${language}/${path}`, text);
  installed.add(language);
}

/** @param {string} language Its catalogue has been fetched. */
export function wordPage(language) {
  useCatalogue(JSON.parse(catalogues.get(language)?.["web.json"] ?? "{}"));
  document.documentElement.lang = language;
  page.openButton.textContent = say("web.open", "Open a file…");
  page.sampleButton.textContent = say("web.sample", "Sample Go trace");
  page.linkButton.textContent = say("web.copy_link", "Copy link");
  page.privacy.textContent = say(
    "web.privacy",
    "Your files never leave this machine, and this page contacts no other site.",
  );
  page.licenses.textContent = say("web.licenses", "Licenses");
  page.loading.ariaLabel = say("web.loading", "Loading");
  page.typing.ariaLabel = say("web.typing", "Text field");
  page.canvas.ariaLabel = say("web.window", "The gmpsim window. In a lesson, the Right key goes to the next stop.");
}

told.language = wordPage;
asked.catalogues = () => [...installed];
told.wantsCatalogue = (language) =>
  installLanguage(language).then(
    () => request("language", language),
    (error) => request("problem", error.message),
  );
