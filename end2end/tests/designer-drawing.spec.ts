import { company, links, Studio, template, type Flow } from "../support/designer.ts";
import { edges, expect, expectAccessible, PHONE, pick, test } from "../support/fixtures.ts";

const task = (id: string) => ({ id, type: "task", name: id, assignees: [{ manager: 1 }] });
const trip = {
  format: 1,
  key: "trip",
  name: "Trip",
  form: [{ key: "amount", type: "money", label: "Amount" }],
  nodes: [{ id: "start", type: "start" }, task("One"), task("Two"), { id: "end", type: "end" }],
  edges: edges(["start", "One", "Two", "end"]),
};

test.beforeEach(({ admin }) => company(admin));

test("the purchase template is built from an empty canvas by mouse, simulated, published and run", async ({ open, api }) => {
  const page = await open("mia", "/design");
  const studio = new Studio(page);
  await page.getByRole("link", { name: "New flow" }).click();
  await page.getByRole("button", { name: "Empty canvas" }).click();
  await page.getByRole("dialog").getByLabel("Name").fill("Purchase");
  await studio.button("Create").click();

  await studio.tab("Form");
  const fields = { Item: "Text", Amount: "Money", Technical: "Yes or no", Reason: "Long text", Order: "Text" };
  for (const [label, kind] of Object.entries(fields)) {
    await page.getByRole("group", { name: "Add a field" }).getByRole("button", { name: kind, exact: true }).click();
    await page.getByLabel("Label", { exact: true }).fill(label);
    await page.getByLabel("Label", { exact: true }).blur();
  }
  await studio.tab("Steps");

  const step = async (place: string, kind: string, name: string, who: string) => {
    await studio.add(place, kind, name);
    if (kind !== "Approval") await studio.button("Add people").click();
    const isRole = !who.startsWith("The ");
    await studio.panel.getByLabel("Who", { exact: true }).selectOption({ label: isRole ? "A role" : who });
    if (isRole) await pick(page, /^Role$/, who);
  };
  const onlyIf = async (field: string, value?: string) => {
    await studio.panel.getByText("Only if…").click();
    await studio.condition(field, value);
  };
  await step("after Start", "Approval", "Manager", "The initiator's manager");
  await step("after Manager", "Approval", "IT review", "IT support");
  await onlyIf("Technical");
  await studio.add("after IT review", "Condition", "How much?");
  await expect(page.locator(".problem-count")).toHaveText("1 problem");
  await studio.condition("Amount", "10,000");
  await step("after the branches meet", "Work", "Place the order", "Purchaser");
  await step("after Place the order", "Work", "Confirm delivery", "The initiator");
  await step("after Confirm delivery", "Approval", "Check the invoice", "Accountant");
  await step("after Check the invoice", "Work", "Pay", "Cashier");
  await step("after Pay", "Notice", "Tell the manager", "The initiator's manager");
  await step("to branch 2 of How much?", "Approval", "Department head", "The initiator's department head");
  await step("to branch 1 of How much?", "Work", "Get quotations", "Purchaser");
  await step("after Get quotations", "Approval", "Executive", "Executive");
  await onlyIf("Amount", "100000");
  await studio.add("after Get quotations", "Parallel branches", "Review");
  await step("to branch 1 of Review", "Approval", "Budget", "Finance lead");
  await step("to branch 2 of Review", "Approval", "Legal", "Legal");
  await expect(studio.card("Executive")).toContainText("If Amount > 100,000");
  await expectAccessible(page);

  const steps = (flow: Flow) =>
    flow.nodes.filter((node) => node.assignees).map((node) => JSON.stringify([node.type, node.work, node.assignees, node.when])).sort();
  const drawn = await studio.saved();
  expect(links(drawn)).toEqual(links(template("purchase")));
  expect(steps(drawn)).toEqual(steps(template("purchase")));

  await studio.tab("Try it");
  await pick(page, "Started by", "Ann");
  await studio.panel.getByLabel("Amount").fill("20000");
  await expect(page.getByRole("list", { name: "Route" })).toContainText(/Manager Ben.*Get quotations.*Budget.*Legal.*Pay/);
  await studio.button("Start the simulation").click();
  await studio.button("Approve").click();
  await expect(studio.card("Get quotations")).toHaveClass(/open/);
  await studio.button("Return to Manager").click();
  await studio.button("Approve").click();
  await page.getByLabel("Act as").selectOption({ label: "Ben · acted before" });
  await studio.button("Withdraw at Manager").click();
  await expect(studio.card("Manager")).toHaveClass(/open/);
  await page.getByLabel("Name of the test").fill("There and back");
  await studio.button("Keep").click();
  await expect(page.locator(".saved-runs")).toContainText("Passes");
  await expect(await studio.publish()).toContainText("Version 1 is published");

  const { id } = await (await api("ann")).start("purchase", { amount: 20000 });
  for (const person of ["ben", "cat", "ben", "cat", "cat", "ann", "ben"]) await (await api(person)).decide(id);
  expect((await (await api("cat")).decide(id)).status).toBe("completed");
});

