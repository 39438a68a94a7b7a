// Times every page from a warm cache, for a small company and for one with 100,000 past cases.

import { expect, test } from "../../end2end/support/fixtures.ts";
import { everyPage } from "../../end2end/support/pages.ts";
import { median, report } from "./figures.mts";

/** In the page, from before it loads: notes when it has its content, with no request under way and nothing loading. */
function watchForReady(): void {
  const send = window.fetch.bind(window);
  let [underWay, quietFrames, since] = [0, 0, 0];
  window.fetch = (...request) => (underWay++, send(...request).finally(() => underWay--));
  const look = () => {
    const quiet = underWay === 0 && document.querySelector("main > *") && !document.querySelector(".loading");
    quietFrames = quiet ? quietFrames + 1 : 0;
    if (quietFrames === 1) since = performance.now();
    if (quietFrames < 5) requestAnimationFrame(look);
    else document.documentElement.dataset.ready = String(since);
  };
  requestAnimationFrame(look);
}

for (const cases of [1000, 100_000]) {
  test.describe(() => {
    test.use({ serverOptions: { args: ["--demo", "--demo-cases", String(cases)], patience: 600_000 } });

    test(`every page, with ${cases} cases`, async ({ admin, api, open }) => {
      const counted = async () => (await admin.send<{ cases: { started: number } }>("GET", "/insights/overview?days=365")).cases.started;
      await expect.poll(counted, { timeout: 600_000 }).toBeGreaterThanOrEqual(cases);
      for (const [person, paths] of Object.entries(await everyPage(await api("marco")))) {
        const page = await open(person, "/");
        await page.addInitScript(watchForReady);
        for (const path of paths) {
          const times: number[] = [];
          for (let turn = 0; turn < 3; turn++) {
            await page.goto(path);
            times.push(Number(await page.locator("html[data-ready]").getAttribute("data-ready")));
          }
          report({ cases, page: path, ready_ms: median(times) });
        }
      }
    });
  });
}

test("what a first visit to the inbox loads", async ({ open }) => {
  const page = await open("admin", "/inbox/pending");
  await page.locator("main > *").first().waitFor();
  const sizes = () => performance.getEntries().map((entry) => (entry as Partial<PerformanceResourceTiming>).transferSize ?? 0);
  report({ first_load_bytes: (await page.evaluate(sizes)).reduce((sum, size) => sum + size) });
});
