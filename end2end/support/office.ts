import type { Locator, Page } from "@playwright/test";

import { edges, expect, type Api } from "./fixtures.ts";

const task = (id: string, name: string, assignee: object, more: object = {}) => ({ id, type: "task", name, assignees: [assignee], ...more });

/** Manager, then Finance beside Legal, then Director. */
export const purchase = {
  key: "purchase",
  name: { en: "Purchase", zh: "采购申请" },
  goal: "Buy goods or services.",
  category: "Finance",
  icon: "shopping-cart",
  serial: "PO",
  title: "what",
  form: [
    { key: "what", type: "text", label: "What", required: true },
    { key: "amount", type: "money", label: "Amount", required: true, summary: true },
    { key: "note", type: "text", label: "Note", minor: true },
  ],
  nodes: [
    { id: "start", type: "start" },
    task("boss", "Manager", { manager: 1 }),
    { id: "split", type: "parallel" },
    task("finance", "Finance", { role: "accountant" }),
    task("legal", "Legal", { user: "lee" }),
    { id: "join", type: "parallel" },
    task("director", "Director", { user: "dee" }),
    { id: "end", type: "end" },
  ],
  edges: edges(["start", "boss", "split", "finance", "join", "director", "end"], ["split", "legal", "join"]),
};

/** Eve asks, Max is her manager, Gus is the accountant, Lee the lawyer and Dee the director. Sam has no part. */
export async function furnish(admin: Api): Promise<void> {
  await admin.role("accountant", "Accountant");
  await admin.people({ dee: {}, max: { manager: "dee" }, eve: { manager: "max" }, gus: { roles: ["accountant"] }, lee: {}, sam: {} });
  await admin.publish(purchase);
}

/** Starts a purchase as Eve, and has these people approve it in turn. */
export async function requested(api: (username: string) => Promise<Api>, approvers: string[] = [], what = "Laptop"): Promise<string> {
  const { id } = await (await api("eve")).start("purchase", { what, amount: "1200" });
  for (const approver of approvers) await (await api(approver)).decide(id);
  return id;
}

/** Presses a button of the case's bar, and gives its dialog. */
export async function press(page: Page, name: string): Promise<Locator> {
  await page.locator(".action-bar").getByRole("button", { name, exact: true }).click();
  return page.getByRole("dialog");
}

/** Chooses from the case's menu, and gives the dialog. */
export async function choose(page: Page, name: string): Promise<Locator> {
  await press(page, "More");
  await page.getByRole("menuitem", { name }).click();
  return page.getByRole("dialog");
}

export async function confirm(dialog: Locator): Promise<void> {
  await dialog.locator("[type=submit]").click();
  await expect(dialog).toBeHidden();
}

export async function openSteps(api: Api, id: string): Promise<string[]> {
  return (await api.case(id)).items.map((item) => item.step).sort();
}
