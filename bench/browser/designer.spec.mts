// Times the designer on a flow of 500 nodes, in Chromium. It uses the packages and helpers of the browser tests.

import { test } from "../../end2end/support/fixtures.ts";
import { median, report } from "./figures.mts";

/** Fifty blocks of ten nodes, conditions and parallel branches in turn. */
function largeFlow(): object {
  const nodes: object[] = [{ id: "start", type: "start" }];
  const edges: object[] = [];
  let last = "start";
  for (let block = 0; block < 50; block++) {
    const [split, merge, type] = [`split${block}`, `merge${block}`, block % 2 ? "parallel" : "choice"];
    nodes.push({ id: split, type }, { id: merge, type });
    edges.push({ from: last, to: split });
    for (let branch = 0; branch < 4; branch++) {
      const [one, two] = [`a${block}-${branch}`, `b${block}-${branch}`];
      for (const id of [one, two]) nodes.push({ id, type: "task", name: `Step ${id}`, assignees: [{ manager: 1 }] });
      const when = type === "choice" && branch < 3 ? `amount > ${(3 - branch) * 1000}` : undefined;
      edges.push({ from: split, to: one, when }, { from: one, to: two }, { from: two, to: merge });
    }
    last = merge;
  }
  nodes.push({ id: "end", type: "end" });
  edges.push({ from: last, to: "end" });
  return { format: 1, key: "large", name: "Large", form: [{ key: "amount", type: "money" }], nodes, edges };
}

/** In the page: from a click to the first frame in which there is something `awaited`. */
async function timeClick([selector, awaited]: readonly [string, string]): Promise<number> {
  const began = performance.now();
  document.querySelector<HTMLElement>(selector)?.click();
  do await new Promise(requestAnimationFrame);
  while (!document.querySelector(awaited));
  await new Promise((painted) => setTimeout(painted));
  return performance.now() - began;
}

/** In the page: drags a step for 180 frames, and gives the frames a second. */
async function timeDrag(): Promise<number> {
  const node = document.querySelector('.node:has(.band):not([data-node="start"])');
  const { x, y } = node?.getBoundingClientRect() ?? { x: 0, y: 0 };
  const send = (type: string, by: number) =>
    node?.dispatchEvent(new PointerEvent(type, { bubbles: true, isPrimary: true, buttons: 1, clientX: x + 20 + by, clientY: y + 20 + by }));
  send("pointerdown", 0);
  const began = performance.now();
  for (let frame = 1; frame <= 180; frame++) {
    send("pointermove", frame);
    await new Promise(requestAnimationFrame);
  }
  if (!document.querySelector(".ghost")) throw new Error("nothing was dragged");
  send("pointercancel", 0);
  return 180_000 / (performance.now() - began);
}

test("a flow of 500 nodes", async ({ admin, open }) => {
  await admin.send("POST", "/designs", largeFlow());
  const page = await open("admin", "/design");
  const [opening, editing]: [number[], number[]] = [[], []];
  for (let turn = 0; turn < 5; turn++) {
    if (turn > 0) await page.goBack();
    await page.locator(".design-row").waitFor();
    opening.push(await page.evaluate(timeClick, [".design-row", ".node"] as const));
  }
  // A step at the top moves every other node, which is the most that an edit can do.
  for (let turn = 1; turn <= 9; turn++) {
    await page.locator('[data-plus="0"]').click();
    await page.getByRole("menuitem").first().waitFor();
    editing.push(await page.evaluate(timeClick, [".add-menu button", ".selection .selected"] as const));
    await page.getByRole("application").press("Escape");
  }
  const frames = Math.round(await page.evaluate(timeDrag));
  report({ nodes: 502, open_ms: median(opening), edit_ms: median(editing), drag_frames_per_second: frames });
});
