// Input, drawing, sound, assets and tasks in a page.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { Tab, eventually, host, launch } from "./harness.mjs";

const browser = await launch();
after(() => browser.close());

const [RED, GREEN, BLUE, BLACK] = [[255, 0, 0], [0, 255, 0], [0, 0, 255], [0, 0, 0]];
// The probe's square, image and backdrop, at twice its logical size.
const PICTURE = [[20, 20, RED], [580, 300, GREEN], [600, 20, BLUE]];

const WEBGPU = ["--enable-unsafe-webgpu", "--enable-features=Vulkan", "--use-vulkan=swiftshader", "--use-angle=swiftshader"];

async function probe(t, options, on = browser) {
  const tab = await Tab.open(t, on, `${(await host(t)).url}probe/index.html`, options);
  await tab.hears("ready");
  t.after(() => assert.deepEqual(tab.errors, []));
  return tab;
}

const contextOf = (tab, kind) => tab.page.evaluate((kind) => !!document.querySelector("canvas").getContext(kind), kind);

test("files from Tiled, LDtk and Aseprite are fetched with the files that they name", async (t) => {
  const tab = await Tab.open(t, browser, `${(await host(t)).url}probe/index.html?maps`);
  await tab.hears("opened Some(7)");
  await tab.shows([40, 40, GREEN], [240, 40, RED], [140, 40, BLUE]);
  assert.deepEqual(tab.errors, []);
});

test("WebGL2 draws shapes, a fetched image and effects", async (t) => {
  const tab = await probe(t);
  await tab.shows(...PICTURE);
  assert.ok(await contextOf(tab, "webgl2"));
  await tab.press("e");
  await tab.shows([20, 20, RED], [600, 20, BLACK]);
});

test("WebGPU draws the same where it is offered", async (t) => {
  const withWebGpu = await launch(...WEBGPU);
  const tab = await probe(t, {}, withWebGpu);
  t.after(() => withWebGpu.close());
  await tab.shows(...PICTURE);
  assert.ok(await contextOf(tab, "webgpu"));
  await tab.press("e");
  await tab.shows([20, 20, RED], [600, 20, BLACK]);
});

for (const [context, flags] of [["webgl2", []], ["webgpu", WEBGPU]]) {
  test(`${context} draws lights, blending and shaders, and goes on past those that do not compile`, async (t) => {
    const own = await launch(...flags);
    const tab = await Tab.open(t, own, `${(await host(t)).url}probe/index.html?shading`);
    t.after(() => own.close());
    await tab.hears('"shaders/misspelt.wgsl" does not compile at line 2');
    await tab.hears('"shaders/refused.wgsl" does not compile on this GPU');
    const squares = [[255, 0, 255], [255, 255, 255], GREEN, RED, RED].map((color, nth) => [40 + 80 * nth, 40, color]);
    await tab.shows(...squares, [120, 300, BLUE], [500, 300, BLACK], [620, 20, [255, 255, 0]]);
    assert.ok(await contextOf(tab, context));
    assert.deepEqual(tab.errors, []);
  });
}

test("a lost WebGL context is drawn to again when it is back", async (t) => {
  const tab = await probe(t);
  await tab.shows(...PICTURE);
  const extension = await tab.page.evaluateHandle(() => document.querySelector("canvas").getContext("webgl2").getExtension("WEBGL_lose_context"));
  await extension.evaluate((it) => it.loseContext());
  await tab.page.waitForSelector("text=taken the graphics away");
  await tab.press("k", "pressed K");
  await extension.evaluate((it) => it.restoreContext());
  await tab.shows(...PICTURE, [320, 355, BLUE]);
});

test("the canvas follows its container and the pixel ratio, and clicks follow the picture", async (t) => {
  const tab = await probe(t, { deviceScaleFactor: 2 });
  assert.equal(await tab.press("w", "window"), "window [1280, 720] at 2");
  await tab.page.setViewportSize({ width: 320, height: 380 });
  await tab.shows([20, 180, BLACK], [20, 220, RED], [580, 500, GREEN]);
  assert.equal(await tab.press("w", "window"), "window [640, 760] at 2");
  await tab.page.mouse.click(10, 120);
  await tab.hears("clicked [10, 20]");
  await tab.page.mouse.click(160, 190);
  await tab.hears("button clicked");
});

