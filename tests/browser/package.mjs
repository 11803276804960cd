// The first game, as tests/package has built it outside the checkout.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { Tab, host, launch, runNative } from "./harness.mjs";

const browser = await launch();
after(() => browser.close());

for (const game of ["from-package", "from-git"]) {
  test(`${game} catches a ball as on the desktop, and draws its paddle`, async (t) => {
    const page = `${(await host(t)).url}${game}/index.html`;
    const desktop = runNative(t, game, "--seed 7 --frames 3000");
    // The run lasts 50 seconds, and each catch freezes the scene for 0.08.
    assert.ok(desktop.report.stack[0].elapsed < 49.95);
    const headless = await Tab.open(t, browser, `${page}?headless&seed=7&frames=3000`);
    assert.deepEqual(await headless.report(), desktop.report);

    const tab = await Tab.open(t, browser, page, { viewport: { width: 960, height: 540 } });
    await tab.shows([480, 500, [255, 255, 255]]);
  });
}
