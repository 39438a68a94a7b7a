import { readFile } from "node:fs/promises";

import { receipt } from "../support/expense.ts";
import { expect, expectAccessible, PHONE, pick, test } from "../support/fixtures.ts";
import { confirm, furnish, requested } from "../support/office.ts";

test.beforeEach(async ({ admin }) => {
  await furnish(admin);
});

test("a question is asked, noticed and answered, and the initiator nudges once", async ({ api, open }) => {
  const id = await requested(api);
  const [eve, max] = [await open("eve", "/notifications", PHONE), await open("max", `/cases/${id}`)];
  await max.getByLabel("Write a comment").fill("Which model?");
  await max.getByRole("button", { name: "Ask the initiator" }).click();
  await expect(max.getByText("Not answered yet")).toBeVisible();

  await expect(eve.getByRole("link", { name: "Notifications" })).toContainText("1");
  await expectAccessible(eve);
  await eve.getByRole("link", { name: "Max asks you: Which model?" }).click();
  await expect(eve.getByRole("link", { name: "Notifications" })).not.toContainText("1");
  await eve.getByLabel("Write a comment").fill("This one, @m");
  await eve.keyboard.press("Enter");
  await eve.getByLabel("Add files").setInputFiles(receipt);
  await expect(eve.getByRole("button", { name: "Remove receipt.png" })).toBeVisible();
  await expectAccessible(eve);
  await eve.getByRole("button", { name: "Send" }).click();
  await expect(max.locator(".mention")).toHaveText("@Max");
  await expect(max.getByRole("button", { name: "receipt.png" })).toBeVisible();
  await expect(max.getByText("Not answered yet")).toHaveCount(0);

  await eve.getByRole("button", { name: "Nudge" }).click();
  await expect(max.getByText("sent a nudge")).toBeVisible();
  await eve.getByRole("button", { name: "Nudge" }).click();
  await expect(eve.getByText("once in 4 hours")).toBeVisible();

  await eve.goto("/notifications");
  await eve.getByRole("button", { name: "Preferences" }).click();
  await eve.getByRole("checkbox", { name: "Comments, questions and suggestions: in Baton" }).uncheck();
  await expect.poll(async () => (await api("eve")).send("GET", "/notifications")).toMatchObject({ items: [] });
});

test("a stand-in finds the work, searches it and exports it", async ({ api, open }) => {
  await requested(api, [], "办公椅子");
  await requested(api, [], "Desk");
  const max = await open("max", "/stand-ins", PHONE);
  await max.getByRole("button", { name: "Name a stand-in" }).click();
  await pick(max, /^Stand-in/, "Sam");
  await max.getByLabel("Last day").fill("2099-01-01");
  await confirm(max.getByRole("dialog"));
  await expect(max.getByText("In force")).toBeVisible();
  await expectAccessible(max);

  await expect.poll(async () => (await api("sam")).send("GET", "/worklist/pending?q=椅子")).toMatchObject({ items: [{}] });
  const sam = await open("sam", "/inbox");
  await expect(sam.locator(".rows strong")).toHaveCount(2);
  await sam.getByRole("searchbox").fill("椅子");
  await expect(sam.locator(".rows strong")).toHaveText(["办公椅子"]);
  await sam.getByRole("button", { name: "Export" }).click();
  const [download] = await Promise.all([sam.waitForEvent("download"), sam.getByRole("menuitem", { name: "CSV" }).click()]);
  expect((await readFile(await download.path(), "utf8")).trim().split("\r\n")).toEqual([expect.any(String), expect.stringContaining("办公椅子")]);
});

test("an approved case is amended, and after that is called off it is revoked", async ({ api, open }) => {
  const approvers = ["max", "gus", "lee", "dee"];
  const id = await requested(api, approvers);
  const page = await open("eve", `/cases/${id}`);
  const latest = async () => (await (await api("eve")).send<{ requests: { case: string }[] }>("GET", `/cases/${id}/links`)).requests.at(-1)?.case ?? "";
  await page.getByRole("link", { name: "Ask to amend" }).click();
  await page.getByLabel("Amount").fill("1500");
  await page.getByRole("button", { name: "Submit" }).click();
  await expect(page.getByText("This asks to take the place of an approved case.")).toBeVisible();
  await (await api("eve")).act(await latest(), { action: "cancel" });

  await page.goto(`/cases/${id}`);
  await page.getByRole("button", { name: "Ask to revoke" }).click();
  await page.getByLabel("Reason").fill("Not needed");
  await confirm(page.getByRole("dialog"));
  await expect(page.getByRole("heading", { name: "Revoke: Purchase" })).toBeVisible();
  for (const approver of approvers) await (await api(approver)).decide(await latest());
  await page.goto(`/cases/${id}/print`);
  await expect(page.getByText("This case has been revoked.")).toBeVisible();
});
