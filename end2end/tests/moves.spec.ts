import { edges, expect, expectAccessible, pick, test } from "../support/fixtures.ts";
import { choose, confirm, furnish, openSteps, press, purchase, requested } from "../support/office.ts";

test.beforeEach(async ({ admin }) => {
  await furnish(admin);
});

test("a return into one branch is previewed, and keeps the other branch", async ({ api, admin, open }) => {
  const id = await requested(api, ["max", "gus", "lee"]);
  const page = await open("dee", `/cases/${id}`);
  const dialog = await press(page, "Return");
  await dialog.getByLabel("Return to").selectOption("Finance");
  const preview = dialog.getByRole("list", { name: "What will happen" });
  await expect(preview).toContainText("Reopens Finance for Gus");
  await expect(preview).toContainText("Closes Director for Dee");
  await expect(preview).toContainText(/Keeps .*Legal/);
  expect(await openSteps(admin, id)).toEqual(["director"]);
  await expectAccessible(page);
  await dialog.getByLabel("Comment").fill("Wrong cost centre");
  await confirm(dialog);
  await expect(page.getByRole("region", { name: "Progress" })).toContainText("Wrong cost centre");
  expect(await openSteps(admin, id)).toEqual(["finance"]);
});

test("after a return straight back, a minor change asks nobody again and is shown", async ({ api, admin, open }) => {
  const id = await requested(api, ["max", "gus", "lee"]);
  const dee = await open("dee", `/cases/${id}`);
  const dialog = await press(dee, "Return");
  await dialog.getByLabel("Return to").selectOption("Start");
  await dialog.getByLabel("Then come straight back").check();
  await dialog.getByLabel("Comment").fill("Say who it is for");
  await confirm(dialog);

  const eve = await open("eve", `/cases/${id}`);
  await expect(eve.getByText("Dee: “Say who it is for”")).toBeVisible();
  await eve.getByLabel("Note").fill("For the new hire");
  await confirm(await press(eve, "Resubmit"));
  expect(await openSteps(admin, id)).toEqual(["director"]);

  await expect(dee.locator(".case-notes").getByText("Changed: Note")).toBeVisible();
  await confirm(await press(dee, "Approve"));
  expect((await admin.case(id)).status).toBe("completed");
});

test("a decision is withdrawn until the next step is taken up, and then the menu says why not", async ({ api, admin, open }) => {
  const id = await requested(api, ["max"]);
  const page = await open("max", `/cases/${id}`);
  const dialog = await press(page, "Withdraw my decision");
  await expect(dialog).toContainText("Closes Legal for Lee");
  await confirm(dialog);
  expect(await openSteps(admin, id)).toEqual(["boss"]);

  await confirm(await press(page, "Approve"));
  await (await api("gus")).decide(id, "claim");
  await expect(page.getByText("Waiting for Gus")).toBeVisible();
  await press(page, "More");
  const withdraw = page.getByRole("menuitem", { name: "Withdraw my decision" });
  await expect(withdraw).toBeDisabled();
  await expect(withdraw).toContainText("“Finance” has already been taken up");
});

test("a signer is added, removed and added again, and decides first", async ({ api, admin, open }) => {
  const id = await requested(api);
  const page = await open("max", `/cases/${id}`);
  let dialog = await choose(page, "Add signers");
  await pick(page, "Signers", "Eve");
  await expect(dialog).toContainText("Eve made this request");
  await dialog.getByRole("button", { name: "Remove Eve" }).click();
  await pick(page, "Signers", "Lee");
  await dialog.getByLabel("When they decide").selectOption("At the same time as me");
  await confirm(dialog);
  await expect(page.getByText("Waiting for Lee")).toBeVisible();

  dialog = await choose(page, "Remove signers");
  await dialog.getByLabel("Lee").check();
  await confirm(dialog);
  dialog = await choose(page, "Add signers");
  await pick(page, "Signers", "Sam");
  await confirm(dialog);
  await expect(page.getByText("Waiting for Sam")).toBeVisible();
  await expect(page.getByRole("button", { name: "Approve" })).toHaveCount(0);

  await (await api("sam")).decide(id);
  await confirm(await press(page, "Approve"));
  expect(await openSteps(admin, id)).toEqual(["finance", "legal"]);
});

test("an item is claimed, released, held, delegated and transferred", async ({ api, open }) => {
  const id = await requested(api, ["max"]);
  const page = await open("gus", `/cases/${id}`);
  await choose(page, "Claim");
  await expect(page.getByText("Waiting for Gus")).toBeVisible();
  await choose(page, "Release");
  await expect(page.getByText("Waiting for Accountant (role)")).toBeVisible();
  await confirm(await choose(page, "Put on hold"));
  await expect(page.getByText("On hold", { exact: true })).toBeVisible();

  await choose(page, "Delegate");
  await pick(page, "To", "Sam");
  await confirm(page.getByRole("dialog"));
  await (await api("sam")).decide(id);
  await expect(page.getByText("Your decision at Finance")).toBeVisible();
  await choose(page, "Transfer");
  await pick(page, "To", "Dee");
  await confirm(page.getByRole("dialog"));
  expect((await (await api("dee")).case(id)).items.filter((item) => item.mine)).toMatchObject([{ step: "finance" }]);
});

