// Says where two large JSON values first differ, in a few lines.

const SHOWN_CHARACTERS_MAX = 400;

const isNested = (value) => typeof value === "object" && value !== null;
const show = (value) => JSON.stringify(value)?.slice(0, SHOWN_CHARACTERS_MAX) ?? "nothing";

function find(actual, expected, path) {
  if (actual === expected) return undefined;
  if (typeof actual === "string" && typeof expected === "string") {
    const [actualLines, expectedLines] = [actual.split("\n"), expected.split("\n")];
    if (expectedLines.length > 1) return find(actualLines, expectedLines, `${path}.lines`);
  }
  if (!isNested(actual) || !isNested(expected)) return { path, actual, expected };
  if (Array.isArray(actual) !== Array.isArray(expected)) return { path, actual, expected };
  for (const key of Object.keys({ ...expected, ...actual })) {
    const found = find(actual[key], expected[key], `${path}.${key}`);
    if (found) return found;
  }
  return undefined;
}

/** A list with a description of the first difference, or an empty list if there is none. */
export function differences(what, actual, expected) {
  const found = find(actual, expected, "");
  if (!found) return [];
  const place = found.path ? `, at ${found.path.slice(1)}` : "";
  return [
    `${what}${place}\n    expected: ${show(found.expected)}\n    actual:   ${show(found.actual)}`,
  ];
}
