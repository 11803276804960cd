// Saves and keyed data in IndexedDB.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { Tab, host, launch } from "./harness.mjs";

const browser = await launch();
after(() => browser.close());

async function probe(t, options) {
  const { url } = await host(t);
  const tab = await Tab.open(t, browser, `${url}probe/index.html`, options);
  return { tab, url, ready: await tab.hears("ready") };
}

async function click(tab) {
  await tab.page.mouse.click(20, 20);
  await tab.hears("clicked");
}

test("saves and keyed data outlast a reload, apart for each game", async (t) => {
  const { tab, url, ready } = await probe(t);
  assert.equal(ready, "ready with [] and best None");
  await click(tab);
  await tab.press("d", "data written");
  await tab.press("s", "saved quick");
  await tab.page.reload();
  assert.equal(await tab.hears("ready"), 'ready with ["quick"] and best Some(1)');
  await tab.press("l", "loaded 1 clicks");

  const arcade = await Tab.in(tab.page.context(), `${url}arcade/index.html?headless&load=quick`);
  assert.match(await arcade.failure(), /there is no such save/);
});

test("two tabs see each other's saves, and keep them as backups", async (t) => {
  const { tab, url } = await probe(t);
  const other = await Tab.in(tab.page.context(), `${url}probe/index.html`);
  await other.hears("ready");
  await click(other);
  await other.press("s", "saved quick");
  const first = await tab.storedFile("browser probe", "quick.json");
  await tab.page.bringToFront();
  await tab.press("l", "loaded 1 clicks");
  await click(tab);
  await tab.press("s", "saved quick");
  assert.equal(await tab.storedFile("browser probe", "quick.json.bak"), first);
  await tab.press("x");
  await tab.press("l", "there is no such save");
});

test("a link cannot destroy the player's save", async (t) => {
  const { tab, url } = await probe(t);
  await tab.press("s", "saved quick");
  const own = await tab.storedFile("browser probe", "quick.json");
  await tab.page.goto(`${url}probe/index.html?frames=1&save=quick`);
  const [, copy] = (await tab.hears("is kept as")).match(/kept as "(.*?)"/);
  assert.equal(await tab.storedFile("browser probe", copy), own);
});

test("where storage is refused, the game starts and a save fails with the cause", async (t) => {
  const before = () => void (IDBFactory.prototype.open = () => {
    throw new DOMException("access is denied", "SecurityError");
  });
  const { tab } = await probe(t, { before });
  assert.match(await tab.press("s", "failed"), /with 0 slots: cannot save "quick": the browser refused its storage \(SecurityError/);
});

test("where storage is full, a save fails with the cause and is not listed", async (t) => {
  const { url } = await host(t, { "empty.html": "<p>" });
  const tab = await Tab.open(t, browser, `${url}empty.html`);
  const devtools = await tab.page.context().newCDPSession(tab.page);
  await devtools.send("Storage.overrideQuotaForOrigin", { origin: new URL(url).origin, quotaSize: 1000 });
  await tab.page.goto(`${url}probe/index.html`);
  await tab.hears("ready");
  assert.match(await tab.press("s", "failed"), /with 0 slots: cannot save "quick": the browser's storage for this site is full/);
});

test("a panic is shown as its fault, in text, and the saves are whole", async (t) => {
  const { tab } = await probe(t);
  await click(tab);
  await tab.press("s", "saved quick");
  await tab.page.keyboard.press("p");
  assert.match(await tab.failure(), /^scene "probe": `?update`? panicked: it <b>broke<\/b> \(at .*probe\.rs:\d+\)/);
  await tab.page.reload();
  await tab.hears("ready");
  await tab.press("l", "loaded 1 clicks");
});
