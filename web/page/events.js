// The queue of input that web/platform/window.cpp takes in, and the size of the canvas.
import { canvas } from "./elements.js";
import { asked, told, wantFrame } from "./program.js";

// Larger canvases are refused on tablets.
const MOST_PIXELS = 4096 * 4096;

/**
 * An event that is `alone` ends what one frame takes in.
 * @typedef {{type: string, alone?: boolean} & Record<string, unknown>} WindowEvent
 * @type {WindowEvent[]}
 */
const queue = [];

export const isMac = /Mac|iPhone|iPad/.test(navigator.platform);

/** @param {WindowEvent} event */
export function send(event) {
  const last = queue.at(-1);
  // Or they would queue up faster than frames take them.
  if (event.type === "wheel" && last?.type === "wheel" && last.ctrl === event.ctrl) {
    last.x = Number(last.x) + Number(event.x);
    last.y = Number(last.y) + Number(event.y);
  } else if (!event.repeat || queue.length === 0) {
    queue.push(event);
  }
  wantFrame();
}

/** @param {MouseEvent | KeyboardEvent} event */
export function modifiersOf(event) {
  return { ctrl: event.ctrlKey, shift: event.shiftKey, alt: event.altKey, meta: event.metaKey };
}

/** The canvas's pixels for each of the page's. */
export function density() {
  return Math.min(devicePixelRatio, Math.sqrt(MOST_PIXELS / (canvas.clientWidth * canvas.clientHeight)));
}

asked.isMac = () => isMac;
asked.event = () => {
  if (queue.length > 1) wantFrame();
  return queue.shift();
};
// A change of size clears the canvas, so it is made just before a frame.
asked.size = () => {
  const box = canvas.getBoundingClientRect();
  const [width, height] = [box.width, box.height].map((side) => Math.max(Math.round(side * density()), 1));
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  return { width, height, density: density() };
};
told.cursor = (name) => (canvas.style.cursor = name);

// A move to another screen can change the density and leave the size.
function watchDensity() {
  send({ type: "size" });
  matchMedia(`(resolution: ${devicePixelRatio}dppx)`).addEventListener("change", watchDensity, { once: true });
}
watchDensity();
new ResizeObserver(() => send({ type: "size" })).observe(canvas);
