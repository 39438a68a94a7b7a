import { expect, expectAccessible, test } from "../support/fixtures.ts";

test("the operations page lists the node", async ({ open, server }) => {
  const page = await open("admin", "/admin/operations");
  await expect(page.getByRole("row", { name: new URL(server.url).host })).toContainText("Running");
  await expectAccessible(page);
});

test("the API's viewer works under the content policy, and can call a route", async ({ open }) => {
  const page = await open("admin", "/api/docs");
  await page.getByLabel("Filter routes").fill("counts");
  await page.getByText("/api/v1/worklist/counts").click();
  await page.getByRole("button", { name: "Send GET" }).click();
  await expect(page.getByRole("status")).toContainText('"pending": 0');
  await expectAccessible(page);
});
