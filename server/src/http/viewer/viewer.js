// Draws the OpenAPI document. Everything is set as text, never as HTML.
const api = await (await fetch("/api/v1/openapi.json")).json();

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.flat().filter(Boolean));
  return node;
}

const soft = (text) => text && element("span", { className: "soft" }, ` ${text}`);
const nameOf = (schema) => schema.$ref?.split("/").pop();
const choices = (schema) => schema.oneOf ?? schema.anyOf ?? schema.allOf;

function typeOf(schema) {
  if (schema.$ref) return nameOf(schema);
  if (schema.enum) return schema.enum.map((value) => JSON.stringify(value)).join(" | ");
  if (schema.items) return `${typeOf(schema.items)}[]`;
  if (choices(schema)) return [...new Set(choices(schema).map(typeOf))].join(schema.allOf ? " & " : " | ");
  return [schema.type ?? "any"].flat().join(" | ");
}

/** The lines below a schema, each as the arguments of `line`. */
function partsOf(schema) {
  if (schema.$ref) {
    const target = api.components.schemas[nameOf(schema)] ?? {};
    return target.enum ? [["", target]] : partsOf(target);
  }
  if (schema.items) return partsOf(schema.items);
  if (choices(schema)) return choices(schema).filter((one) => one.type !== "null").map((one) => ["", one]);
  const label = (key) => (schema.required?.includes(key) ? key : `${key}?`);
  return Object.entries(schema.properties ?? {}).map(([key, property]) => [label(key), property]);
}

/** Parts are drawn when they are opened, since a schema may hold itself. */
function line(label, schema, description = schema.description) {
  const head = [element("code", {}, label && `${label}: `, typeOf(schema)), soft(description)];
  const parts = partsOf(schema);
  if (parts.length === 0) return element("div", {}, head);
  const details = element("details", {}, element("summary", {}, head));
  const draw = () => details.append(element("ul", {}, parts.map((part) => element("li", {}, line(...part)))));
  details.addEventListener("toggle", draw, { once: true });
  return details;
}

function trial(method, path, operation) {
  const address = element("input", { value: path, ariaLabel: "Address" });
  const body = operation.requestBody && element("textarea", { rows: 5, value: "{}", ariaLabel: "Body" });
  const answer = element("pre", { role: "status" });
  const onsubmit = async (event) => {
    event.preventDefault();
    const response = await fetch(address.value, { method, body: body?.value });
    const json = response.headers.get("content-type")?.includes("json");
    const text = json ? JSON.stringify(await response.json(), null, 2) : await response.text();
    answer.textContent = `${response.status}\n${text}`;
  };
  return element("form", { onsubmit }, address, body, element("button", {}, `Send ${method}`), answer);
}

function route(method, path, operation) {
  const access = operation["x-access"];
  const who = { public: "Anyone", "signed-in": "Anyone who is signed in" }[access] ?? `Needs ${access.function}`;
  const part = (title, lines) => (lines.length > 0 ? [element("h3", {}, title), ...lines] : []);
  const schemas = (body) => Object.values(body?.content ?? {}).map((content) => content.schema ?? {});
  const answers = Object.entries(operation.responses).map(([status, answer]) =>
    line(status, schemas(answer)[0] ?? { type: "nothing" }, answer.description),
  );
  const title = [element("span", { className: "method" }, method), element("code", {}, path), soft(operation.summary)];
  return element(
    "details",
    { className: "route" },
    element("summary", {}, title),
    element("p", {}, `${who}. `, operation.description),
    part("Parameters", (operation.parameters ?? []).map((one) => line(one.name, one.schema ?? {}, one.description))),
    part("Body", schemas(operation.requestBody).map((schema) => line("", schema))),
    part("Answers", answers),
    part("Try it, as the person signed in", [trial(method, path, operation)]),
  );
}

const operations = Object.entries(api.paths).flatMap(([path, item]) =>
  Object.entries(item).map(([method, operation]) => [method.toUpperCase(), path, operation]),
);
const byTag = Map.groupBy(operations, ([, , operation]) => operation.tags?.[0] ?? "other");
for (const tag of [...byTag.keys()].sort()) {
  const routes = byTag.get(tag).map((one) => route(...one));
  document.querySelector("main").append(element("section", {}, element("h2", {}, tag), routes));
}
document.querySelector("#filter").addEventListener("input", ({ target }) => {
  for (const one of document.querySelectorAll(".route")) {
    one.hidden = !one.firstChild.textContent.toLowerCase().includes(target.value.toLowerCase());
  }
});
