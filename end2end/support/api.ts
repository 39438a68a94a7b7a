import { expect, type APIRequestContext } from "@playwright/test";

import { PASSWORD } from "./server.ts";

export interface Case {
  id: string;
  status: string;
  data: Record<string, unknown>;
  items: { id: string; step: string; mine?: object }[];
}

export interface User {
  name?: string;
  department?: string;
  manager?: string;
  roles?: string[];
}

/** The JSON API as one person. Every call must succeed. */
export class Api {
  constructor(readonly request: APIRequestContext) {}

  async send<T = unknown>(method: string, path: string, data?: unknown): Promise<T> {
    const answer = await this.request.fetch(`/api/v1${path}`, { method, data });
    const text = await answer.text();
    expect(answer.ok(), `${method} ${path} gave ${answer.status()}: ${text}`).toBe(true);
    return JSON.parse(text || "null") as T;
  }

  /** Makes people in the order given, so a manager comes before their staff. `ann` is named Ann. */
  async people(people: Record<string, User>): Promise<void> {
    for (const [username, user] of Object.entries(people)) {
      const name = username.charAt(0).toUpperCase() + username.slice(1);
      await this.send("PUT", `/users/${username}`, { name, password: PASSWORD, ...user });
    }
  }

  async role(key: string, name: string, parent?: string): Promise<void> {
    await this.send("PUT", `/roles/${key}`, { name, parent });
  }

  async publish(flow: object): Promise<void> {
    await this.send("POST", "/flows", { format: 1, ...flow });
  }

  start(flow: string, data: object = {}): Promise<Case> {
    return this.send("POST", "/cases", { flow, data });
  }

  case(id: string): Promise<Case> {
    return this.send("GET", `/cases/${id}`);
  }

  act(id: string, action: object): Promise<Case> {
    return this.send("POST", `/cases/${id}/actions`, action);
  }

  /** Acts on my open item of a case. */
  async decide(id: string, action = "approve", more: object = {}): Promise<Case> {
    const item = (await this.case(id)).items.find((item) => item.mine);
    expect(item, "an open item of mine").toBeDefined();
    return this.act(id, { action, item: item?.id, ...more });
  }
}

/** The edges along paths of node ids: `edges(["start", "boss", "end"])`. */
export function edges(...paths: string[][]): { from: string; to: string }[] {
  return paths.flatMap((path) => path.flatMap((from, at) => path.slice(at + 1, at + 2).map((to) => ({ from, to }))));
}
