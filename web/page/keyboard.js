// Keys, typed text and the clipboard.
//
// The canvas has the focus, except while one of the window's fields is being typed in. Then a text area at the
// caret has it, since only that can have an input method or bring up a tablet's keyboard.
import { canvas, typing } from "./elements.js";
import { density, isMac, modifiersOf, send } from "./events.js";
import { asked, told } from "./program.js";

// The only shortcuts that the window takes, as each does for the open file what it does in any editor.
const SHORTCUTS = ["Ctrl+O", "Ctrl+S", "Ctrl+C", "Ctrl+Z", "Ctrl+Home"];
// And those that a text field takes.
const EDITING =
  /^(Alt\+|Ctrl\+)(Shift\+)?(Left|Right|Up|Down|Home|End|Backspace|Delete|Return)$|^Ctrl\+([AXY]|Shift\+Z)$/;

/** @type {Record<string, string>} */
const KEY_NAMES = { " ": "Space", Enter: "Return", Escape: "Esc" };

let fieldHasKeys = false;

/**
 * As the window's command table spells it.
 * @param {KeyboardEvent} event
 */
function nameOf(event) {
  // A keyboard for another script still has its commands where the Latin letters are.
  if (/^[^\p{ASCII}]$/u.test(event.key) && event.code.startsWith("Key")) return event.code.slice(3);
  return KEY_NAMES[event.key] ?? (event.key.length === 1 ? event.key.toUpperCase() : event.key.replace("Arrow", ""));
}

/** @param {KeyboardEvent} event */
function chordOf(event) {
  const name = nameOf(event);
  // For a sign, Shift and AltGr are only how this keyboard makes it.
  const isSign = /^[^A-Z]$/u.test(name);
  if (isSign && event.getModifierState("AltGraph")) return name;
  const shortcut = event.ctrlKey || event.metaKey;
  return `${event.altKey ? "Alt+" : ""}${shortcut ? "Ctrl+" : ""}${event.shiftKey && !isSign ? "Shift+" : ""}${name}`;
}

/** @param {string} chord */
function belongsToWindow(chord) {
  // Off a Mac, Alt with an arrow or Home goes to another page.
  if (fieldHasKeys && EDITING.test(chord)) return isMac || !chord.startsWith("Alt+");
  if (/^(Shift\+)?Tab$/.test(chord)) return fieldHasKeys;
  return SHORTCUTS.includes(chord) || !/^(Alt\+|Ctrl\+)|F\d+$|^Shift\+Insert$/.test(chord);
}

/** @param {KeyboardEvent} event */
function pressKey(event) {
  if (event.isComposing || ["Process", "Dead", "Unidentified"].includes(event.key)) return;
  const chord = chordOf(event);
  const isModifier = ["Control", "Shift", "Alt", "Meta"].includes(event.key);
  if (isModifier || !belongsToWindow(chord)) return send({ type: "modifiers", ...modifiersOf(event) });
  const types = event.key.length === 1 && !chord.includes("Ctrl+");
  // The text area makes the text itself. The canvas gets what is typed just before a field has the keys.
  if (types && event.target === typing) return send({ type: "modifiers", ...modifiersOf(event) });
  event.preventDefault();
  if (types) send({ type: "text", text: event.key, repeat: false });
  send({ type: "key", chord, name: nameOf(event), repeat: event.repeat, alone: true, ...modifiersOf(event) });
}

function takeTypedText() {
  typing.classList.remove("composing");
  if (typing.value) send({ type: "text", text: typing.value, ctrl: false, alt: false, meta: false, alone: true });
  typing.value = "";
}

for (const element of /** @type {HTMLElement[]} */ ([canvas, typing])) {
  element.addEventListener("keydown", pressKey);
  element.addEventListener("keyup", (event) => send({ type: "modifiers", ...modifiersOf(event) }));
}
window.addEventListener("blur", () => send({ type: "modifiers", ctrl: false, shift: false, alt: false, meta: false }));

typing.addEventListener("compositionstart", () => typing.classList.add("composing"));
typing.addEventListener("compositionend", takeTypedText);
typing.addEventListener("input", (event) => {
  if (!(/** @type {InputEvent} */ (event).isComposing)) takeTypedText();
});
typing.addEventListener("paste", (event) => {
  event.preventDefault();
  const text = event.clipboardData?.getData("text/plain").replaceAll("\r", "") ?? "";
  send({ type: "paste", text, alone: true, ctrl: !isMac, meta: isMac, shift: false, alt: false });
});

// A click would take the focus from the text area.
canvas.addEventListener("mousedown", (event) => {
  if (!fieldHasKeys) return;
  event.preventDefault();
  typing.focus({ preventScroll: true });
});

told.caret = (/** @type {{x: number, y: number} | null} */ caret) => {
  const had = fieldHasKeys;
  fieldHasKeys = caret !== null;
  if (caret) Object.assign(typing.style, { left: `${caret.x / density()}px`, top: `${caret.y / density()}px` });
  if (fieldHasKeys !== had) (fieldHasKeys ? typing : canvas).focus({ preventScroll: true });
};

/** @param {string} text */
export async function copy(text) {
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    // A page that is served without HTTPS has only the older way.
    /** @param {ClipboardEvent} event */
    const fill = (event) => {
      event.clipboardData?.setData("text/plain", text);
      event.preventDefault();
    };
    document.addEventListener("copy", fill);
    document.execCommand("copy");
    document.removeEventListener("copy", fill);
  }
}
told.copy = copy;

asked.keyLabels = () => Object.fromEntries(SHORTCUTS.map((key) => [key, isMac ? key.replace("Ctrl", "Cmd") : key]));
