import { readFileSync } from "node:fs";
import path from "node:path";

import { expect, type Locator, type Page } from "@playwright/test";

import type { Api } from "./api.ts";

export interface Flow {
  key: string;
  form: { key: string; type: string }[];
  nodes: { id: string; type: string; name?: string | { en: string }; position?: object; [key: string]: unknown }[];
  edges: { from: string; to: string; when?: string; on?: string }[];
}

export function template(key: string): Flow {
  return JSON.parse(readFileSync(path.resolve(import.meta.dirname, `../../templates/${key}.json`), "utf8")) as Flow;
}

/** Mia and Max design. Ann reports to Ben, and each role of the templates has one member. */
export async function company(admin: Api): Promise<void> {
  const roles = { executive: "Executive", "finance-lead": "Finance lead", accountant: "Accountant", cashier: "Cashier" };
  const more = { legal: "Legal", purchaser: "Purchaser", "it-support": "IT support", designer: "Designer" };
  for (const [key, name] of Object.entries({ ...roles, ...more })) await admin.role(key, name);
  await admin.send("PUT", "/roles/designer/grants", [{ function: "flows" }, { function: "cases" }]);
  await admin.people({
    ben: { roles: ["executive", "finance-lead", "accountant"] },
    cat: { manager: "ben", roles: ["cashier", "legal", "purchaser", "it-support"] },
    ann: { manager: "ben" },
    mia: { manager: "ben", roles: ["designer"] },
    max: { manager: "ben", roles: ["designer"] },
  });
}

/** The designer, as a person with a mouse uses it. */
export class Studio {
  readonly panel: Locator;

  constructor(readonly page: Page) {
    this.panel = page.getByRole("complementary");
  }

  card(name: string): Locator {
    return this.page.locator(".node").filter({ has: this.page.locator(".name").getByText(name, { exact: true }) });
  }

  plus(place: string): Locator {
    return this.page.getByRole("button", { name: `Add ${place}`, exact: true });
  }

  button(name: string): Locator {
    return this.page.getByRole("button", { name, exact: true });
  }

  async tab(name: string): Promise<void> {
    await this.page.getByRole("tab", { name, exact: true }).click();
  }

  async add(place: string, kind: string, name: string): Promise<void> {
    await this.button("Fit to view").click();
    await this.plus(place).last().click();
    await this.page.getByRole("menuitem", { name: new RegExp(`^${kind} `) }).click();
    await expect(this.panel.getByLabel("Name", { exact: true })).toBeFocused();
    await this.page.keyboard.insertText(name);
  }

  /** Builds a condition of one clause, within a part of the panel. */
  async condition(field: string, value?: string): Promise<void> {
    await this.panel.getByRole("button", { name: "Add a condition" }).click();
    await this.panel.getByLabel("Field", { exact: true }).selectOption({ label: field });
    if (value) await this.panel.getByLabel("Value", { exact: true }).fill(value);
  }

  async drag(from: Locator, to: Locator | { x: number; y: number }): Promise<void> {
    const start = await centre(from);
    const end = "x" in to ? { x: start.x + to.x, y: start.y + to.y } : await centre(to);
    await this.page.mouse.move(start.x, start.y);
    await this.page.mouse.down();
    await this.page.mouse.move(end.x, end.y, { steps: 4 });
    await this.page.mouse.up();
  }

  async publish(note = ""): Promise<Locator> {
    await this.button("Publish").click();
    const dialog = this.page.getByRole("dialog");
    await dialog.getByLabel("Note").fill(note);
    await dialog.getByRole("button", { name: "Publish" }).click();
    return dialog;
  }

  /** The draft as the server has it, once it is saved. */
  async saved(): Promise<Flow> {
    await expect(this.page.locator(".save-status")).toHaveText("Saved");
    const key = this.page.url().split("/").pop() ?? "";
    const answer = await this.page.request.get(new URL(`/api/v1/designs/${key}`, this.page.url()).href);
    return ((await answer.json()) as { flow: Flow }).flow;
  }
}

/** Each link as `from > to`, by the nodes' names, sorted. */
export function links(flow: Flow): string[] {
  const name = (id: string) => {
    const node = flow.nodes.find((node) => node.id === id);
    return (typeof node?.name === "object" ? node.name.en : node?.name) ?? node?.type ?? id;
  };
  return flow.edges.map(({ from, to, when }) => `${name(from)} > ${name(to)}${when ? ` if ${when}` : ""}`).sort();
}

async function centre(locator: Locator): Promise<{ x: number; y: number }> {
  const box = await locator.boundingBox();
  if (!box) throw new Error("it is not on the screen");
  return { x: box.x + box.width / 2, y: box.y + box.height / 2 };
}
