import { edges, expect, expectAccessible, PHONE, pick, test } from "../support/fixtures.ts";

const ends = [{ id: "start", type: "start" }, { id: "end", type: "end" }];
const payment = {
  key: "payment",
  name: "Payment",
  category: "Finance",
  starters: [{ role: "cashier" }],
  nodes: [...ends, { id: "pay", type: "task", name: "Pay", work: true, assignees: [{ role: "cashier" }], instructions: "Pay on Fridays." }],
  edges: edges(["start", "pay", "end"]),
};
const purchase = {
  key: "purchase",
  name: "Purchase",
  category: "Buying",
  owner: "olga",
  goal: "Buy what the work needs.",
  guidelines: "Ask for <b>three</b> quotations.",
  nodes: [
    ...ends,
    { id: "boss", type: "task", name: "Manager", assignees: [{ manager: 1 }], instructions: "Check the budget." },
    { id: "settle", type: "subflow", name: "Settle", flow: "payment" },
  ],
  edges: edges(["start", "boss", "settle", "end"]),
};

test.beforeEach(async ({ admin }) => {
  await admin.role("cashier", "Cashier");
  await admin.role("publisher", "Publisher");
  await admin.send("PUT", "/roles/publisher/grants", [{ function: "flows.publish" }]);
  await admin.send("PUT", "/departments/treasury", { name: "Treasury" });
  await admin.people({ olga: { roles: ["publisher"] }, ann: { manager: "olga" }, cas: { roles: ["cashier"], department: "treasury" } });
  await admin.publish(payment);
  await admin.publish(purchase);
});

test("an employee browses from a flow down into its sub-flow", async ({ open }) => {
  const page = await open("olga", "/handbook", PHONE);
  const flows = page.getByRole("heading", { level: 3 });
  await expect(flows).toHaveText(["Purchase"]);
  await expectAccessible(page);
  await pick(page, "Department", "Treasury");
  await expect(flows).toHaveText(["Payment"]);

  await page.goto("/handbook");
  await page.getByRole("switch", { name: "Where I have a part" }).click();
  await page.getByRole("link", { name: "Purchase" }).click();
  await expect(page.getByText("Ask for <b>three</b> quotations.")).toBeVisible();
  await expect(page.locator(".handbook-steps > .mine")).toContainText("Check the budget.");
  await expectAccessible(page);
  await page.getByRole("link", { name: "Payment" }).click();
  await expect(page.getByText("Pay on Fridays.")).toBeVisible();
  await page.getByRole("link", { name: "Back" }).click();
  await expect(page.getByText("Buy what the work needs.")).toBeVisible();
});

test("a suggestion is pinned in the designer, and the version that resolves it tells its author", async ({ open }) => {
  const ann = await open("ann", "/handbook/purchase");
  await ann.getByRole("button", { name: "Suggest a change to “Manager”" }).click();
  await ann.getByLabel("What could be better?").fill("Call it Budget check");
  await ann.getByRole("button", { name: "Send" }).click();
  await expect(ann.getByRole("list", { name: "Suggestions" })).toContainText("Call it Budget check");
  await expect(ann.getByRole("button", { name: "Answer" })).toHaveCount(0);

  const olga = await open("olga", "/design/flows/purchase");
  const step = olga.locator('.drawing [data-node="boss"]');
  await expect(step).toContainText("1 suggestion");
  await step.click();
  await olga.getByLabel("Name", { exact: true }).fill("Budget check");
  await olga.getByRole("button", { name: "Answer" }).click();
  await olga.getByLabel("Your answer").fill("Good idea.");
  await olga.getByRole("button", { name: "Send" }).click();
  await expect(olga.getByText("For the next version")).toBeVisible();
  await olga.getByRole("button", { name: "Publish" }).click();
  await expect(olga.getByText("This version resolves 1 accepted suggestion")).toBeVisible();
  await olga.getByRole("dialog").getByRole("button", { name: "Publish" }).click();
  await olga.getByRole("button", { name: "Done" }).click();
  await expect(step).not.toContainText("suggestion");

  await ann.goto("/notifications");
  await ann.getByText("Version 2 resolves your suggestion “Call it Budget check”.").click();
  await expect(ann.getByRole("list", { name: "Suggestions" })).toContainText(/on “Budget check”.*Good idea\..*Resolved in version 2/s);
});
