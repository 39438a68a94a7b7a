import { readFile } from "node:fs/promises";

import { Ajv2020 } from "ajv/dist/2020.js";

import { company, links, Studio, template } from "../support/designer.ts";
import { expect, expectAccessible, test } from "../support/fixtures.ts";

test.beforeEach(({ admin }) => company(admin));

test("two people who edit one draft are told, and a locked step stays", async ({ open }) => {
  const mia = new Studio(await open("mia", "/design/new"));
  await mia.page.getByRole("button", { name: "Expense claim" }).click();
  await expectAccessible(mia.page);
  await mia.button("Create").click();
  await expect(mia.card("Manager")).toBeVisible();
  const max = new Studio(await open("max", "/design/flows/expense"));
  await expect(max.card("Manager")).toBeVisible();

  await mia.card("Accounts").click();
  await mia.panel.getByText("Lock", { exact: true }).click();
  await mia.panel.getByLabel("Only the owner may change").check();
  const locked = await mia.saved();
  await max.add("after Start", "Approval", "Extra");
  await expect(max.page.getByRole("dialog")).toContainText(/Mia changed.*Accounts lock.*You changed.*Extra added/s);
  expect(await mia.saved()).toEqual(locked);

  await max.button("Take theirs").click();
  await expect(max.card("Extra")).toHaveCount(0);
  await max.card("Accounts").click();
  await max.page.keyboard.press("Delete");
  await expect(max.page.getByText("“Accounts” is locked")).toBeVisible();
  await max.add("after Start", "Approval", "Extra");
  expect(links(await max.saved())).toContain("Extra > Manager");
});

test("a second version is tried on real cases, takes them over, and is compared and taken back", async ({ open, api }) => {
  await (await api("mia")).publish({ ...template("expense"), owner: "mia" });
  const claim = { purpose: "Taxi", lines: [{ date: "2027-01-02", kind: "travel", amount: 900 }] };
  const { id } = await (await api("ann")).start("expense", claim);
  const studio = new Studio(await open("mia", "/design/flows/expense"));
  const { page } = studio;
  await studio.card("How much?").click();
  await studio.panel.getByLabel("Value", { exact: true }).fill("500");
  await studio.button("Publish").click();
  const dialog = page.getByRole("dialog");
  await expect(dialog).toContainText(/How much\? conditions.*1 of 1 would go differently.*Taxi · Ann.*Finance lead/s);
  await expectAccessible(page);
  await dialog.getByLabel("Note").fill("A lower limit");
  await dialog.getByRole("button", { name: "Publish" }).click();
  await dialog.getByRole("button", { name: "See which can move" }).click();
  await dialog.getByRole("button", { name: "Move 1 to version 2" }).click();
  await expect(dialog).toContainText("1 of 1 moved to version 2");
  expect(await (await api("ann")).case(id)).toMatchObject({ flow: { version: 2 } });
  await studio.button("Done").click();

  await studio.tab("Versions");
  await expect(page.getByRole("table")).toContainText("A lower limit");
  await page.getByLabel("From", { exact: true }).selectOption({ label: "Version 1" });
  await expect(page.locator(".node.changed")).toHaveCount(2);
  await studio.button("Retire the flow").click();
  await studio.button("Retire").click();
  await expect(studio.button("Retired: allow new cases again")).toBeVisible();
  await studio.button("Restore as draft").last().click();
  await expect(page.getByText("Version 1 is now the draft")).toBeVisible();
  expect(links(await studio.saved())).toEqual(links(template("expense")));
});

test("a flow goes out as JSON, SVG and PNG, and a file that is no flow changes nothing", async ({ open, api }) => {
  await (await api("mia")).send("POST", "/designs", template("expense"));
  const studio = new Studio(await open("mia", "/design/flows/expense"));
  const { page } = studio;
  const exported = async (format: string) => {
    await studio.button("Import and export").click();
    const download = page.waitForEvent("download");
    await page.getByRole("menuitem", { name: `Export as ${format}` }).click();
    return readFile(await (await download).path());
  };
  const draft = await studio.saved();
  expect(JSON.parse((await exported("JSON")).toString())).toEqual(draft);
  expect((await exported("SVG")).toString()).toMatch(/^<svg xmlns=.*fill="rgb.*Total &gt; 5,000/s);
  expect((await exported("PNG")).subarray(1, 4).toString()).toBe("PNG");

  const give = (text: string) =>
    page.locator(".studio-import input").setInputFiles({ name: "flow.json", mimeType: "application/json", buffer: Buffer.from(text) });
  await give('{\n"format": 1,\n"nodez": []}');
  await expect(page.getByText(/line 3.*unknown key `nodez`/)).toBeVisible();
  await expect(studio.button("Undo")).toBeDisabled();
  await give(`\uFEFF${JSON.stringify(template("purchase"), null, 2).replaceAll("\n", "\r\n")}`);
  await expect(studio.card("Get quotations")).toBeVisible();
  expect(await studio.saved()).toMatchObject({ key: "expense", owner: "mia", serial: "PO" });
});

test("the JSON Schema takes the templates and refuses a misspelt key", async ({ admin }) => {
  const schema = await admin.send<object>("GET", "/flow.schema.json");
  const validate = new Ajv2020({ strict: false, validateFormats: false }).compile(schema);
  for (const key of ["leave", "expense", "purchase", "contract", "seal-use", "onboarding", "travel", "access-request"]) {
    expect(validate(template(key)), `${key}: ${JSON.stringify(validate.errors)}`).toBe(true);
  }
  const flow = template("leave");
  expect(validate({ ...flow, nodes: flow.nodes.map((node) => ({ ...node, asignees: [] })) })).toBe(false);
});
