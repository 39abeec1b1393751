// Loads the WebAssembly program, carries messages to and from it, and gives it its turns.
//
// The program runs only when it is called here: to show a frame, or to go on with its jobs. During such a call it
// tells and asks things by topic (web/platform/page.hpp).
import createRuntime from "./emscripten.js";
import { fetchWithProgress } from "./site.js";
import { usesJspi, stackImports, switchable } from "./stacks.js";

// A job's turn is short enough for input to be seen soon.
const TURN_SECONDS = 0.012;
// A frame that is due within this is left to the screen's next refresh.
const SOON_SECONDS = 0.02;

/**
 * What the program may tell, and what it may ask. Each module adds its own topics.
 * @type {Record<string, (message: any) => void>}
 */
export const told = {};
/** @type {Record<string, () => unknown>} */
export const asked = {};

/**
 * The program's files, which lie in the page's memory.
 * @type {import("./emscripten.js").FileSystem}
 */
export let disk;

/** @type {WebAssembly.Exports} */
let exported;
/** @type {Record<string, ReturnType<typeof switchable>>} */
const functions = {};
/** @type {unknown[]} */
const requests = [];
const turns = new MessageChannel();
let running = false;
let frameWanted = false;
let turnWanted = false;
let frameTimer = 0;

/** @type {(from: number, length: number) => Uint8Array} */
const bytesAt = (from, length) =>
  new Uint8Array(/** @type {WebAssembly.Memory} */ (exported.memory).buffer, from >>> 0, length);
/** @type {(from: number, length: number) => string} */
const textAt = (from, length) => new TextDecoder().decode(bytesAt(from, length));

function pageImports() {
  let answer = new Uint8Array();
  return {
    /** @type {(topic: number, topicBytes: number, json: number, jsonBytes: number) => void} */
    tell: (topic, topicBytes, json, jsonBytes) => told[textAt(topic, topicBytes)](JSON.parse(textAt(json, jsonBytes))),
    /** @type {(topic: number, topicBytes: number) => number} */
    ask(topic, topicBytes) {
      // Half of a surrogate pair has no UTF-8, and the program would refuse its escape.
      /** @type {(key: string, value: unknown) => unknown} */
      const mended = (_, value) => (typeof value === "string" ? value.replace(/\p{Surrogate}/gu, "\ufffd") : value);
      answer = new TextEncoder().encode(JSON.stringify(asked[textAt(topic, topicBytes)]() ?? null, mended));
      return answer.length;
    },
    takeAnswer: (/** @type {number} */ into) => bytesAt(into, answer.length).set(answer),
  };
}

/** @param {Record<string, number>} sizes Of the site's files. */
export async function loadProgram(sizes) {
  const file = usesJspi ? "gmpsim-jspi.wasm" : "gmpsim-asyncify.wasm";
  const body = await fetchWithProgress(file, sizes[file]);
  // Not every host knows this type, without which nothing is compiled until all has arrived.
  const module = await WebAssembly.compileStreaming(
    new Response(body, { headers: { "Content-Type": "application/wasm" } }),
  );
  /** @type {{FS: typeof disk}} */
  const runtime = await new Promise((resolve, reject) => {
    createRuntime({
      instantiateWasm(imports, receive) {
        const all = { ...imports, page: pageImports(), ...stackImports(() => call("beginStack")) };
        WebAssembly.instantiate(module, all).then((instance) => {
          exported = instance.exports;
          receive(instance, module);
        }, reject);
      },
    }).then(resolve, reject);
  });
  disk = runtime.FS;
}

/**
 * No event can come between the start of a call and its end, since all that it waits for is its own stacks.
 * @param {string} name
 * @param {...number} values
 */
export async function call(name, ...values) {
  functions[name] ??= switchable(/** @type {Function} */ (exported[name]));
  try {
    return await functions[name](...values);
  } catch (error) {
    stopProgram();
    told.crash(error);
    throw error;
  }
}

/** @type {(path: string, content: string | Uint8Array) => void} */
export function writeFile(path, content) {
  disk.mkdirTree(path.slice(0, path.lastIndexOf("/")));
  disk.writeFile(path, content, { canOwn: true });
}

/** @type {(type: string, value: unknown) => void} Has the program do something before its next frame. */
export function request(type, value) {
  requests.push({ type, value });
  wantFrame();
}
asked.request = () => requests.shift();

export function startProgram() {
  running = true;
  wantFrame();
}

export function stopProgram() {
  running = false;
}

export function wantFrame() {
  if (frameWanted || !running) return;
  frameWanted = true;
  requestAnimationFrame(showFrame);
}

async function showFrame() {
  frameWanted = false;
  clearTimeout(frameTimer);
  if (!running) return;
  const seconds = await call("showFrame");
  if (seconds < SOON_SECONDS) wantFrame();
  else if (Number.isFinite(seconds)) frameTimer = window.setTimeout(wantFrame, seconds * 1000);
  if (Number.isFinite(seconds)) wantTurn();
}

// A message is the soonest way to be called again, and it also comes while the page is hidden.
function wantTurn() {
  if (!turnWanted) turns.port2.postMessage(null);
  turnWanted = true;
}

turns.port1.onmessage = async () => {
  turnWanted = false;
  if (running && (await call("runJobs", TURN_SECONDS))) wantTurn();
};
told.jobEnded = wantFrame;
