import path from "node:path";

import tests from "../../end2end/playwright.config.ts";

process.env.BATON_BINARY ??= path.resolve(import.meta.dirname, "../../target/release/baton");

export default { ...tests, testDir: ".", outputDir: "../../target/browser-bench", workers: 1, timeout: 900_000 };
