// A site that puts a match on its own page and hears the result by webhook.
// Usage: HAP_URL=... HAP_API_KEY=... node site.mjs PORT
import { createHapClient } from "@hap-hall/client";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { Webhook } from "standardwebhooks";

const { HAP_URL, HAP_API_KEY } = process.env;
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
  response.setHeader("content-type", "text/html; charset=utf-8");
  try {
    if (pathname === "/webhook") return response.end(hear(await text(request), request.headers));
    const page = pathname === "/play" ? await play(searchParams.get("name") ?? "") : home();
    response.end(`<!doctype html><title>Our site</title><h1>Our site</h1>${page}`);
  } catch (error) {
    response.writeHead(400).end(escape(error.message));
  }
}).listen(port, "localhost", () => console.log(`Open http://localhost:${port}`));
