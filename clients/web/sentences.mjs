// Finds the page's own sentences. Run by itself, it prints those that still lack a translation:
//
//     node clients/web/sentences.mjs ko
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import ts from "typescript";
import { readLocale } from "./locales.mjs";

const here = fileURLToPath(new URL(".", import.meta.url));

/** The English of each call of `t` or `rich`, or its plural, with the first file that has it. */
export function findSentences() {
  const found = new Map();
  const files = readdirSync(join(here, "src"), { recursive: true }).sort();
  for (const file of files.filter((name) => /\.tsx?$/.test(name))) {
    const visit = (node) => {
      if (ts.isCallExpression(node) && ["t", "rich"].includes(node.expression.text)) {
        const [english] = node.arguments;
        const key = ts.isArrayLiteralExpression(english) ? english.elements[1] : english;
        if (!ts.isStringLiteral(key)) throw new Error(`${file}: a sentence must be a literal`);
        if (!found.has(key.text)) found.set(key.text, file);
      }
      ts.forEachChild(node, visit);
    };
    const source = readFileSync(join(here, "src", file), "utf8");
    visit(ts.createSourceFile(file, source, ts.ScriptTarget.Latest));
  }
  return found;
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const translated = readLocale(`page.${process.argv[2] ?? "ko"}`);
  for (const [sentence, file] of findSentences())
    if (!Object.hasOwn(translated, sentence)) console.log(`${file}: ${JSON.stringify(sentence)}`);
}
