import { Ajv2020 } from "ajv/dist/2020.js";

import { expect, test } from "../support/fixtures.ts";

interface Document {
  paths: Record<string, { get?: { responses: Record<string, { content?: Record<string, { schema?: object }> }> } }>;
  components: object;
}

test.use({ serverOptions: { args: ["--demo", "--demo-cases", "50"] } });

test("what the sample company answers fits the OpenAPI document", async ({ admin }) => {
  const { paths, components } = await admin.send<Document>("GET", "/openapi.json");
  const { items } = await admin.send<{ items: { case: string }[] }>("GET", "/cases?flow=purchase");
  const blanks = { id: items[0]?.case, key: "purchase", username: "marco", version: "1", list: "completed" };
  const ajv = new Ajv2020({ strict: false, validateFormats: false, inlineRefs: false }).addSchema({ $id: "baton", components });
  const fits = (schema: object, value: unknown) => {
    const validate = ajv.compile(JSON.parse(JSON.stringify(schema).replaceAll('"#/', '"baton#/')) as object);
    return validate(value) || JSON.stringify(validate.errors?.slice(-3));
  };
  let checked = 0;
  for (const [path, { get }] of Object.entries(paths)) {
    const schema = get?.responses["200"]?.content?.["application/json"]?.schema;
    const answer = schema && (await admin.request.get(path.replace(/{(\w+)}/g, (_, name: keyof typeof blanks) => blanks[name] ?? name)));
    if (!answer?.ok() || !schema) continue;
    expect.soft(fits(schema, await answer.json()), path).toBe(true);
    checked++;
  }
  expect(checked).toBeGreaterThan(50);
  expect(fits({ $ref: "#/components/schemas/Request" }, { action: "approve", item: "1", comment: "Fine." })).toBe(true);
});
