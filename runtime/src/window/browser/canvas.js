// The canvas, and the browser's habits that would get in a game's way.

let hasLostContext = false;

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
    if (!isShortcut && event.code !== "F11" && event.code !== "F12") prevent(event);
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