test("in an iframe, keys reach the game and neither scroll nor reload the page", async (t) => {
  const outer = `<body style="margin:0;height:5000px"><iframe src="probe/index.html" width=640 height=300 frameborder=0></iframe>`;
  const tab = await Tab.open(t, browser, `${(await host(t, { "outer.html": outer })).url}outer.html`);
  await tab.hears("ready");
  await tab.page.mouse.click(100, 20);
  await tab.hears("clicked");
  await tab.page.frames()[1].evaluate(() => addEventListener("keydown", (it) => console.log(`${it.code} prevented: ${it.defaultPrevented}`)));
  for (const [key, name] of [["ArrowDown", "Down"], ["Space", "Space"], ["F5", "F5"]]) {
    await tab.press(key, `pressed ${name}`);
    await tab.hears(`${key} prevented: true`);
  }
  await tab.press("Control+KeyR", "KeyR prevented: false");
  assert.equal(await tab.page.evaluate(() => scrollY), 0);
});

test("a hidden tab has lost the focus, can save, and comes back with no jump in time", async (t) => {
  const tab = await probe(t);
  const setHidden = (hidden) => tab.page.evaluate((value) => {
    Object.defineProperty(document, "hidden", { value, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
  }, hidden);
  await tab.press("a");
  tab.lines.length = 0;
  await setHidden(true);
  await tab.hears("focus false");
  await eventually(() => tab.storedFile("browser probe", "auto.json"));
  await tab.page.waitForTimeout(500);
  await setHidden(false);
  assert.equal(await tab.hears("focus true"), "focus true after 0.000 s");
  await tab.hears("saved auto");
});

test("sound is heard after the first gesture", async (t) => {
  // Notes the loudest sample of each buffer that is played.
  const before = () => {
    const start = AudioBufferSourceNode.prototype.start;
    AudioBufferSourceNode.prototype.start = function (...times) {
      if (this.context.state === "running") window.loudest = Math.max(window.loudest ?? 0, ...this.buffer.getChannelData(0));
      start.apply(this, times);
    };
  };
  const tab = await probe(t, { before });
  await tab.press("b");
  await eventually(() => tab.page.evaluate(() => window.loudest > 0.1));
});

test("each gamepad's buttons and sticks reach the game, and a player's own rumbles", async (t) => {
  const before = () => {
    window.pads = [0, 1].map((index) => {
      const buttons = Array.from({ length: 17 }, () => ({ pressed: false, value: 0 }));
      return { id: "pad", index, connected: true, mapping: "standard", buttons, axes: [0, 0, 0, 0] };
    });
    const motor = (pad) => ({ playEffect: async (_, it) => console.log(`pad ${pad.index} rumbles ${it.strongMagnitude} for ${it.duration}`) });
    navigator.getGamepads = () => pads.map((pad) => ({ ...structuredClone(pad), vibrationActuator: motor(pad) }));
  };
  const tab = await probe(t, { before });
  await tab.page.evaluate(() => void (pads[1].buttons[0] = { pressed: true, value: 1 }));
  await tab.hears("pressed PadSouth");
  await tab.hears("player 0 joined");
  await tab.page.evaluate(() => void (pads[0].axes[1] = -1));
  await tab.hears("pressed PadLeftStickUp");
  await tab.hears("player 1 joined");
  assert.equal(await tab.press("r", "rumbles"), "pad 0 rumbles 0.5 for 250");
});

test("the page has the game's title, icon and cursor, and keys have the layout's names", async (t) => {
  const before = () => void (navigator.keyboard.getLayoutMap = async () => new Map([["KeyW", "z"]]));
  const tab = await probe(t, { before });
  assert.equal(await tab.press("n", "named"), "W is named Z");
  assert.equal(await tab.page.title(), "A <b>probe</b>");
  assert.match(await tab.page.getAttribute("link[rel=icon]", "href"), /^data:image\/png/);
  await tab.press("c");
  await tab.page.waitForFunction(() => /^url\("data:image.* 1 2, auto$/.test(document.querySelector("canvas").style.cursor));
});

test("full screen is entered and left, is remembered, and follows the browser's own way out", async (t) => {
  const tab = await probe(t);
  const becomes = (isFull) => tab.page.waitForFunction((isFull) => !!document.fullscreenElement === isFull, isFull);
  for (const isFull of [true, false, true]) {
    await tab.press("f", "pressed F");
    await becomes(isFull);
  }
  await eventually(async () => (await tab.storedFile("browser probe", "greenroom-preferences.data"))?.includes("true"));
  await tab.page.reload();
  await tab.hears("ready");
  assert.equal(await tab.press("g", "full screen"), "full screen true");
  await becomes(true);
  await tab.page.evaluate(() => new Promise((resolve) => {
    document.addEventListener("fullscreenchange", resolve);
    document.exitFullscreen();
  }).then(() => {}));
  await eventually(async () => (await tab.press("g", "full screen")) === "full screen false");
});

test("a task sleeps and ends, and quitting reports", async (t) => {
  const tab = await probe(t);
  await tab.press("t", "slept");
  await tab.press("q");
  assert.deepEqual((await tab.report()).faults, []);
  await tab.page.waitForSelector("text=The game has ended");
  await tab.shows([20, 20, RED]);
});
