import { readFile } from "node:fs/promises";
import path from "node:path";

import type { Page } from "@playwright/test";

import { expect, expectAccessible, pick, test } from "../support/fixtures.ts";

const SAMPLES = path.resolve(import.meta.dirname, "../../bpmn/tests/files");
const VIEWER = path.resolve(import.meta.dirname, "../node_modules/bpmn-js/dist/bpmn-viewer.production.min.js");

declare const BpmnJS: new (options: { container: HTMLElement }) => {
  importXML(xml: string): Promise<{ warnings: Error[] }>;
};

async function warningsOfBpmnJs(page: Page, xml: string): Promise<string[]> {
  await page.addScriptTag({ path: VIEWER });
  return page.evaluate(async (xml) => {
    const { warnings } = await new BpmnJS({ container: document.body }).importXML(xml);
    return warnings.map((warning) => warning.message);
  }, xml);
}

test("a BPMN file is imported, finished, published, run and exported", async ({ admin, api, open, page: blank }) => {
  await admin.role("lead", "Team lead");
  await admin.role("hr", "Human resources");
  await admin.people({ ann: {}, lea: { roles: ["lead"] }, hal: { roles: ["hr"] } });
  const page = await open("admin", "/design/new");

  await page.locator("input[type=file]").setInputFiles(path.join(SAMPLES, "leave.bpmn"));
  const dialog = page.getByRole("dialog", { name: "Import leave.bpmn" });
  await expect(dialog).toContainText("To-dos before it can be published: 1.");
  await dialog.getByLabel("Pool").selectOption("Travel agency");
  await expect(dialog).toContainText("Steps: 1.");
  await dialog.getByLabel("Pool").selectOption("Company");
  await pick(page, "Role “people-team”", "Human resources");
  await expectAccessible(page);
  await dialog.getByRole("button", { name: "Import" }).click();
  await page.getByRole("button", { name: "Create" }).click();

  await expect(page.getByText("1 problem")).toBeVisible();
  await page.locator("[data-node=review]").click();
  await expect(page.getByText("com.example.Notify").first()).toBeVisible();
  await page.getByRole("button", { name: "Mark as settled" }).click();
  await page.getByRole("button", { name: "Publish" }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Publish" }).click();
  await page.getByRole("button", { name: "Done" }).click();

  const { id } = await (await api("ann")).start("time-off", { days: 5 });
  await (await api("lea")).decide(id);
  expect((await (await api("hal")).decide(id)).status).toBe("completed");

  const download = page.waitForEvent("download");
  await page.getByRole("button", { name: "Import and export" }).click();
  await page.getByText("Export as BPMN").click();
  const xml = await readFile(await (await download).path(), "utf8");
  expect(xml).toContain('camunda:candidateGroups="hr"');
  expect(await warningsOfBpmnJs(blank, xml)).toEqual([]);
});

test("an export with every kind of node opens in bpmn-js without a warning", async ({ admin, page }) => {
  const flow = JSON.parse(await readFile(path.join(SAMPLES, "everything.json"), "utf8")) as object;
  const { xml } = await admin.send<{ xml: string }>("POST", "/bpmn/export", flow);
  expect(await warningsOfBpmnJs(page, xml)).toEqual([]);
  await expect(page.locator(".djs-connection")).toHaveCount(18);
});
