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
  {
    // Shared web code reaches a game only through the list of games.
    files: ["clients/web/src/**/*.{ts,tsx}"],
    ignores: ["clients/web/src/games/*/**", "clients/web/src/games/list.ts"],
    rules: {
      "no-restricted-imports": [
        "error",
        {
          patterns: [
            { regex: "(^|/)games/[^/]+/", message: "Add a hook to games/game.ts, and use that." },
          ],
        },
      ],
    },
  },
);