test("a flow is drawn, simulated and published by keyboard alone", async ({ open, api }) => {
  const blank = { ...trip, nodes: [trip.nodes[0], trip.nodes[3]], edges: edges(["start", "end"]) };
  await (await api("mia")).send("POST", "/designs", blank);
  const page = await open("mia", "/design/flows/trip");
  const studio = new Studio(page);
  const keys = async (...keys: string[]) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  const tabTo = async (target: ReturnType<typeof page.locator>, key = "Tab") => {
    await expect(target).toBeVisible();
    for (let left = 40; left > 0 && !(await target.evaluate((it) => it === document.activeElement)); left--) await keys(key);
    await expect(target).toBeFocused();
  };
  const add = async (name: string, ...toItem: string[]) => {
    await expect(page.getByRole("menuitem").first()).toBeFocused();
    await keys(...toItem, "Enter");
    await expect(studio.panel.getByLabel("Name", { exact: true })).toBeFocused();
    await page.keyboard.type(name);
  };

  await tabTo(page.getByRole("application"));
  await keys("ArrowDown", "ArrowDown", "Enter");
  await add("Boss");
  await keys("Escape", "+");
  await add("Size", "ArrowDown", "ArrowRight");
  await tabTo(studio.button("Write as a formula"));
  await keys("Enter", "Shift+Tab");
  await page.keyboard.type("amo");
  await expect(page.getByRole("listbox", { name: "Names" })).toContainText("amount");
  await keys("Enter");
  await page.keyboard.type(" > ");
  await expect(page.locator(".expression-fault")).toBeVisible();
  await page.keyboard.type("500");
  await keys("Escape", "+");
  await add("Again");
  await keys("Escape", "Control+c", "Control+v", "Delete", "Control+z", "Control+y");
  const wanted = ["start > Boss", "Boss > Size", "Size > Again if amount > 500", "Size > choice", "Again > choice", "choice > end"];
  expect(links(await studio.saved())).toEqual(wanted.sort());

  await tabTo(page.getByRole("tab", { name: "Steps" }), "Shift+Tab");
  await keys("ArrowRight", "ArrowRight", "ArrowRight");
  await tabTo(studio.panel.getByLabel("Amount"));
  await page.keyboard.type("20");
  for (const name of ["Start the simulation", "Approve"]) {
    await tabTo(studio.button(name));
    await keys("Enter");
  }
  await expect(studio.panel).toContainText("The case is completed.");
  await tabTo(studio.button("Publish"), "Shift+Tab");
  await keys("Enter");
  await tabTo(page.getByRole("dialog").getByRole("button", { name: "Publish" }));
  await keys("Enter");
  await expect(page.getByRole("dialog")).toContainText("Version 1 is published");

  const { id } = await (await api("ann")).start("trip", { amount: 900 });
  await (await api("ben")).decide(id);
  expect((await (await api("ben")).decide(id)).status).toBe("completed");
});

test("steps are dragged, arranged freely, linked into a fault that is shown, and tidied up", async ({ open, api }) => {
  await (await api("mia")).send("POST", "/designs", trip);
  const page = await open("mia", "/design/flows/trip");
  const studio = new Studio(page);
  await studio.drag(page.getByRole("group", { name: "Palette" }).getByRole("button", { name: "Parallel" }), studio.plus("after Two"));
  await studio.button("Fit to view").click();
  await studio.drag(studio.card("One"), studio.plus("to branch 1 of Parallel branches"));
  const nested = await studio.saved();
  expect(links(nested)).toEqual(["One > parallel", "Two > parallel", "parallel > One", "parallel > end", "parallel > parallel", "start > Two"]);

  await studio.button("Arrange freely").click();
  const before = (await studio.saved()).nodes[2]?.position;
  await studio.drag(studio.card("Two"), { x: -160, y: 0 });
  expect((await studio.saved()).nodes[2]?.position).not.toEqual(before);
  await studio.drag(studio.button("Drag to draw a link"), studio.card("One"));
  await page.locator(".problem-count").click();
  await studio.panel.getByRole("listitem").filter({ hasText: /wait|stuck/ }).getByRole("button", { name: "Show me" }).click();
  await expect(studio.card("Two")).toHaveClass(/taken/);
  await expect(page.locator(".node.problem").first()).toBeVisible();

  await studio.button("Undo").click();
  await studio.button("Tidy up").click();
  expect(await studio.saved()).toEqual(nested);
  await page.getByRole("searchbox", { name: "Find a step" }).fill("two");
  await expect(studio.panel.getByLabel("Name", { exact: true })).toHaveValue("Two");
});

test("on a phone, in Chinese, a step is added and moved by touch", async ({ open, api }) => {
  await (await api("mia")).send("POST", "/designs", trip);
  const page = await open("mia", "/design/flows/trip", { ...PHONE, locale: "zh-CN" });
  const studio = new Studio(page);
  await studio.button("添加：“Two”之后").tap();
  await page.getByRole("menuitem", { name: "审批" }).tap();
  await page.getByLabel("名称", { exact: true }).fill("复核");
  await expectAccessible(page);
  await studio.button("更多操作").tap();
  await page.getByRole("menuitem", { name: "移到其他位置" }).tap();
  await studio.button("适应窗口").tap();
  await studio.button("添加：“One”之后").tap();
  const draft = async () => links((await (await api("mia")).send<{ flow: Flow }>("GET", "/designs/trip")).flow);
  await expect.poll(draft).toEqual(["One > 复核", "Two > end", "start > One", "复核 > Two"]);
});
