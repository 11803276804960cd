// Prints the size of the web builds, and how much slower than native two jobs are.

import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { gzipSync } from "node:zlib";
import { TARGET, Tab, host, launch } from "./harness.mjs";

const ROUNDS = 7;
const median = (all) => all.toSorted((a, b) => a - b)[all.length >> 1];
const verdict = (value, goal) => `goal ${goal}${value > goal ? ", MISSED" : ""}`;

for (const [game, goal] of [["catch", 3], ["arcade", 4]]) {
  const megabytes = gzipSync(fs.readFileSync(`${TARGET}/sites/${game}/game_bg.wasm`)).length / 1e6;
  console.log(`${game}: ${megabytes.toFixed(2)} MB of gzipped wasm (${verdict(megabytes, goal)})`);
}

const cleanups = [];
const scope = { after: (cleanup) => cleanups.push(cleanup) };
const [browser, { url }] = await Promise.all([launch(), host(scope)]);
const milliseconds = (line) => line.match(/milliseconds (\S+) (\S+)/).slice(1).map(Number);
for (const job of ["each", "pile"]) {
  const [native, web] = [[], []];
  for (let round = 0; round < ROUNDS; round++) {
    native.push(milliseconds(execFileSync(`${TARGET}/release/browser_probe`, [job, "--headless"], { encoding: "utf8" })));
    const tab = await Tab.open(scope, browser, `${url}probe/index.html?${job}&headless`);
    web.push(milliseconds(await tab.hears("milliseconds")));
    await tab.page.close();
  }
  for (const [pass, name] of ["first pass", "last pass"].entries()) {
    const [slow, fast] = [web, native].map((rounds) => median(rounds.map((round) => round[pass])));
    console.log(`${job}, ${name}: ${slow.toFixed(2)} ms against ${fast.toFixed(2)} ms native, ${(slow / fast).toFixed(2)} times (${verdict(slow / fast, 2)})`);
  }
}
for (const cleanup of cleanups) await cleanup();
await browser.close();
