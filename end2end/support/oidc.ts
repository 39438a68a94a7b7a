import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";

import Provider from "oidc-provider";

export const CLIENT = { client_id: "baton", client_secret: "only for this test" };

export interface IdentityProvider {
  issuer: string;
  /** The claims of each account, by its subject. They can be changed at any time. */
  accounts: Record<string, object>;
  stop(): void;
}

/** A real OpenID Connect provider on loopback. Its sign-in page asks only for the subject. */
export async function startProvider(redirect: string): Promise<IdentityProvider> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  // Another host than Baton's, so that the way back crosses sites as it really does.
  const issuer = `http://localhost:${(server.address() as AddressInfo).port}`;
  const accounts: IdentityProvider["accounts"] = {};
  const provider = new Provider(issuer, {
    clients: [{ ...CLIENT, redirect_uris: [redirect] }],
    claims: { profile: ["name", "preferred_username", "groups"], email: ["email", "email_verified"] },
    features: { devInteractions: { enabled: false } },
    pkce: { required: () => true },
    ttl: { AccessToken: 600, Grant: 600, IdToken: 600, Interaction: 600, Session: 600 },
    findAccount: (_, sub) => ({ accountId: sub, claims: () => ({ sub, ...accounts[sub] }) }),
  });
  const protocol = provider.callback();
  server.on("request", (request, response) => {
    void (request.url?.startsWith("/interaction/") ? signIn(provider, request, response) : protocol(request, response));
  });
  const stop = () => {
    server.close().closeAllConnections();
  };
  return { issuer, accounts, stop };
}

async function signIn(provider: Provider, request: IncomingMessage, response: ServerResponse): Promise<void> {
  const accountId = new URL(request.url ?? "", provider.issuer).searchParams.get("subject");
  if (!accountId) {
    response.setHeader("content-type", "text/html");
    response.end(`<link rel="icon" href="data:,"><form><label>Subject <input name="subject"></label></form>`);
    return;
  }
  const grant = new provider.Grant({ accountId, clientId: CLIENT.client_id });
  grant.addOIDCScope("openid profile email");
  await provider.interactionFinished(request, response, { login: { accountId }, consent: { grantId: await grant.save() } });
}
