import js from "@eslint/js";
import { defineConfig, globalIgnores } from "eslint/config";
import globals from "globals";
import typescript from "typescript-eslint";

export default defineConfig(
  globalIgnores(["build*/", "data/", "**/dist/", "clients/js/src/gen/"]),
  js.configs.recommended,
  { rules: { eqeqeq: "error", "prefer-const": "error" } },
  { files: ["**/*.{js,mjs}"], languageOptions: { globals: globals.node } },
  {
    // These hand functions to a page.
    files: ["tests/browser/**", "tests/system/**", "clients/js/examples/**"],
    languageOptions: { globals: globals.browser },
  },
  { files: ["**/*.{ts,tsx}"], extends: [typescript.configs.strict] },
);
