// The browser and the desktop play the same game.

import assert from "node:assert/strict";
import fs from "node:fs";
import { after, test } from "node:test";
import { Tab, host, launch, runNative } from "./harness.mjs";

const browser = await launch();
after(() => browser.close());

const golden = (name) => fs.readFileSync(new URL(`../golden/${name}`, import.meta.url), "utf8");
const keys = golden("keys.txt");
const ARCADE = "greenroom arcade";

for (const [game, hash] of Object.entries(JSON.parse(golden("hashes.json")))) {
  test(`${game} has its golden hash, and its saves and replays cross both ways`, async (t) => {
    const desktop = runNative(t, "tested_arcade", `${game} --seed 7 --frames 600 --script keys.txt --save desktop --record a.replay`, { "keys.txt": keys });
    const { url } = await host(t, { "arcade/keys.txt": keys, "arcade/a.replay": desktop.read("a.replay") });
    const page = `${url}arcade/index.html?headless`;
    const tab = await Tab.open(t, browser, `${page}&${game}&seed=7&frames=600&script=keys.txt&save=web&record=b.replay`);
    const report = await tab.report();
    assert.equal(report.hash, hash);
    assert.deepEqual(report, desktop.report);

    const [download] = await Promise.all([tab.page.waitForEvent("download"), tab.page.click("text=Download b.replay")]);
    const replayed = runNative(t, "tested_arcade", "--replay b.replay", { "b.replay": fs.readFileSync(await download.path()) });
    assert.match(replayed.output, /Every check matched, the last at frame 600/);

    const goesOn = runNative(t, "tested_arcade", "--load desktop --frames 120", { "desktop.json": desktop.read("desktop.json") }).report;
    const fromWeb = runNative(t, "tested_arcade", "--load web --frames 120", { "web.json": await tab.storedFile(ARCADE, "web.json") });
    assert.deepEqual(fromWeb.report, goesOn);
    await tab.storedFile(ARCADE, "desktop.json", desktop.read("desktop.json"));
    await tab.page.goto(`${page}&load=desktop&frames=120`);
    assert.deepEqual(await tab.report(), goesOn);
    assert.deepEqual(tab.lines.filter((line) => line.includes("physics")), []);

    await tab.page.goto(`${page}&replay=a.replay`);
    await tab.hears("Every check matched, the last at frame 600");
  });
}

test("a pile of a thousand bodies has the same hash", async (t) => {
  const { url } = await host(t);
  const tab = await Tab.open(t, browser, `${url}probe/index.html?pile&headless&frames=100`);
  const desktop = runNative(t, "browser_probe", "pile --frames 100");
  assert.equal((await tab.report()).hash, desktop.report.hash);
});
