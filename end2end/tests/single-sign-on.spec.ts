import { expect, pick, test } from "../support/fixtures.ts";
import { CLIENT, startProvider } from "../support/oidc.ts";

test("people sign in through OpenID Connect, and their groups give them roles", async ({ open, admin, page, server }) => {
  const provider = await startProvider(`${server.url}/api/v1/session/oidc/callback`);
  const signInAs = async (subject: string) => {
    await page.context().clearCookies();
    await page.goto("/account");
    await page.getByRole("link", { name: "Continue with Example ID" }).click();
    await page.getByLabel("Subject").fill(subject);
    await page.keyboard.press("Enter");
  };
  try {
    await admin.role("accountant", "Accountant");
    const settings = await open("admin", "/admin/providers");
    const form = settings.getByRole("form", { name: "OpenID Connect" });
    await settings.getByRole("switch", { name: "Use OpenID Connect" }).check();
    await form.getByLabel("Name on the sign-in page").fill("Example ID");
    await form.getByLabel("Issuer").fill(provider.issuer);
    await form.getByLabel("Client ID").fill(CLIENT.client_id);
    await form.getByLabel("Client secret").fill(CLIENT.client_secret);
    await form.getByLabel("Add people who are not in the directory").check();
    await form.getByRole("button", { name: "Add a group" }).click();
    await form.getByLabel("Group", { exact: true }).fill("finance");
    await pick(settings, "Role", "Accountant");
    await form.getByRole("button", { name: "Test and save" }).click();
    await expect(settings.getByText("Saved", { exact: true })).toBeVisible();
    expect(JSON.stringify(await admin.send("GET", "/sign-in-settings"))).not.toContain(CLIENT.client_secret);

    provider.accounts.one = { preferred_username: "olga", name: "Olga", groups: ["finance", "chess"] };
    await signInAs("one");
    await expect(page.getByText("Olga · olga")).toBeVisible();
    expect(await admin.send("GET", "/users/olga")).toMatchObject({ roles: ["accountant"] });

    // The subject says who it is, whatever the username has become.
    provider.accounts.one = { preferred_username: "admin", groups: [] };
    await signInAs("one");
    await expect(page.getByText("Olga · olga")).toBeVisible();
    expect(await admin.send("GET", "/users/olga")).toMatchObject({ roles: [] });

    provider.accounts.two = { preferred_username: "admin" };
    await signInAs("two");
    await expect(page.getByRole("alert")).toContainText("signs in another way");

    await page.goto("/api/v1/session/oidc/callback?code=made-up&state=made-up");
    await expect(page.getByRole("alert")).toContainText("did not finish");
  } finally {
    provider.stop();
  }
});
