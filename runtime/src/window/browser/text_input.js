// Typing. A canvas gets no input method and no phone keyboard, so while a text field has the game's
// focus, an invisible <input> has the page's.

// A phone's Backspace is only reported if there is something to delete.
const PADDING = "  ";

let canvas, input;
let isWanted = false;
let composed = "";

// `send` gets "typed" or "composing" with a text, or "backspace".
export function create(ofCanvas, send) {
  canvas = ofCanvas;
  input = Object.assign(document.createElement("input"), { tabIndex: -1, autocomplete: "off", spellcheck: false });
  input.setAttribute("autocapitalize", "off");
  // Below 16 pixels, an iPhone would zoom in on it.
  input.style.cssText = "position:fixed;width:1px;padding:0;border:0;opacity:0;pointer-events:none;font-size:16px";
  canvas.after(input);

  for (const type of ["keydown", "keyup"]) {
    input.addEventListener(type, (event) => {
      if (type === "keydown" && (event.isComposing || event.keyCode === 229)) return;
      // Some phones name a key but give no code.
      const code = event.code || event.key;
      const { key, repeat, ctrlKey, shiftKey, altKey, metaKey } = event;
      canvas.dispatchEvent(new KeyboardEvent(type, { code, key, repeat, ctrlKey, shiftKey, altKey, metaKey }));
      // The game moves its own caret and selects for itself.
      const isForTheGame = /^(Arrow.*|Home|End|Page.*|Backspace|Delete|Enter|Tab|F[1-9]|F10)$/.test(key);
      if (isForTheGame || ((ctrlKey || metaKey) && !altKey && /^[az]$/i.test(key))) event.preventDefault();
    });
  }
  input.addEventListener("paste", (event) => {
    event.preventDefault();
    send("typed", event.clipboardData.getData("text/plain"));
  });
  input.addEventListener("compositionupdate", (event) => send("composing", (composed = event.data)));
  input.addEventListener("compositionend", (event) => {
    if (composed) send("typed", event.data);
    composed = "";
    reset();
  });
  input.addEventListener("input", (event) => {
    if (event.isComposing || /Composition/.test(event.inputType)) return;
    if (event.inputType === "deleteContentBackward") send("backspace", "");
    else if (input.value.length > PADDING.length) send("typed", input.value.slice(PADDING.length));
    reset();
  });
  // What is being composed belongs to this field, so it is typed before a press can leave it.
  const finishComposing = () => {
    if (!composed) return;
    send("typed", composed);
    composed = "";
    reset();
  };
  window.addEventListener("pointerdown", (event) => event.target === canvas && finishComposing(), true);
  // A click would move the page's focus to the canvas, and close a phone's keyboard.
  canvas.addEventListener("mousedown", (event) => isWanted && event.preventDefault());
  // A phone opens its keyboard only for a focus that is given during a touch.
  canvas.addEventListener("pointerup", () => isWanted && focus());
}

function reset() {
  input.value = PADDING;
  input.setSelectionRange(PADDING.length, PADDING.length);
}

function focus() {
  reset();
  input.focus({ preventScroll: true });
}

// The caret's place is in the canvas's pixels. An input method shows its choices beside it.
export function show(x, y, height) {
  const { left, top } = canvas.getBoundingClientRect();
  const px = (length, from = 0) => `${from + length / devicePixelRatio}px`;
  Object.assign(input.style, { left: px(x, left), top: px(y, top), height: px(height) });
  if (!isWanted && document.activeElement === canvas) focus();
  isWanted = true;
}

export function hide() {
  isWanted = false;
  if (document.activeElement === input) canvas.focus({ preventScroll: true });
}

export function hasFocus() {
  return document.hasFocus() && [canvas, input].includes(document.activeElement);
}

// Unlike `navigator.clipboard`, this needs no permission in an iframe.
export function copy(text) {
  const fill = (event) => {
    event.preventDefault();
    event.clipboardData.setData("text/plain", text);
  };
  document.addEventListener("copy", fill);
  const hasCopied = document.execCommand("copy");
  document.removeEventListener("copy", fill);
  return hasCopied;
}
