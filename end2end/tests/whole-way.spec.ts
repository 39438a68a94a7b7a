import type { Page } from "@playwright/test";

import { Studio } from "../support/designer.ts";
import { expect, expectAccessible, PASSWORD, pick, test } from "../support/fixtures.ts";
import { confirm, press } from "../support/office.ts";

const link = (page: Page, name: string) => page.getByRole("link", { name, exact: true });

test("an admin makes a role and a person, a manager draws and publishes, and a request is approved", async ({ admin, open, page }) => {
  test.slow();
  await admin.role("designer", "Designer");
  await admin.send("PUT", "/roles/designer/grants", [{ function: "flows" }]);
  await admin.people({ max: { roles: ["designer"] }, eve: { manager: "max" }, lee: {} });

  await test.step("the admin signs in, and makes a role and its member", async () => {
    await page.goto("/admin/roles");
    await page.getByLabel("Username").fill("admin");
    await expectAccessible(page);
    await page.getByLabel("Password").fill(PASSWORD);
    await page.keyboard.press("Enter");
    const dialog = page.getByRole("dialog");
    await page.getByRole("button", { name: "New role" }).click();
    await dialog.getByLabel("Name").fill("Accountant");
    await confirm(dialog);
    await link(page, "People").click();
    await page.getByRole("button", { name: "New person" }).click();
    await dialog.getByRole("textbox", { name: "Name", exact: true }).fill("Gus");
    await dialog.getByLabel("Username").fill("gus");
    await dialog.getByLabel("Password").fill(PASSWORD);
    await pick(page, "Roles", "Accountant");
    await confirm(dialog);
    await page.getByRole("button", { name: "Account:" }).click();
    await page.getByRole("menuitem", { name: "Sign out" }).click();
    await expect(page.getByRole("heading", { name: "Sign in" })).toBeVisible();
  });

  const max = await open("max", "/design/new");
  await test.step("the manager draws a condition with a parallel block, and publishes", async () => {
    const studio = new Studio(max);
    await max.getByRole("button", { name: "Empty canvas" }).click();
    await max.getByRole("dialog").getByLabel("Name").fill("Expense claim");
    await studio.button("Create").click();
    await studio.tab("Form");
    await max.getByRole("group", { name: "Add a field" }).getByRole("button", { name: "Money" }).click();
    await max.getByLabel("Label", { exact: true }).fill("Amount");
    await studio.tab("Steps");
    await studio.add("after Start", "Approval", "Manager");
    await studio.add("after Manager", "Condition", "Size");
    await studio.condition("Amount", "5000");
    await studio.add("to branch 1 of Size", "Parallel branches", "Review");
    await studio.add("to branch 1 of Review", "Approval", "Finance");
    await studio.panel.getByLabel("Who", { exact: true }).selectOption("A role");
    await pick(max, /^Role$/, "Accountant");
    await studio.add("to branch 2 of Review", "Approval", "Legal");
    await studio.panel.getByLabel("Who", { exact: true }).selectOption("A person");
    await pick(max, /^Person$/, "Lee");
    await expect(await studio.publish()).toContainText("Version 1 is published");
    await studio.button("Done").click();
  });

  const eve = await open("eve", "/new");
  await test.step("the employee submits, and the route follows the amount", async () => {
    await expect(eve.getByRole("link", { name: /^(Design|Admin|Cases)$/ })).toHaveCount(0);
    await eve.getByRole("link", { name: "Expense claim" }).click();
    const route = eve.getByRole("region", { name: "Who will be asked" }).getByRole("listitem");
    await eve.getByLabel("Amount").fill("100");
    await expect(route).toHaveText([/Manager\s*Max/]);
    await eve.getByLabel("Amount").fill("8,000");
    await expect(route).toHaveText([/Manager\s*Max/, /Finance\s*Accountant/, /Legal\s*Lee/]);
    await eve.getByRole("button", { name: "Submit" }).click();
    await expect(eve.getByRole("region", { name: "Submitted" })).toContainText("8,000");
  });

  await test.step("the approvers finish it", async () => {
    await max.getByRole("link", { name: "Inbox" }).click();
    for (const approver of [max, await open("gus", "/"), await open("lee", "/")]) {
      await approver.getByRole("region", { name: "Pending" }).getByRole("link", { name: "Expense claim" }).click();
      const dialog = await press(approver, "Approve");
      await dialog.getByLabel("Comment").fill("Looks right");
      await confirm(dialog);
      await expect(approver.getByText("You are all caught up")).toBeVisible();
    }
    await link(eve, "Completed").click();
    await eve.getByRole("region", { name: "Completed" }).getByRole("link", { name: "Expense claim" }).click();
    await expect(eve.locator(".case-heading")).toContainText("Completed");
    await expect(eve.getByText("Looks right")).toHaveCount(3);
    await eve.getByRole("tab", { name: "Diagram" }).click();
    await expect(new Studio(eve).card("Finance")).toHaveClass(/taken/);
    await expectAccessible(eve);
  });
});
