import type { Page } from "@playwright/test";

import { edges, expect, expectAccessible, PASSWORD, PHONE, pick, test } from "../support/fixtures.ts";

const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });
const inDialog = (page: Page, name: string) => page.getByRole("dialog").last().getByRole("button", { name, exact: true });

test("an import is previewed, mended and applied", async ({ open, admin }) => {
  const page = await open("admin", "/admin/import");
  const choose = (buffer: Buffer) => page.getByLabel("Choose a file").setInputFiles({ name: "people.csv", mimeType: "text/csv", buffer });
  await choose(Buffer.from("Username,Name,Manager\namy,Amy,ben\nben,Ben,nobody\n"));
  await expect(page.getByRole("row", { name: /3.*“nobody” does not exist/ })).toBeVisible();
  await expect(button(page, "Import")).toHaveCount(0);

  // 蔡明, in GB18030.
  await choose(Buffer.concat([Buffer.from("Username,Name,Manager\namy,Amy,cai\ncai,"), Buffer.from("b2ccc3f7", "hex")]));
  await expect(page.getByRole("alert")).toContainText("not text in UTF-8");
  await page.getByLabel("Encoding").selectOption({ label: "GB18030 (Chinese Excel)" });
  await expect(page.getByRole("row", { name: /New.*蔡明/ })).toBeVisible();
  expect(await admin.send("GET", "/users")).toMatchObject({ total: 1 });
  await button(page, "Import").click();
  await expect(page.getByText("Imported: 2 new")).toBeVisible();

  await page.getByRole("link", { name: "People", exact: true }).click();
  await expect(page.getByRole("row", { name: /Amy.*蔡明/ })).toBeVisible();
});

test("a grant takes effect for someone who is already signed in", async ({ open, admin }) => {
  await admin.people({ ann: {} });
  const [page, ann] = [await open("admin", "/admin/roles"), await open("ann", "/account")];
  await expect(ann.getByText("Only what everyone may")).toBeVisible();

  await button(page, "New role").click();
  await page.getByRole("dialog").getByLabel("Name").fill("Internal auditor");
  await inDialog(page, "Save").click();
  await button(page, "Grant functions").click();
  await page.getByLabel("Read the audit log").check();
  await inDialog(page, "Grant").click();
  await expect(page.getByRole("row", { name: "Read the audit log" })).toBeVisible();
  await page.getByRole("tab", { name: "Members" }).click();
  await button(page, "Add people").click();
  await pick(page, "People", "Ann");
  await inDialog(page, "Add").click();
  await expect(page.getByRole("link", { name: "Ann" })).toBeVisible();

  await ann.getByRole("link", { name: "New request" }).click();
  await ann.getByRole("link", { name: "Admin" }).click();
  await expect(ann.getByRole("row", { name: /Changed person ann.*internal-auditor/ })).toBeVisible();
  await expect(ann.getByRole("link", { name: "Roles" })).toHaveCount(0);

  await page.getByRole("link", { name: "Ann" }).click();
  await expect(page.getByRole("row", { name: /Read the audit log.*Everywhere.*Internal auditor/ })).toBeVisible();
});

test("a department moves by drag, and without", async ({ open, admin }) => {
  for (const name of ["Sales", "East", "Law"]) await admin.send("PUT", `/departments/${name.toLowerCase()}`, { name });
  const page = await open("admin", "/admin/departments");
  const node = (name: string) => page.locator(".tree").getByRole("link", { name });
  await node("East").dragTo(node("Sales"));
  await expect(page.locator(".tree a")).toHaveText(["Law", "Sales", "East"]);
  expect(await admin.send("GET", "/departments/east")).toMatchObject({ parent: "sales" });

  await node("Sales").click();
  await button(page, "Rename or move").click();
  await expect(page.getByLabel("Under", { exact: true }).getByRole("option")).toHaveText(["(the top level)", "Law"]);
  await page.getByLabel("Under", { exact: true }).selectOption({ label: "Law" });
  await inDialog(page, "Save").click();
  await expect(page.getByRole("dialog")).toHaveCount(0);
  await page.getByRole("searchbox", { name: "Search", exact: true }).fill("sal");
  await expect(page.locator(".tree a")).toHaveText(["Law", "Sales"]);
});

