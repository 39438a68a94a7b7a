import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { createServer, type AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import path from "node:path";

import { expect } from "@playwright/test";

/** The password of `admin`, and of everyone whom a test makes. */
export const PASSWORD = "paper lantern over the bridge";

const BINARY = process.env.BATON_BINARY ?? path.resolve(import.meta.dirname, "../../target/debug/baton");

export interface ServerOptions {
  /** Further arguments of `baton serve`, such as `--demo`. */
  args?: string[];
  /** Further settings. `undefined` takes a default of the tests away. */
  env?: Record<string, string | undefined>;
  /** How many milliseconds it may take to start. */
  patience?: number;
}

export interface Server {
  url: string;
  /** All that it has printed. */
  output(): string;
  stop(): Promise<void>;
}

/** Starts Baton on a free port, with a data folder of its own. */
export async function startServer({ args = [], env = {}, patience = 60_000 }: ServerOptions): Promise<Server> {
  const folder = await mkdtemp(path.join(tmpdir(), "baton-end2end-"));
  const address = `127.0.0.1:${await freePort()}`;
  // A developer's own settings could point the tests at a real database.
  const inherited = Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith("BATON_")));
  const settings = { BATON_LISTEN: address, BATON_DATA_DIR: folder, BATON_ADMIN_PASSWORD: PASSWORD };
  const child = spawn(BINARY, ["serve", ...args], { env: { ...inherited, ...settings, ...env } });
  let output = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (chunk: Buffer) => (output += chunk.toString()));
  const ended = once(child, "close");
  const stop = async () => {
    child.kill("SIGKILL");
    await ended;
    await rm(folder, { recursive: true });
  };

  const url = `http://${address}`;
  const isUp = () => fetch(`${url}/healthz`).then((answer) => answer.ok, () => false);
  const settled = expect.poll(async () => child.exitCode !== null || (await isUp()), { intervals: [50], timeout: patience });
  try {
    await Promise.race([settled.toBe(true), ended]);
    expect(child.exitCode, `Baton stopped:\n${output}`).toBeNull();
  } catch (error) {
    await stop();
    throw error;
  }
  return { url, output: () => output, stop };
}

export async function freePort(): Promise<number> {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), "close");
  return port;
}
