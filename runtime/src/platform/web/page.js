// The parts of the page that a game uses. All text is set as text, and never as markup.

const element = (name) => document.getElementById(`greenroom-${name}`);

let hasFailed = false;
let hadGesture = false;
const audioContexts = [];

// A browser plays sound only after a gesture, and Safari only if it is resumed inside one. The
// sound library keeps its context to itself, so each is noted as it is made.
if (window.AudioContext) {
  window.AudioContext = class extends window.AudioContext {
    constructor(...options) {
      super(...options);
      audioContexts.push(this);
    }
  };
}
for (const type of ["keydown", "mousedown", "pointerup", "touchend"]) {
  addEventListener(type, () => {
    hadGesture = true;
    if (!hasFailed) audioContexts.forEach((context) => context.resume().catch(() => {}));
  }, { capture: true });
}

export function hasHadGesture() {
  return navigator.userActivation?.hasBeenActive ?? hadGesture;
}

// Sets the loading bar, from 0 to 1, or with no share hides it.
export function showProgress(share) {
  element("progress").hidden = share === undefined;
  element("progress").value = share ?? 0;
}

// Shows a line at the foot of the picture, or with no text hides it.
export function showNotice(text) {
  element("notice").hidden = text === undefined;
  element("notice").textContent = text ?? "";
}

// Shows why the game has stopped. After a panic more errors follow, so only the first is shown.
export function showFailure(text) {
  if (hasFailed) return;
  hasFailed = true;
  audioContexts.forEach((context) => context.close().catch(() => {}));
  document.exitPointerLock?.();
  showProgress();
  element("message").textContent = text;
  element("message").hidden = false;
}

// Adds a button that downloads a file. Returns the list that its bytes are to be added to.
export function offerDownload(name) {
  const parts = [];
  const button = element("downloads").appendChild(document.createElement("button"));
  button.textContent = `Download ${name}`;
  button.onclick = () => {
    const href = URL.createObjectURL(new Blob(parts));
    Object.assign(document.createElement("a"), { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  };
  return parts;
}

export function queryString() {
  return location.search.slice(1);
}

// A longer delay would overflow, and end at once.
export function sleep(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, Math.min(milliseconds, 2 ** 31 - 1)));
}