test("a leaver's work is handed over in one go", async ({ open, admin, api }) => {
  await admin.people({ ben: {}, cat: {}, ann: { manager: "ben" } });
  const sign = { id: "sign", type: "task", name: "Signature", assignees: [{ user: "ben" }] };
  const nodes = [{ id: "start", type: "start" }, sign, { id: "end", type: "end" }];
  await admin.publish({ key: "order", name: "Order", nodes, edges: edges(["start", "sign", "end"]) });
  const { id } = await (await api("ann")).start("order");

  const page = await open("admin", "/admin/people/ben");
  await button(page, "More").click();
  await page.getByRole("menuitem", { name: "Hand over or deactivate" }).click();
  await expect(page.getByRole("dialog").getByRole("listitem")).toHaveText(["Order · Signature (1)", /Order · Signature.*under way: 1/, "Ann"]);
  await pick(page, "Successor", "Cat");
  await inDialog(page, "Confirm").click();
  await expect(page.getByText("Deactivated: they cannot sign in")).toBeVisible();

  expect(await (await api("cat")).decide(id)).toMatchObject({ status: "completed" });
  expect(await admin.send("GET", "/users/ann")).toMatchObject({ manager: "cat" });
});

test("a new person is invited by link, and changes their password", async ({ open, page, api }) => {
  const admin = await open("admin", "/admin/people");
  await button(admin, "New person").click();
  await admin.getByRole("textbox", { name: "Name", exact: true }).fill("Dee");
  await admin.getByRole("textbox", { name: "Username" }).fill("admin");
  await inDialog(admin, "Save").click();
  await expect(admin.getByRole("alert")).toContainText("already taken");
  await admin.getByRole("textbox", { name: "Username" }).fill("dee");
  await inDialog(admin, "Save").click();
  await button(admin, "Make an invitation link").click();

  await page.goto(await admin.getByRole("status", { name: "One-time link" }).innerText());
  await page.getByLabel("New password").fill("password1234");
  await button(page, "Save and sign in").click();
  await expect(page.getByRole("alert")).toContainText("easy to guess");
  await page.getByLabel("New password").fill("quiet violet harbour anvil");
  await button(page, "Save and sign in").click();
  await button(page, "Account: Dee").click();
  await page.getByRole("menuitem", { name: "My account" }).click();
  await button(page, "Change password").click();
  await page.getByLabel("Present password").fill("quiet violet harbour anvil");
  await page.getByLabel("New password").fill(PASSWORD);
  await inDialog(page, "Save").click();
  await expect(page.getByRole("dialog")).toHaveCount(0);
  expect(await (await api("dee")).send("GET", "/session")).toMatchObject({ name: "Dee" });
});

test("a token is shown once, and works until it is revoked", async ({ open, request }) => {
  const page = await open("admin", "/admin/tokens");
  await button(page, "New service account").click();
  await page.getByRole("textbox", { name: "Name", exact: true }).fill("Log shipper");
  await inDialog(page, "Save").click();
  await button(page, "New token").click();
  await page.getByRole("textbox", { name: "Name", exact: true }).fill("Nightly");
  await inDialog(page, "Grant functions").click();
  await page.getByLabel("Read the audit log").check();
  await inDialog(page, "Grant").click();
  await inDialog(page, "Make the token").click();
  const headers = { authorization: `Bearer ${await page.getByRole("status", { name: "Token" }).innerText()}` };
  await inDialog(page, "Done").click();
  expect((await request.get("/api/v1/audit", { headers })).status()).toBe(200);

  await button(page, "Revoke").click();
  await inDialog(page, "Revoke").click();
  await expect(page.getByText("It has no token yet.")).toBeVisible();
  expect((await request.get("/api/v1/audit", { headers })).status()).toBe(401);
});

test.describe("with the sample company", () => {
  test.use({ serverOptions: { args: ["--demo"] } });

  test("the admin screens are accessible, and fit a phone", async ({ open }) => {
    const page = await open("admin", "/admin/people", PHONE);
    const screens = { Departments: "Legal 法务部", Roles: "Cashier 出纳", "Audit log": "Signed in", Online: "This browser" };
    for (const [screen, text] of Object.entries(screens)) {
      await page.getByRole("link", { name: screen }).click();
      await expect(page.getByText(text).first()).toBeVisible();
      await expectAccessible(page);
    }
  });
});
