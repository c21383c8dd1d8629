// A site that puts a match on its own page and hears the result by webhook.
// Given HAP_JWT_SECRET, it also frames the whole hall at /hall, with its visitor signed in.
// Usage: HAP_URL=... HAP_API_KEY=... node site.mjs PORT
import { createHapClient } from "@hap-hall/client";
import { createHmac } from "node:crypto";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { Webhook } from "standardwebhooks";

const { HAP_URL, HAP_API_KEY, HAP_JWT_SECRET } = process.env;
const port = Number(process.argv[2] ?? 3000);
const hap = createHapClient({ url: HAP_URL, token: HAP_API_KEY });

// A real site keeps these in its database, by match id.
const secrets = new Map();
const results = new Map();

const escape = (words) => String(words).replace(/[&<>"]/g, (sign) => `&#${sign.charCodeAt(0)};`);

function home() {
  return `<form action="/play"><input name="name" aria-label="Name" required> <button>Play</button></form>
    <ul>${[...results.values()].map((line) => `<li>${escape(line)}</li>`).join("")}</ul>`;
}

async function play(name) {
  const { matchId, seats, webhookSecret } = await hap.lobby.createMatch({
    game: "gyul-hap",
    seats: [{ name, userId: name }], // A real site gives its own id of the user who is signed in.
    gyulRules: { rounds: 2, skipTest: true },
    phaseLengths: { countdown: 2 },
    webhook: { url: `http://localhost:${port}/webhook` },
  });
  secrets.set(matchId, webhookSecret);
  return `<iframe title="Gyul! Hap!" src="${HAP_URL}/#/play/${matchId}/${seats[0].token}"
    style="width: 100%; height: 90vh; border: 0"></iframe> <a href="/">Results</a>`;
}

/** A JWT that lasts ten minutes. Any JWT library makes the same with HS256. */
function tokenFor(name) {
  if (!HAP_JWT_SECRET) throw new Error("Set HAP_JWT_SECRET, here and on the server.");
  const claims = { sub: name, name, exp: Math.floor(Date.now() / 1000) + 600 };
  const signed = [{ alg: "HS256", typ: "JWT" }, claims]
    .map((part) => Buffer.from(JSON.stringify(part)).toString("base64url"))
    .join(".");
  return `${signed}.${createHmac("sha256", HAP_JWT_SECRET).update(signed).digest("base64url")}`;
}

function hall(name) {
  return `<iframe title="Hap Hall" src="${HAP_URL}/#/user/${tokenFor(name)}"
    style="width: 100%; height: 90vh; border: 0"></iframe>
    <script>
      const hall = document.querySelector("iframe");
      const { origin } = new URL(hall.src);
      addEventListener("message", async (event) => {
        if (event.origin !== origin || event.data?.type !== "hap.token-needed") return;
        const response = await fetch("/token" + location.search);
        if (!response.ok) return;
        hall.contentWindow.postMessage({ type: "hap.token", token: await response.text() }, origin);
      });
    </script>`;
}

/** Throws on a bad signature. A webhook may come twice, which `set` does not mind. */
function hear(body, headers) {
  const secret = secrets.get(JSON.parse(body).data.matchId);
  const { type, data } = new Webhook(secret).verify(body, headers);
  if (type !== "match.finished") return;
  const [winner] = data.standings;
  results.set(data.matchId, `${winner.name} scored ${winner.score}`);
}

createServer(async (request, response) => {
  const { pathname, searchParams } = new URL(request.url, "http://localhost");
  const name = searchParams.get("name") ?? ""; // A real site takes the user from its own session.
  response.setHeader("content-type", "text/html; charset=utf-8");
  try {
    if (pathname === "/webhook") return response.end(hear(await text(request), request.headers));
    if (pathname === "/token") return response.end(tokenFor(name));
    const page = await ({ "/play": play, "/hall": hall }[pathname] ?? home)(name);
    response.end(`<!doctype html><title>Our site</title><h1>Our site</h1>${page}`);
  } catch (error) {
    response.writeHead(400).end(escape(error.message));
  }
}).listen(port, "localhost", () => console.log(`Open http://localhost:${port}`));
