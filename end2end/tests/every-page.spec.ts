import type { BrowserContextOptions } from "@playwright/test";

import { expect, expectAccessible, PHONE, test } from "../support/fixtures.ts";
import { capture, everyPage, settled } from "../support/pages.ts";

test.use({ serverOptions: { args: ["--demo", "--demo-cases", "200"] } });

const LOOKS: Record<string, BrowserContextOptions> = {
  "english-desktop": {},
  "chinese-dark-phone": { ...PHONE, locale: "zh-CN", colorScheme: "dark" },
};

for (const [look, options] of Object.entries(LOOKS)) {
  test(`every page opens, fits its window and is accessible: ${look}`, async ({ api, open }) => {
    test.slow();
    for (const [person, paths] of Object.entries(await everyPage(await api("marco")))) {
      const page = await open(person, "/", options);
      for (const path of paths) {
        await test.step(path, async () => {
          await page.goto(path);
          await settled(page);
          await expectAccessible(page);
          await expect(page.locator("[role=alert]:visible")).toHaveCount(0);
          await capture(page, look);
        });
      }
    }
  });
}
