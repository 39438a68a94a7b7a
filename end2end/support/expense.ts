import type { Locator } from "@playwright/test";

import { edges } from "./fixtures.ts";

/** Manager, then Finance, which does not see the days of the trip. */
export const expense = {
  key: "expense",
  name: { en: "Expense claim", zh: "费用报销" },
  serial: "EXP",
  title: "purpose",
  form: [
    { key: "purpose", type: "text", label: "Purpose", required: true },
    { key: "trip", type: "date-range", label: "Trip" },
    { key: "kind", type: "choice", label: "Kind", default: '"travel"', options: [{ value: "travel", label: "Travel" }, { value: "other", label: "Other" }] },
    { key: "why", type: "long-text", label: "Why", required: true, when: 'kind == "other"' },
    { key: "costs", type: "section", label: "Costs", help: "One row for each receipt." },
    {
      key: "lines",
      type: "table",
      label: "Lines",
      required: true,
      columns: [
        { key: "day", type: "date", label: "Day" },
        { key: "item", type: "text", label: "Item", required: true },
        { key: "price", type: "money", currency: "USD", label: "Price", required: true, checks: [{ that: "price > 0", message: "A price is above zero." }] },
        { key: "count", type: "number", label: "Count", default: "1" },
        { key: "cost", type: "money", currency: "USD", label: "Cost", formula: "price * count" },
      ],
    },
    { key: "total", type: "money", currency: "USD", label: "To be paid", formula: "sum(lines.cost)", summary: true },
    { key: "receipts", type: "files", label: "Receipts", required: true },
    { key: "guest", type: "user", label: "Travelled with" },
  ],
  nodes: [
    { id: "start", type: "start" },
    { id: "boss", type: "task", name: "Manager", assignees: [{ manager: 1 }] },
    { id: "books", type: "task", name: "Finance", assignees: [{ role: "accountant" }], fields: { trip: "hidden" } },
    { id: "end", type: "end" },
  ],
  edges: edges(["start", "boss", "books", "end"]),
};

/** A picture of one pixel. */
export const receipt = {
  name: "receipt.png",
  mimeType: "image/png",
  buffer: Buffer.from("iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==", "base64"),
};

export async function paste(input: Locator, text: string): Promise<void> {
  await input.evaluate((element, text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    element.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
  }, text);
}
