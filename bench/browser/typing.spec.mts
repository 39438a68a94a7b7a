// Times a key press in a detail table of 500 rows, and of the most that a table may have.

import { expense, paste } from "../../end2end/support/expense.ts";
import { expect, test } from "../../end2end/support/fixtures.ts";
import { median, report } from "./figures.mts";

/** In the page: from each of twenty key presses until the frame after it is painted. */
async function timeKeys(input: HTMLInputElement): Promise<number[]> {
  const times = [];
  for (let price = 1; price <= 20; price++) {
    await new Promise(requestAnimationFrame);
    await new Promise((painted) => setTimeout(painted));
    const began = performance.now();
    input.value = String(price);
    input.dispatchEvent(new InputEvent("input", { bubbles: true }));
    await new Promise(requestAnimationFrame);
    await new Promise((painted) => setTimeout(painted));
    times.push(performance.now() - began);
  }
  return times;
}

for (const rows of [500, 2000]) {
  test(`a table of ${rows} rows`, async ({ admin, open }) => {
    await admin.role("accountant", "Accountant");
    await admin.publish(expense);
    const page = await open("admin", "/new/expense");
    const first = page.locator("[data-field=lines] tbody tr").first();
    await paste(first.getByLabel("Item"), Array.from({ length: rows }, (_, at) => `Part ${at}\t1`).join("\n"));
    await expect(page.getByText(`of ${rows}`)).toBeVisible();
    const times = await first.locator("input").nth(2).evaluate(timeKeys);
    await expect(page.locator("[data-field=total]")).toContainText((rows + 19).toLocaleString("en"));
    report({ rows, key_to_paint_ms: median(times) });
  });
}
