import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const AWKWARD = "cases/reports/awkward-names.yaml";
const folder = mkdtempSync(join(tmpdir(), "cao-"));
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args: ["--disable-quic"] });
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

const report = (words, format = "html") =>
  spawnSync(process.env.CAO_SIM, [...words, "--format", format], { encoding: "utf8" }).stdout;

async function open(html, colorScheme = "light") {
  const file = join(folder, "report.html");
  writeFileSync(file, html);
  const url = pathToFileURL(file).href;
  const page = await browser.newPage({ colorScheme, viewport: { width: 360, height: 740 }, offline: true });
  const complaints = [];
  page.on("console", (message) => complaints.push(`console: ${message.text()}`));
  page.on("pageerror", (error) => complaints.push(`error: ${error.message}`));
  page.on("request", (request) => request.url() === url || complaints.push(`request: ${request.url()}`));
  await page.goto(url);
  return { page, complaints };
}

test("a page that logs and fetches is noticed", async () => {
  const { complaints } = await open('<script>console.error("planted")</script><img src="missing.png">');
  assert.match(complaints.join("\n"), /console: planted/);
  assert.match(complaints.join("\n"), /request: .*missing.png/);
});

for (const words of [
  ["run", "scenarios/burst.yaml"],
  ["run", "scenarios/content-hour.yaml"],
  ["run", "scenarios/lockstep.yaml"],
  ["run", AWKWARD],
  ["compare", "scenarios/burst.yaml", "--policy", "paced,adaptive", "--vary", "issues=20,40", "--no-capacity"],
]) {
  test(`${words.join(" ")} loads quietly and fits a phone, light and dark`, async () => {
    const html = report(words);
    const backgrounds = new Set();
    for (const scheme of ["light", "dark"]) {
      const { page, complaints } = await open(html, scheme);
      assert.ok((await page.locator("svg").count()) > 2);
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
      assert.deepEqual(complaints, []);
      backgrounds.add(await page.evaluate(() => getComputedStyle(document.body).backgroundColor));
    }
    assert.equal(backgrounds.size, 2);
  });
}

test("names stay text in HTML and JUnit", async () => {
  const { page } = await open(report(["run", AWKWARD]));
  assert.equal(await page.locator("h1").textContent(), '<script>|"&');
  assert.equal(await page.locator("script").count(), 0);
  const suite = await page.evaluate(
    (xml) => {
      const tree = new DOMParser().parseFromString(xml, "text/xml");
      return tree.querySelector("parsererror")?.textContent ?? tree.querySelector("testsuite").getAttribute("name");
    },
    report(["run", AWKWARD], "junit"),
  );
  assert.equal(suite, '<script>|"&');
});