test("a decision on a form that changed behind the dialog is refused, and the comment stays", async ({ api, admin, open }) => {
  const id = await requested(api);
  const page = await open("max", `/cases/${id}`);
  const dialog = await press(page, "Approve");
  await dialog.getByLabel("Comment").fill("Fine at this price");
  await admin.act(id, { action: "edit", data: { amount: "9900" } });
  await expect(page.locator(".case-notes").getByText("Changed: Amount")).toBeVisible();
  await confirm(dialog);
  await expect(page.locator(".toast")).toContainText("The form has changed since you opened it");
  expect(await openSteps(admin, id)).toEqual(["boss"]);
  await expect((await press(page, "Approve")).getByLabel("Comment")).toHaveValue("Fine at this price");
});

test("a case manager edits, reassigns, jumps, suspends and terminates", async ({ api, admin, open }) => {
  const id = await requested(api, ["max"]);
  const page = await open("admin", "/cases");
  await expectAccessible(page);
  await page.getByRole("link", { name: "Laptop" }).click();

  let dialog = await choose(page, "Edit the form");
  await dialog.getByLabel("Amount").fill("1,350.50");
  await confirm(dialog);
  await expect(page.getByText("No longer stands")).toBeVisible();

  await page.getByRole("button", { name: "Manage Legal" }).click();
  await page.getByRole("menuitem", { name: "Reassign" }).click();
  await pick(page, "To", "Sam");
  await confirm(dialog);
  await expect(page.getByText("Waiting for Sam")).toBeVisible();

  dialog = await choose(page, "Jump ahead");
  await dialog.getByLabel("Jump to").selectOption("Director");
  await expect(dialog).toContainText("Opens Director for Dee");
  await expect(dialog).toContainText("Closes Legal for Sam");
  await confirm(dialog);
  expect(await openSteps(admin, id)).toEqual(["director"]);

  await confirm(await choose(page, "Suspend"));
  await confirm(await press(page, "Resume"));
  await confirm(await choose(page, "Terminate"));
  expect(await admin.case(id)).toMatchObject({ status: "terminated", data: { amount: expect.stringMatching(/^1350\.50?$/)  } });
});

test("a case moves to a new version once passing over its new step is confirmed, and gains a task", async ({ api, admin, open }) => {
  const id = await requested(api, ["max"]);
  await admin.publish({
    ...purchase,
    nodes: [...purchase.nodes, { id: "audit", type: "task", name: "Audit", assignees: [{ user: "sam" }] }],
    edges: edges(["start", "boss", "audit", "split", "finance", "join", "director", "end"], ["split", "legal", "join"]),
  });
  const page = await open("admin", `/cases/${id}`);
  const dialog = await choose(page, "Change its route");
  await dialog.getByLabel("Move from version 1 to").selectOption({ index: 1 });
  await dialog.getByLabel("Pass over Audit").check();
  await expect(dialog).toContainText("Legal stays with Lee");
  await confirm(dialog);
  expect(await admin.case(id)).toMatchObject({ flow: { version: 2 } });

  await choose(page, "Change its route");
  await dialog.getByRole("tab", { name: "Insert a task" }).click();
  await dialog.getByLabel("Before").selectOption("Director");
  await dialog.getByLabel("Name of the task").fill("Second opinion");
  await pick(page, "Who is asked", "Sam");
  await confirm(dialog);
  for (const approver of ["lee", "gus"]) await (await api(approver)).decide(id);
  await expect(page.getByText("Waiting for Sam")).toBeVisible();
});

test("people are picked for later steps, an incident is retried, and an exception ends the case", async ({ admin, open }) => {
  await admin.role("buyer", "Buyer");
  await admin.publish({
    key: "sample",
    name: "Sample order",
    nodes: [
      { id: "start", type: "start" },
      { id: "peer", type: "task", name: "Peer", assignees: [{ picked: { by: "initiator" } }] },
      { id: "expert", type: "task", name: "Expert", assignees: [{ picked: { by: "previous", from: [{ role: "accountant" }] } }] },
      { id: "buy", type: "task", name: "Buying", assignees: [{ role: "buyer" }] },
      { id: "end", type: "end" },
    ],
    edges: edges(["start", "peer", "expert", "buy", "end"]),
    exceptions: [{ key: "gone", name: "Out of stock", then: { end: "failed" } }],
  });
  const eve = await open("eve", "/new/sample");
  await pick(eve, "Who is asked at “Peer”", "Sam");
  await eve.getByRole("button", { name: "Submit" }).click();
  await eve.waitForURL(/case=/);
  const id = new URL(eve.url()).searchParams.get("case") ?? "";

  const sam = await open("sam", `/cases/${id}`);
  const dialog = await press(sam, "Approve");
  await dialog.getByRole("combobox").click();
  await expect(dialog.getByRole("option")).toHaveText(["Gus"]);
  await dialog.getByRole("option").click();
  await confirm(dialog);

  const page = await open("admin", `/cases/${id}`);
  await page.getByRole("button", { name: "Manage Expert: Gus" }).click();
  await page.getByRole("menuitem", { name: "Close the item" }).click();
  await confirm(page.getByRole("dialog"));
  await expect(page.getByText("“Buying” is stuck. There is nobody to ask."), "in a note and in the progress").toHaveCount(2);
  await confirm(await press(page, "Retry"));
  await confirm(await choose(page, "Raise: Out of stock"));
  expect((await admin.case(id)).status).toBe("failed");
});
