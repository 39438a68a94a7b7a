import { expect, type Page } from "@playwright/test";

import type { Api } from "./api.ts";

const ADMIN = "people people/alice departments roles import tables calendars functions tokens providers online audit incidents queues connections webhooks operations";

/** Every page of the sample company, by who opens it. */
export async function everyPage(marco: Api): Promise<Record<string, string[]>> {
  const { items } = await marco.send<{ items: { case: string }[] }>("GET", "/worklist/pending");
  const id = items[0]?.case ?? "";
  const under = (root: string, names: string) => names.split(" ").map((name) => `${root}/${name}`);
  return {
    marco: [
      ...under("/inbox", `pending pending?case=${id} submitted completed notices`),
      ...under("/cases", `${id} ${id}/print`),
      ...under("", "new new/expense notifications stand-ins account handbook handbook/purchase"),
      ...under("", "design design/new design/flows/purchase"),
    ],
    admin: [
      ...under("", "cases insights design/steps design/step"),
      ...under("/insights", "flow?flow=expense workload cases?flow=expense log"),
      ...under("/admin", ADMIN),
    ],
  };
}

/** Waits until the page is drawn and nothing in it is loading. */
export async function settled(page: Page): Promise<void> {
  await expect(page.locator("main > *").first()).toBeAttached();
  await expect(page.locator(".loading")).toHaveCount(0);
}

let captured = 0;

/** With SCREENSHOTS set to a folder, leaves a picture of the page there. */
export async function capture(page: Page, name: string): Promise<void> {
  if (!process.env.SCREENSHOTS) return;
  await page.waitForTimeout(300);
  await page.screenshot({ path: `${process.env.SCREENSHOTS}/${name.replace("-", `-${String(++captured).padStart(2, "0")}-`)}.png` });
}
