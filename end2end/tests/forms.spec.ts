import type { Page } from "@playwright/test";

import { expense, paste, receipt } from "../support/expense.ts";
import { edges, expect, expectAccessible, PHONE, pick, test } from "../support/fixtures.ts";
import { confirm, press } from "../support/office.ts";

const field = (page: Page, key: string) => page.locator(`[data-field=${key}]`);
const row = (page: Page, at: number) => field(page, "lines").locator("tbody tr").nth(at);

test.beforeEach(async ({ admin }) => {
  await admin.role("accountant", "Accountant");
  await admin.people({ max: {}, eve: { manager: "max" }, gus: { roles: ["accountant"] } });
  await admin.publish(expense);
});

for (const [device, options] of Object.entries({ desktop: {}, phone: PHONE })) {
  test(`an expense claim with a table and a receipt is returned, resubmitted and approved on a ${device}`, async ({ admin, open }) => {
    const eve = await open("eve", "/new/expense", options);
    await eve.getByLabel("Purpose").fill("Trade fair");
    await eve.getByLabel("Trip: first day").fill("2027-03-05");
    await eve.getByLabel("Trip: last day").fill("2027-03-08");
    await expect(field(eve, "trip")).toContainText("2 working days");
    await paste(row(eve, 0).getByLabel("Day"), "2027/3/5\tHotel\t1,200.50\t２\r\n03/04/2027\tTaxi\t30\r\n");
    await expect(row(eve, 0).getByLabel("Day")).toHaveValue("2027-03-05");
    await expect(row(eve, 1).getByLabel("Day")).toHaveValue("03/04/2027");
    await expect(row(eve, 1).getByRole("alert")).toBeVisible();
    await row(eve, 1).getByLabel("Day").fill("2027-03-08");
    await expect(field(eve, "total")).toContainText("2,431.00 USD");
    await pick(eve, "Travelled with", "Gus");
    await eve.getByRole("button", { name: "Submit" }).click();
    await expect(field(eve, "receipts").getByRole("alert")).toHaveText("This is required.");
    await expectAccessible(eve);
    await eve.getByLabel("Receipts").setInputFiles(receipt);
    await expect(eve.getByRole("button", { name: "Remove receipt.png" })).toBeVisible();
    await eve.reload();
    await expect(row(eve, 0).getByLabel("Price")).toHaveValue("1,200.50");
    await eve.getByRole("button", { name: "Submit" }).click();
    await expect(eve.getByText("With Max")).toBeVisible();
    const id = new URL(eve.url()).searchParams.get("case") ?? "";

    const max = await open("max", `/cases/${id}`, options);
    await max.getByRole("button", { name: "receipt.png" }).click();
    await expect(max.getByRole("dialog").getByRole("img", { name: "receipt.png" })).toHaveJSProperty("naturalWidth", 1);
    await max.keyboard.press("Escape");
    const returning = await press(max, "Return");
    await returning.getByLabel("Comment").fill("The hotel was one night.");
    await confirm(returning);

    await row(eve, 0).getByLabel("Count").fill("1");
    await confirm(await press(eve, "Resubmit"));
    await expect(field(max, "total")).toContainText(/1,230\.50 USD.*Was.*2,431\.00 USD/s);
    await expect(row(max, 0).locator("del")).toHaveText(["2", "2,401.00 USD"]);
    await expect(row(max, 1).locator("del")).toHaveCount(0);
    await expectAccessible(max);
    await confirm(await press(max, "Approve"));

    const gus = await open("gus", `/cases/${id}`, options);
    await expect(field(gus, "guest")).toContainText("Gus");
    await expect(field(gus, "trip")).toHaveCount(0);
    await confirm(await press(gus, "Approve"));
    expect(await admin.case(id)).toMatchObject({ status: "completed", data: { kind: "travel", total: "1230.50" } });
  });
}

test("a field follows its condition, a fault shows when its cell is left, and 500 pasted rows add up", async ({ open }) => {
  const page = await open("eve", "/new/expense");
  await expect(page.getByLabel("Why")).toHaveCount(0);
  await page.getByRole("radio", { name: "Other" }).check();
  await page.getByLabel("Why").fill("A gift");
  await page.getByRole("radio", { name: "Travel" }).check();
  await page.getByRole("radio", { name: "Other" }).check();
  await expect(page.getByLabel("Why")).toHaveValue("A gift");

  await row(page, 0).getByLabel("Price").fill("0");
  await expect(page.getByRole("alert")).toHaveCount(0);
  await page.keyboard.press("Tab");
  await expect(row(page, 0).getByRole("alert")).toHaveText("A price is above zero.");

  await paste(row(page, 0).getByLabel("Item"), Array.from({ length: 500 }, (_, at) => `Part ${at}\t${at + 1}`).join("\n"));
  await expect(page.locator(".detail tfoot")).toContainText("125,250.00 USD");
  await row(page, 0).locator(".row-tools button").click();
  await expect(row(page, 0).locator("input").nth(1)).toHaveValue("Part 1");
  await expect(field(page, "total")).toContainText("125,249.00 USD");

  await row(page, 0).locator("input").nth(2).fill("0");
  await page.getByTitle("Later rows").click();
  await expect(page.getByText("Rows 51–100 of 499")).toBeVisible();
  await expect(page.getByText("Row 1 has an error.")).toBeVisible();
});

