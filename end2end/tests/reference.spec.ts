import { edges, expect, expectAccessible, PHONE, pick, test } from "../support/fixtures.ts";

test("an admin imports an approval matrix, mends its gap, and a case follows it", async ({ admin, api, open }) => {
  await admin.people({ ann: {}, ben: {}, zoe: {} });
  const page = await open("admin", "/admin/tables");
  await page.getByRole("button", { name: "New table" }).click();
  await page.getByLabel("Name").fill("Limits");
  await page.getByLabel("Rows are found by").selectOption("Bands of a number, such as an amount");
  await page.getByRole("button", { name: "Create" }).click();

  const buffer = Buffer.from('Approval limits\r\nfrom,below,approver\r\n,"4,999",Ben\r\n"5,000",,Ben\r\n');
  await page.locator("input[type=file]").setInputFiles({ name: "limits.csv", mimeType: "text/csv", buffer });
  await page.getByRole("button", { name: "Save" }).click();
  await expect(page.getByRole("table")).toContainText("No band covers the numbers from 4999 up to 5000.");
  await expectAccessible(page);
  await page.getByLabel("Row 1, column 2").fill("5000");
  await pick(page, "Row 2, column 3", "Zoe");
  await page.getByRole("button", { name: "Save" }).click();
  await expect(page.getByLabel("Row 2, column 1")).toHaveValue("5000");

  await admin.publish({
    key: "spend",
    name: "Spend",
    form: [{ key: "amount", type: "money" }],
    nodes: [
      { id: "start", type: "start" },
      { id: "sign", type: "task", assignees: [{ expression: await page.locator(".lookup-usage").innerText() }] },
      { id: "end", type: "end" },
    ],
    edges: edges(["start", "sign", "end"]),
  });
  const { id } = await (await api("ann")).start("spend", { amount: 5000 });
  expect((await (await api("zoe")).decide(id)).status).toBe("completed");
});

test("a calendar is set up on a phone", async ({ admin, open }) => {
  const page = await open("admin", "/admin/calendars", PHONE);
  await page.getByRole("button", { name: "New calendar" }).click();
  await page.getByLabel("Name").fill("China");
  await page.getByLabel("Time zone").selectOption("Asia/Shanghai");
  await page.getByLabel("Sat", { exact: true }).check();
  await page.getByLabel("Holidays").fill("01/05/2027");
  await expect(page.getByRole("dialog")).toContainText("which is the day and which the month");
  await expectAccessible(page);
  await page.getByLabel("Holidays").fill("2027年5月1日\n2027-10-01 ~ 2027-10-02");
  await page.getByRole("button", { name: "Save" }).click();

  await page.getByRole("button", { name: "China" }).click();
  await expect(page.getByLabel("Holidays")).toHaveValue("2027-05-01\n2027-10-01 ~ 2027-10-02\n");
  expect(await admin.send("GET", "/calendars")).toMatchObject({
    china: { zone: "Asia/Shanghai", weekdays: [1, 2, 3, 4, 5, 6], holidays: ["2027-05-01", "2027-10-01", "2027-10-02"] },
  });
});
