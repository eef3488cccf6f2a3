import { createRequire } from "node:module";
import { URL } from "node:url";

// The linters are those of the extension, so that CI installs them once.
const require = createRequire(new URL("../editors/package.json", import.meta.url));
const js = require("@eslint/js");
const { defineConfig } = require("eslint/config");
const ts = require("typescript-eslint");

export default defineConfig(js.configs.recommended, {
  files: ["**/*.{cjs,mjs}"],
  ignores: ["eslint.config.mjs"],
  extends: [ts.configs.strictTypeChecked],
  languageOptions: { parserOptions: { projectService: true } },
  rules: {
    // tsc knows Node's globals, and checks this.
    "no-undef": "off",
    // The launcher is CommonJS, for `require.resolve`.
    "@typescript-eslint/no-require-imports": "off",
  },
});
