// Starting a game, and what a player is told when it cannot start.

import assert from "node:assert/strict";
import fs from "node:fs";
import { after, test } from "node:test";
import { Tab, cutShort, eventually, host, launch } from "./harness.mjs";

const browser = await launch();
after(() => browser.close());

async function open(t, address, extra, options) {
  const { url, requests } = await host(t, extra);
  return Object.assign(await Tab.open(t, browser, url + address, options), { requests });
}

test("the loading bar moves with the download, then with the preloads, and goes", async (t) => {
  const release = {};
  const halting = (name) => (response, file) => {
    const bytes = fs.readFileSync(file);
    response.write(bytes.subarray(0, bytes.length / 2));
    release[name] = () => response.end(bytes.subarray(bytes.length / 2));
  };
  const tab = await open(t, "arcade/index.html", { "arcade/game_bg.wasm": halting("wasm"), "arcade/assets/sounds/pop.ogg": halting("sound") });
  const bar = tab.page.locator("#greenroom-progress");
  const isBetween = (low, high) => bar.evaluate((it, [low, high]) => !it.hidden && it.value > low && it.value < high, [low, high]);
  await eventually(() => isBetween(0.49, 0.51));
  release.wasm();
  await eventually(async () => release.sound && isBetween(0.9, 1));
  release.sound();
  await bar.waitFor({ state: "hidden" });
  assert.ok(await tab.page.locator("#greenroom-message").isHidden());
});

test("a cut or a missing download of the game is named", async (t) => {
  const cut = await open(t, "probe/index.html", { "probe/game_bg.wasm": cutShort });
  assert.match(await cut.failure(), /the download was cut short after \d+ of \d+ bytes/);
  const missing = await open(t, "probe/index.html", { "probe/game_bg.wasm": "" });
  assert.match(await missing.failure(), /answered 403 for game_bg.wasm/);
});

test("a cut or a missing asset is a fault that names it, and the game goes on", async (t) => {
  const tab = await open(t, "probe/index.html", { "probe/assets/green square.png": cutShort });
  await tab.hears('cannot load "green square.png": the download was cut short');
  assert.match(await tab.press("m", 'cannot load "no such'), /answered 403 for assets\/no such#file\?\.bin\. Check the path and its letter case/);
  assert.ok(tab.requests.includes("probe/assets/no such#file?.bin"));
  await tab.press("k", "pressed K");
});

test("a browser with no WebGL2 is told so", async (t) => {
  const without = await launch("--disable-webgl2");
  const tab = await Tab.open(t, without, `${(await host(t)).url}probe/index.html`);
  t.after(() => without.close());
  assert.match(await tab.failure(), /this browser has no WebGL2/);
});

test("text from the address stays text", async (t) => {
  const markup = "<img src=x onerror=alert(1)>";
  const tab = await open(t, `probe/index.html?seed=${encodeURIComponent(markup)}`);
  assert.ok((await tab.failure()).includes(`invalid value '${markup}' for '--seed`));
  assert.equal(await tab.page.locator("img").count(), 0);
});

test("a script comes from beside the page and from nowhere else", async (t) => {
  const elsewhere = await host(t, { "keys.txt": "1 tap k" });
  const redirect = (response) => response.writeHead(302, { Location: `${elsewhere.url}keys.txt` }).end();
  const files = { "keys.txt": "1 tap k", "probe/moved.txt": redirect };
  for (const [name, cause] of [
    ["../keys.txt", /only a file beside index.html/],
    ["..\\keys.txt", /only a file beside index.html/],
    [`${elsewhere.url}keys.txt`, /only a file beside index.html/],
    ["%2e%2e%2fkeys.txt", /answered 403/],
    ["moved.txt", /another site/],
  ]) {
    const tab = await open(t, `probe/index.html?headless&script=${encodeURIComponent(name)}`, files);
    assert.match(await tab.failure(), cause, name);
    assert.ok(!tab.requests.includes("keys.txt"), name);
    await tab.page.close();
  }
  assert.deepEqual(elsewhere.requests, []);
});
