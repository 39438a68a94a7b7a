import { readFile } from "node:fs/promises";

import type { Page } from "@playwright/test";

import { edges, expect, expectAccessible, PHONE, pick, test, type Api } from "../support/fixtures.ts";

const expense = {
  key: "expense",
  name: "Expense claim",
  nodes: [
    { id: "start", type: "start" },
    { id: "boss", type: "task", name: "Manager", assignees: [{ manager: 1 }] },
    { id: "books", type: "task", name: "Accounts", assignees: [{ role: "accountant" }] },
    { id: "end", type: "end" },
  ],
  edges: edges(["start", "boss", "books", "end"]),
};

const node = (page: Page, id: string) => page.locator(`.heat-map [data-node="${id}"]`);

async function counted(admin: Api, cases: number): Promise<void> {
  const started = async () => (await admin.send<{ cases: { started: number } }>("GET", "/insights/overview?days=365")).cases.started;
  await expect.poll(started).toBeGreaterThanOrEqual(cases);
}

test("the heat map leads to the cases behind it, and work is rebalanced", async ({ admin, api, open }) => {
  await admin.role("accountant", "Accountant");
  await admin.people({ ben: {}, ann: { manager: "ben" }, fay: { roles: ["accountant"] }, gus: {} });
  await admin.publish(expense);
  const page = await open("admin", "/insights");
  await expect(page.getByText("No cases started in this period")).toBeVisible();

  const [ann, ben, fay] = [await api("ann"), await api("ben"), await api("fay")];
  const [returned, waiting] = [await ann.start("expense"), await ann.start("expense")];
  for (const { id } of [returned, waiting]) await ben.decide(id);
  await fay.decide(returned.id, "return", { to: "boss" });
  await ann.start("expense");
  await counted(admin, 3);

  await page.reload();
  await page.getByRole("link", { name: "Expense claim" }).click();
  await expect(node(page, "boss")).toContainText(/median \d+ s/);
  await page.getByRole("tab", { name: "Traffic" }).click();
  await expect(node(page, "boss")).toContainText("4 visits");
  await expect(node(page, "books")).toContainText("2 visits");
  const heat = async (id: string) => Number(await node(page, id).locator(".glow").getAttribute("opacity"));
  expect(await heat("boss")).toBeGreaterThan(await heat("books"));
  await page.getByRole("tab", { name: "Returns" }).click();
  await expect(node(page, "books")).toContainText("1 returned · 50%");
  await expect(node(page, "boss").locator(".glow")).toHaveCount(0);

  await node(page, "books").click();
  await expect(page.getByText("Step “Accounts”")).toBeVisible();
  await expect(page.locator(".found-case a")).toHaveCount(1);
  await expect(page.locator(".found-case a")).toHaveAttribute("href", `/cases/${returned.id}`);

  await page.goto("/insights/workload");
  await page.getByRole("button", { name: "Rebalance Accountant" }).click();
  await page.getByRole("checkbox").check();
  await pick(page, "Give the chosen items to", "Ann");
  await page.getByRole("button", { name: "Reassign" }).click();
  await expect(page.getByRole("dialog").getByRole("alert")).toBeVisible();
  await page.getByRole("checkbox").check();
  await pick(page, "Give the chosen items to", "Gus");
  await page.getByRole("button", { name: "Reassign" }).click();
  await expect(page.getByText("Items reassigned: 1")).toBeVisible();
  await page.getByRole("dialog").getByRole("button", { name: "Close" }).click();
  await expect(page.getByRole("row", { name: "Gus" }).getByRole("cell").first()).toHaveText("1");
});

test.describe("with the sample company", () => {
  test.use({ serverOptions: { args: ["--demo"] } });

  test("charts, findings, versions, the log and the likely finish", async ({ admin, api, open }) => {
    await counted(admin, 500);
    const page = await open("grace", "/insights?days=365");
    await expect(page.getByText("These figures include sample data")).toBeVisible();
    await expectAccessible(page);
    await page.getByRole("link", { name: "Expense claim" }).click();
    await expect(page.getByText("“Finance lead” approved 100% of")).toBeVisible();
    await expectAccessible(page);

    const column = page.getByRole("group", { name: "Time from start to end" }).getByRole("link").last();
    const cases = Number((await column.getAttribute("aria-label"))?.split(" ").at(-1));
    await column.click();
    await expect(page.locator(".found-case")).toHaveCount(Math.min(cases, 25));
    await page.goBack();
    await page.getByLabel("Compare with").selectOption("1");
    await expect(page.getByRole("columnheader")).toHaveText(["Figure", "Version 2", "Version 1"]);
    await expect(page.locator(".heat-map")).toHaveCount(2);

    await page.goto("/insights/log?flow=expense");
    await page.getByLabel("Event", { exact: true }).selectOption("returned");
    await expect(page.locator(".found-events li").first()).toContainText("returned");
    const download = page.waitForEvent("download");
    await page.getByRole("link", { name: "Export CSV" }).click();
    const [, ...rows] = (await readFile(await (await download).path(), "utf8")).trim().split("\r\n");
    expect(new Set(rows.map((row) => row.split(",")[10]))).toEqual(new Set(["returned"]));

    const lines = [{ date: "2027-01-04", kind: "meals", amount: 20 }];
    const { id } = await (await api("alice")).start("expense", { purpose: "Tea", lines });
    await expect((await open("alice", `/cases/${id}`)).getByText("Likely done")).toBeVisible();

    const phone = await open("grace", "/insights/flow?flow=expense", { ...PHONE, colorScheme: "dark" });
    await expect(phone.locator(".heat-map")).toBeVisible();
    await expectAccessible(phone);
  });
});
