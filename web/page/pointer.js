// The mouse, the touchpad and fingers.
import { canvas } from "./elements.js";
import { density, modifiersOf, send } from "./events.js";
import { told } from "./program.js";

// How far one notch of a wheel goes, by WheelEvent.deltaMode: in pixels, lines and pages.
const NOTCH = [100, 3, 1];
// A pinch on a touchpad comes as Ctrl+wheel, in much smaller steps than a wheel's.
const PINCH_NOTCH = 25;
// The window scrolls about this far for a notch, so that what a finger drags stays under it.
const FINGER_NOTCH = 70;
// A finger that moves less than this taps.
const TAP_PIXELS = 8;
// Dear ImGui's number for each of the page's buttons. The others go back and forward.
const BUTTONS = [0, 2, 1];

/**
 * A finger taps, scrolls by moving up or down, or drags as the mouse does by moving sideways.
 * @type {{from: PointerEvent, lastY: number, does: "tap" | "scroll" | "drag"} | null}
 */
let finger = null;
let overTimeline = false;
told.overTimeline = (over) => (overTimeline = over);

/** @type {(event: MouseEvent, alone?: boolean) => void} */
function moveTo(event, alone = false) {
  const box = canvas.getBoundingClientRect();
  const [x, y] = [(event.clientX - box.left) * density(), (event.clientY - box.top) * density()];
  send({ type: "move", x, y, alone, ...modifiersOf(event) });
}

/** @param {number} button */
function press(button) {
  send({ type: "press", button, alone: true });
}

/** @param {PointerEvent} event */
function moveFinger(event) {
  if (!finger) return;
  const [across, down] = [event.clientX - finger.from.clientX, event.clientY - finger.from.clientY];
  if (finger.does === "tap" && Math.hypot(across, down) > TAP_PIXELS) {
    finger.does = Math.abs(down) > Math.abs(across) ? "scroll" : "drag";
    if (finger.does === "drag") press(0);
  }
  if (finger.does === "drag") moveTo(event);
  if (finger.does !== "scroll") return;
  send({ type: "wheel", x: 0, y: (event.clientY - finger.lastY) / FINGER_NOTCH, alone: true });
  finger.lastY = event.clientY;
}

canvas.addEventListener("pointerdown", (event) => {
  if (!event.isPrimary || !(event.button in BUTTONS)) return;
  canvas.setPointerCapture(event.pointerId);
  // The window has to see where the pointer is before it sees a press there.
  moveTo(event, true);
  if (event.pointerType === "touch") finger = { from: event, lastY: event.clientY, does: "tap" };
  else press(BUTTONS[event.button]);
});

canvas.addEventListener("pointermove", (event) => {
  if (event.pointerType !== "touch") moveTo(event);
  else if (event.isPrimary) moveFinger(event);
});

/** @param {PointerEvent} event */
function release(event) {
  if (!event.isPrimary) return;
  if (finger?.does === "tap" && event.type === "pointerup") press(0);
  finger = null;
  // The page tells only of the first button that goes down, and of the last that comes up.
  send({ type: "release", alone: true });
}
canvas.addEventListener("pointerup", release);
canvas.addEventListener("pointercancel", release);

// Where a finger has tapped, the pointer stays, so that what is there gets explained.
canvas.addEventListener("pointerleave", (event) => {
  if (event.pointerType !== "touch") send({ type: "leave" });
});
canvas.addEventListener("contextmenu", (event) => event.preventDefault());

canvas.addEventListener(
  "wheel",
  (event) => {
    const zooms = event.ctrlKey || event.metaKey;
    if (zooms && !overTimeline) return; // the browser enlarges the page
    event.preventDefault();
    const pinches = zooms && event.deltaMode === 0 && Math.abs(event.deltaY) < PINCH_NOTCH;
    const notch = pinches ? PINCH_NOTCH : NOTCH[event.deltaMode];
    // A finger on a touchpad never moves quite straight.
    const [x, y] = Math.abs(event.deltaX) > Math.abs(event.deltaY) ? [event.deltaX, 0] : [0, event.deltaY];
    send({ type: "wheel", x: -x / notch, y: -y / notch, alone: true, ...modifiersOf(event), ctrl: zooms });
  },
  { passive: false },
);
