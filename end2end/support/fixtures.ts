import { AxeBuilder } from "@axe-core/playwright";
import { test as base, expect, type BrowserContext, type BrowserContextOptions, type Page } from "@playwright/test";

import { Api } from "./api.ts";
import { PASSWORD, startServer, type Server, type ServerOptions } from "./server.ts";

export { edges, type Api } from "./api.ts";
export { PASSWORD } from "./server.ts";
export { expect };

export const PHONE: BrowserContextOptions = { viewport: { width: 375, height: 740 }, hasTouch: true };

interface Fixtures {
  /** Set with `test.use({ serverOptions: { args: ["--demo"] } })`. */
  serverOptions: ServerOptions;
  /** Each test has a server of its own. */
  server: Server;
  /** The API as a person. */
  api: (username: string) => Promise<Api>;
  admin: Api;
  /** Opens a path in a browser of that person's own, signed in. */
  open: (username: string, path: string, options?: BrowserContextOptions) => Promise<Page>;
  /** What any page has logged as an error. The test fails unless this ends empty. */
  consoleErrors: string[];
}

export const test = base.extend<Fixtures>({
  serverOptions: [{}, { option: true }],
  server: async ({ serverOptions }, use, info) => {
    const server = await startServer(serverOptions);
    await use(server);
    await server.stop();
    if (info.status !== info.expectedStatus) await info.attach("server", { body: server.output() });
  },
  baseURL: async ({ server }, use) => {
    await use(server.url);
  },
  consoleErrors: async ({}, use) => {
    const errors: string[] = [];
    await use(errors);
    expect(errors, "errors in the browser's console").toEqual([]);
  },
  context: async ({ context, consoleErrors }, use) => {
    watch(context, consoleErrors);
    await use(context);
  },
  api: async ({ playwright, baseURL }, use) => {
    const known = new Map<string, Api>();
    await use(async (username) => {
      const api = known.get(username) ?? new Api(await playwright.request.newContext({ baseURL }));
      if (!known.has(username)) await api.send("POST", "/session", { username, password: PASSWORD });
      known.set(username, api);
      return api;
    });
    for (const api of known.values()) await api.request.dispose();
  },
  admin: async ({ api }, use) => {
    await use(await api("admin"));
  },
  open: async ({ browser, api, consoleErrors }, use) => {
    const contexts: BrowserContext[] = [];
    await use(async (username, path, options) => {
      const storageState = await (await api(username)).request.storageState();
      const context = await browser.newContext({ storageState, ...options });
      contexts.push(context);
      watch(context, consoleErrors);
      const page = await context.newPage();
      await page.goto(path);
      return page;
    });
    for (const context of contexts) await context.close();
  },
});

function watch(context: BrowserContext, errors: string[]): void {
  context.on("weberror", (error) => errors.push(error.error().message));
  context.on("console", (message) => {
    // Chromium logs each refusal by the API, and each request made offline. The application handles those.
    const handled = /status of 4\d\d|net::ERR_/.test(message.text()) && message.location().url.includes("/api/v1/");
    if (message.type() === "error" && !handled) errors.push(`${message.text()} (${message.location().url})`);
  });
}

/** Fails on a serious or critical finding of axe, or if the page is wider than its window. */
export async function expectAccessible(page: Page): Promise<void> {
  await expect(page.locator(".loading")).toHaveCount(0);
  const { violations } = await new AxeBuilder({ page }).analyze();
  const grave = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  expect(grave.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html}`))).toEqual([]);
  expect(await page.evaluate(() => document.documentElement.scrollWidth - innerWidth)).toBeLessThanOrEqual(0);
}

/** Chooses in a picker of people, roles or departments. */
export async function pick(page: Page, label: string | RegExp, name: string): Promise<void> {
  await page.getByRole("combobox", { name: label }).fill(name);
  await page.getByRole("listbox").getByRole("option", { name }).first().click();
}