test("a form is built by dragging, a renamed field keeps its readers, and rights are set by step", async ({ admin, open }) => {
  const page = await open("admin", "/design/flows/expense");
  await page.getByRole("tab", { name: "Form" }).click();
  const [palette, panel] = [page.getByRole("group", { name: "Add a field" }), page.getByRole("region", { name: "Field settings" })];
  const placed = (name: string) => page.locator(".builder-fields").getByRole("button", { name, exact: true });
  await palette.getByRole("button", { name: "Text", exact: true }).dragTo(placed("Purpose"), { targetPosition: { x: 10, y: 4 } });
  await panel.getByLabel("Label", { exact: true }).fill("Cost centre");
  await panel.getByRole("button", { name: "Move down" }).click();
  await expect(panel.getByLabel("Key")).toHaveValue("cost_centre");

  await placed("Price").click();
  await panel.getByLabel("Key").fill("单价");
  await page.keyboard.press("Enter");
  await placed("Cost").click();
  await expect(panel.getByLabel("Formula", { exact: true })).toHaveValue("单价 * count");
  await expectAccessible(page);
  await page.getByRole("switch", { name: "Try it" }).check();
  await row(page, 0).getByLabel("Price").fill("7");
  await expect(field(page, "total")).toContainText("7.00 USD");

  await page.getByRole("tab", { name: "Who sees and edits what" }).click();
  await page.getByRole("radiogroup", { name: "Cost centre at Finance" }).getByRole("radio", { name: "Edit" }).check();
  await expectAccessible(page);
  const draft = async () => (await admin.send<{ flow: typeof expense }>("GET", "/designs/expense")).flow;
  await expect.poll(async () => (await draft()).nodes[2]?.fields).toEqual({ cost_centre: "edit", trip: "hidden" });
  expect((await draft()).form.slice(0, 2).map(({ key }) => key)).toEqual(["purpose", "cost_centre"]);
});

test("every other kind of field is filled in, stored and shown", async ({ admin, api, open }) => {
  await admin.send("PUT", "/departments/north", { name: "Northern sales" });
  const columns = ["Code", "Supplier"].map((name) => ({ name, type: "text" }));
  await admin.send("PUT", "/tables/suppliers", { name: "Suppliers", columns, rows: [["s1", "Harbour Paper"], ["s2", "Quay Ink"]] });
  const options = ["Desk", "Chair", "Lamp"].map((label) => ({ value: label.toLowerCase(), label }));
  await admin.publish({
    key: "kinds",
    name: "Kinds",
    title: "what",
    form: [
      { key: "what", type: "text", label: "What" },
      { key: "at", type: "date-time", label: "Delivery" },
      { key: "unit", type: "department", label: "For" },
      { key: "urgent", type: "boolean", label: "Urgent" },
      { key: "things", type: "choices", label: "Things", options },
      { key: "supplier", type: "choice", label: "Supplier", table: "suppliers" },
      { key: "earlier", type: "case", label: "Follows" },
    ],
    nodes: [{ id: "start", type: "start" }, { id: "boss", type: "task", name: "Manager", assignees: [{ manager: 1 }] }, { id: "end", type: "end" }],
    edges: edges(["start", "boss", "end"]),
  });
  const earlier = await (await api("eve")).start("kinds", { what: "Shelves" });

  const eve = await open("eve", "/new/kinds", { timezoneId: "Asia/Shanghai" });
  await eve.getByLabel("Delivery").fill("2027-03-05T09:30");
  await pick(eve, "For", "Northern sales");
  await eve.getByRole("radio", { name: "Yes" }).check();
  for (const name of ["Desk", "Lamp"]) await eve.getByRole("checkbox", { name }).check();
  await pick(eve, "Supplier", "Quay Ink");
  await eve.getByRole("combobox", { name: "Follows" }).click();
  await eve.getByRole("option", { name: "Shelves" }).click();
  await expectAccessible(eve);
  await eve.getByRole("button", { name: "Submit" }).click();
  await expect(eve.getByText("With Max").first()).toBeVisible();
  await expect(eve).toHaveURL(/case=/);
  const id = new URL(eve.url()).searchParams.get("case") ?? "";
  const stored = { at: "2027-03-05T01:30:00Z", unit: "north", urgent: true, things: ["desk", "lamp"], supplier: "s2", earlier: earlier.id };
  expect((await admin.case(id)).data).toEqual(stored);

  const max = await open("max", `/cases/${id}`);
  const shown = { at: "01:30", unit: "Northern sales", urgent: "Yes", things: /Desk.*Lamp/, supplier: "Quay Ink", earlier: "Shelves" };
  for (const [key, text] of Object.entries(shown)) await expect(field(max, key)).toContainText(text);
});
