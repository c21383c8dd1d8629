import js from "@eslint/js";
import { defineConfig, globalIgnores } from "eslint/config";
import globals from "globals";
import typescript from "typescript-eslint";

const WORDS = "[value=/[a-z]{2}/]";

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
    // Words that a person sees or hears go through `t`, so that they can be translated.
    files: ["clients/web/src/**/*.tsx"],
    rules: {
      "no-restricted-syntax": [
        "error",
        ...[
          `JSXText${WORDS}`,
          `:matches(JSXElement, JSXFragment) > JSXExpressionContainer > Literal${WORDS}`,
          `JSXAttribute[name.name=/^(aria-label|label|title|placeholder|hint|confirm|text)$/] > Literal${WORDS}`,
        ].map((selector) => ({ selector, message: "Put these words in t()." })),
      ],
    },
  },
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
