// Starts the page: checks the browser, fetches what the first screen needs, and hands over to the program.
import * as page from "./elements.js";
import { acceptFiles, layOutFiles } from "./files.js";
import { fetchFonts, installFonts, useFaces } from "./fonts.js";
import { copyLink, followHistory, openSample } from "./history.js";
import { chooseLanguage, fetchCatalogue, wordPage } from "./language.js";
import "./pointer.js";
import { asked, call, loadProgram, request, startProgram, stopProgram, told, wantFrame } from "./program.js";
import { Problem, fetchFile } from "./site.js";
import { say } from "./words.js";

/** @param {unknown} error */
function explain(error) {
  if (error instanceof Problem) return error.message;
  const detail = error instanceof Error ? error.message : String(error);
  if (/memory|alloc/i.test(detail)) {
    return say(
      "web.no_memory",
      "The browser has no memory left for gmpsim. Close some other tabs, and reload this page.",
    );
  }
  if (error instanceof WebAssembly.CompileError) {
    return say(
      "web.old_browser",
      "This browser cannot run gmpsim. It needs a recent Chrome, Edge, Firefox or Safari, with WebAssembly turned on.",
    );
  }
  return say(
    "web.crashed",
    "gmpsim has stopped because of a fault of its own. Reload the page to go on; your edits are kept.\n{}",
    detail,
  );
}

/** @param {unknown} error */
function fail(error) {
  stopProgram();
  page.message.textContent ||= explain(error);
  page.loading.hidden = true;
  page.cover.hidden = false;
}

function checkBrowser() {
  if (typeof WebAssembly === "undefined") {
    throw new Problem(say("web.no_webassembly", "gmpsim needs WebAssembly, which this browser has turned off."));
  }
  // These settings hold, since a canvas has only one context. Dear ImGui smooths its own edges.
  if (page.canvas.getContext("webgl", { alpha: false, depth: false, antialias: false })) return;
  throw new Problem(
    say(
      "web.no_webgl",
      "gmpsim needs WebGL, which this browser lacks or has turned off. Turn on graphics acceleration in its settings, or try another browser.",
    ),
  );
}

/** @type {(button: HTMLButtonElement, act: () => unknown) => void} */
function onPress(button, act) {
  button.disabled = false;
  button.addEventListener("click", () => {
    page.canvas.focus();
    act();
  });
}

told.crash = fail;
told.title = (title) => (document.title = title);
told.caption = (text) => (page.caption.textContent = text);
told.theme = (theme) => (document.documentElement.dataset.theme = theme);
told.fullScreen = (on) => {
  if (on) document.documentElement.requestFullscreen?.();
  else if (document.fullscreenElement) document.exitFullscreen();
};
document.addEventListener("fullscreenchange", () => request("fullScreen", document.fullscreenElement !== null));
told.shown = () => {
  page.cover.hidden = true;
  performance.mark("shown");
};

page.canvas.addEventListener("webglcontextlost", () =>
  fail(
    new Problem(
      say(
        "web.webgl_lost",
        "The browser has taken WebGL away from this page. Reload it to go on; your edits are kept.",
      ),
    ),
  ),
);

/** @type {(name: string, value?: string) => Promise<string>} */
async function query(name, value) {
  let answer = "";
  asked.argument = () => value;
  told.answer = (text) => (answer = text);
  await call(name);
  return answer;
}

// For scripts, as `gmpsim-ui --status` and `gmpsim run --json` are on the desktop.
export const gmpsim = {
  async status() {
    await call("keepTargets");
    wantFrame();
    await new Promise(requestAnimationFrame);
    return query("tellStatus");
  },
  run: async (/** @type {string} */ scenario) => JSON.parse(await query("runScenario", scenario)),
};

async function start() {
  wordPage("en");
  /** @type {import("./site.js").Contents} */
  const contents = await (await fetchFile("contents.json")).json();
  const language = chooseLanguage(new URLSearchParams(location.search).get("lang") ?? undefined, contents.languages);
  useFaces(contents.faces);
  await fetchCatalogue(language);
  wordPage(language);
  checkBrowser();
  await Promise.all([loadProgram(contents.sizes), fetchFonts("always"), fetchFonts(language)]);
  layOutFiles(contents.scenarios);
  await installFonts("always");
  await followHistory(contents);
  acceptFiles();
  onPress(page.openButton, () => page.picker.click());
  onPress(page.sampleButton, openSample);
  onPress(page.linkButton, copyLink);
  page.canvas.focus();
  startProgram();
  Object.assign(window, { gmpsim });
}

start().catch(fail);
