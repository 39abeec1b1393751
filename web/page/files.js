// The user's files. They are copied into the page's memory, and what the window saves there becomes a download.
import { picker } from "./elements.js";
import { send } from "./events.js";
import { disk, request, told, writeFile } from "./program.js";
import { say } from "./words.js";

export const FILES = "/files";
const DOWNLOADS = "/downloads";
// A Go trace takes up to ten times its size once it is open, and a page can have 4 GiB.
const MOST_MEGABYTES = 400;
// The browser may still be asking where to put a download.
const DOWNLOAD_MILLISECONDS = 60_000;

/** @param {import("./site.js").Texts} scenarios */
export function layOutFiles(scenarios) {
  // The program finds its scenarios and catalogues as an installed one does.
  disk.symlink("/bin/gmpsim-ui", "/proc/self/exe");
  for (const [path, text] of Object.entries(scenarios)) writeFile(`/share/gmpsim/scenarios/${path}`, text);
  disk.mkdirTree(FILES);
  disk.mkdirTree(DOWNLOADS);
  disk.chdir(DOWNLOADS);
}

/** @param {string} folder */
function namesIn(folder) {
  return disk.readdir(folder).filter((name) => name !== "." && name !== "..");
}

/** @param {File} file */
function refuseAsTooLarge(file) {
  request(
    "problem",
    say(
      "web.too_large",
      "{0} has {1} MB, which is more than this browser can hold; the most is {2} MB. The desktop program opens it: on Linux, run `./dev ui {0}` in gmpsim's source folder.",
      file.name,
      Math.ceil(file.size / 1e6),
      MOST_MEGABYTES,
    ),
  );
}

/** @param {File} file */
async function copyIn(file) {
  if (file.size > MOST_MEGABYTES * 1e6) return refuseAsTooLarge(file);
  try {
    writeFile(`${FILES}/${file.name}`, new Uint8Array(await file.arrayBuffer()));
    return `${FILES}/${file.name}`;
  } catch (error) {
    const cause = error instanceof Error ? error.message : "";
    return request("problem", say("web.cannot_read", "{} cannot be read: {}", file.name, cause));
  }
}

/** @param {File[]} files One to open, and any that it needs beside it, such as the .go files of a trace. */
async function openFiles(files) {
  const main = files.find((file) => !file.name.endsWith(".go"));
  if (main) for (const name of namesIn(FILES)) if (!name.endsWith(".go")) disk.unlink(`${FILES}/${name}`);
  for (const file of files) if (file !== main) await copyIn(file);
  const path = main && (await copyIn(main));
  if (path) send({ type: "file", path, alone: true });
  else request("sources", null);
}

export function acceptFiles() {
  picker.addEventListener("change", () => {
    openFiles([...(picker.files ?? [])]);
    picker.value = "";
  });
  window.addEventListener("dragover", (event) => event.preventDefault());
  window.addEventListener("drop", (event) => {
    event.preventDefault();
    openFiles([...(event.dataTransfer?.files ?? [])]);
  });
}

told.chooseFile = () => picker.click();

told.mayHaveSaved = () => {
  for (const name of namesIn(DOWNLOADS).filter((each) => !each.endsWith(".partial"))) {
    const link = document.createElement("a");
    link.download = name;
    link.href = URL.createObjectURL(
      new Blob([disk.readFile(`${DOWNLOADS}/${name}`)], { type: "application/octet-stream" }),
    );
    link.click();
    disk.unlink(`${DOWNLOADS}/${name}`);
    setTimeout(() => URL.revokeObjectURL(link.href), DOWNLOAD_MILLISECONDS);
  }
};
