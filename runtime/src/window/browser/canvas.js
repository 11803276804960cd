// The canvas, and the browser's habits that would get in a game's way.

let hasLostContext = false;
let wantsFullscreen = false;
let hasLeftFullscreen = false;

// Makes the canvas. It fills the element #greenroom.
export function create(title) {
  document.title = title;
  const canvas = document.createElement("canvas");
  document.getElementById("greenroom").prepend(canvas);
  const prevent = (event) => event.preventDefault();
  // Keys belong to the game, so they neither scroll nor reload the page. The player keeps the
  // browser's shortcuts, its full screen and its tools.
  canvas.addEventListener("keydown", (event) => {
    const isShortcut = (event.ctrlKey || event.metaKey) && /^(Key|Digit|Minus|Equal|Tab|F5)/.test(event.code);
    // A game that also went into full screen on F11 would fight the browser.
    if (event.code === "F11") event.stopImmediatePropagation();
    else if (!isShortcut && event.code !== "F12") prevent(event);
  });
  for (const gesture of ["keydown", "pointerup"]) canvas.addEventListener(gesture, enterFullscreenIfWanted);
  document.addEventListener("fullscreenchange", () => {
    if (document.fullscreenElement || !wantsFullscreen) return;
    [wantsFullscreen, hasLeftFullscreen] = [false, true];
  });
  canvas.addEventListener("wheel", (event) => event.ctrlKey || prevent(event), { passive: false });
  canvas.addEventListener("contextmenu", prevent);
  canvas.addEventListener("pointerdown", () => canvas.focus({ preventScroll: true }));
  // A browser restores a lost context only if this event is prevented.
  canvas.addEventListener("webglcontextlost", (event) => {
    prevent(event);
    hasLostContext = true;
  });
  return canvas;
}

export function pixelRatio() {
  return devicePixelRatio;
}

export function isHidden() {
  return document.hidden;
}

// A hidden tab has no frames. So a change of visibility also ends the wait, to let the game hear of it.
export function nextFrame(wasHidden) {
  if (document.hidden !== wasHidden) return Promise.resolve(performance.now());
  return new Promise((resolve) => {
    const finish = (time) => {
      cancelAnimationFrame(request);
      document.removeEventListener("visibilitychange", onChange);
      // After a panic, the game's memory cannot be trusted.
      if (document.getElementById("greenroom-message").hidden) resolve(time);
    };
    const onChange = () => finish(performance.now());
    const request = wasHidden ? 0 : requestAnimationFrame(finish);
    document.addEventListener("visibilitychange", onChange);
  });
}

let ticker;

// A hidden tab gets no frames, and its timers run once a second. A worker's timers run on.
export function nextHiddenFrame() {
  const source = "setInterval(() => postMessage(0), 16)";
  ticker ??= new Worker(URL.createObjectURL(new Blob([source], { type: "text/javascript" })));
  return new Promise((resolve) => {
    // A page's security policy may forbid the worker.
    const timeout = setTimeout(() => ticker.onmessage(), 100);
    ticker.onmessage = () => {
      clearTimeout(timeout);
      if (document.getElementById("greenroom-message").hidden) resolve(performance.now());
    };
  });
}

// Call it only once the canvas has a context, or it would make one.
export function isContextLost(canvas) {
  return canvas.getContext("webgl2")?.isContextLost() ?? false;
}

// Whether the WebGL context has been lost since the last call, even if it is back.
export function takeContextLoss() {
  const result = hasLostContext;
  hasLostContext = false;
  return result;
}

// A browser allows full screen only soon after a gesture, so it is asked for again at each one.
function enterFullscreenIfWanted() {
  if (!wantsFullscreen || document.fullscreenElement) return;
  document.getElementById("greenroom").requestFullscreen?.().catch(() => {});
}

// Full screen that the page began by itself is left alone.
export function setFullscreen(isWanted) {
  if (wantsFullscreen && !isWanted && document.fullscreenElement) document.exitFullscreen().catch(() => {});
  wantsFullscreen = isWanted;
  enterFullscreenIfWanted();
}

// Whether the player has left full screen through the browser since the last call.
export function takeFullscreenExit() {
  const result = hasLeftFullscreen;
  hasLeftFullscreen = false;
  return result;
}

export function imageUrl(rgba, width, height) {
  const image = Object.assign(document.createElement("canvas"), { width, height });
  image.getContext("2d").putImageData(new ImageData(new Uint8ClampedArray(rgba), width, height), 0, 0);
  return image.toDataURL();
}

export function setIcon(url) {
  document.querySelector("link[rel=icon]")?.setAttribute("href", url);
}

export function setCursor(canvas, css) {
  canvas.style.cursor = css;
}

// Gives the character that each of these codes types, where the browser tells.
export async function typedCharacters(codes) {
  const layout = await navigator.keyboard?.getLayoutMap().catch(() => {});
  return codes.map((code) => layout?.get(code));
}
