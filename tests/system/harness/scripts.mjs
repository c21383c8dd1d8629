// The web client as a server gives it out.
import assert from "node:assert/strict";

/** The text of app.js and of every script that it can load. Each of them must be served. */
export async function servedScripts(url) {
  const names = new Set(["app.js"]);
  let all = "";
  for (const name of names) {
    const response = await fetch(`${url}/${name}`);
    assert.match(response.headers.get("content-type"), /javascript/, name);
    const text = await response.text();
    for (const [, other] of text.matchAll(/"\.\/([\w-]+\.js)"/g)) names.add(other);
    all += text;
  }
  return all;
}
