// Loads the dump as the test will, and notes what the release makes of it.
import assert from "node:assert/strict";
import { sleep } from "../../../system/harness/index.mjs";
import { Asker, frozenAnswer, mapConcurrently, replay } from "../calls.mjs";
import { UNHURRIED_SECONDS, endingOf, finish, forEachRunning } from "../finish.mjs";
import { ratedSince } from "../ratings.mjs";
import { outboxEmptied, startTimer, startWithoutTimer } from "../server.mjs";
import { postOf } from "../webhooks.mjs";
import { readMatch, readPlatform } from "./reads.mjs";
import { LONG_OUTAGE_MS } from "./scenarios/clock.mjs";

async function describe(asker, { name, matchId, callers, resends }) {
  const match = { name, matchId, callers, resends };
  if (!(await readMatch(asker, match))) return match;
  match.exported = await asker.export(match);
  const { code, stdout, stderr } = await replay(match.exported);
  assert.equal(code, 0, `${name}: ${stderr}`);
  match.printed = stdout;
  return match;
}

/** The test must have time to act in each phase, or its ending would depend on the machine. */
function checkTimeLeft(match, timerStoppedMs) {
  const { phase, deadline, settings } = frozenAnswer(match, "spectator", "GetView").view;
  if (!deadline || phase === "break" || settings.phaseLengths[phase] < UNHURRIED_SECONDS) return;
  const secondsLeft = (Date.parse(deadline) - timerStoppedMs) / 1000;
  assert.ok(secondsLeft >= UNHURRIED_SECONDS, `${match.name} has only ${secondsLeft} s left`);
}

async function playOn(asker, match, { isErased }) {
  for (const resend of match.resends) {
    const answer = await asker.answer(match, resend);
    // An erasure changes the names in the replies.
    if (!isErased) assert.deepEqual(answer, resend.answer, `${match.name}: ${resend.method}`);
    resend.answer = answer;
  }
  if (match.exported) return;
  const { seats } = await finish(asker, match);
  // How bots play is no part of what is frozen.
  if (!seats.some(({ bot }) => bot)) match.ending = endingOf(await asker.export(match));
}

/** `before` and `after` are the requests that the receiver got before and after the dump. */
function describeWebhooks({ created, settings }, before, after, schema) {
  const isDiscord = /discord/i.test(settings.webhook.format ?? "");
  const posts = (requests) =>
    requests
      .filter(({ status }) => status === 200)
      .map((request) => postOf(request, isDiscord, schema));
  const refusedId = before.find(({ status }) => status === 503)?.headers["webhook-id"];
  return {
    secret: created.webhookSecret,
    isDiscord,
    isWholeGame: isDiscord,
    hasFilter: Boolean(settings.webhook.types),
    delivered: posts(before),
    refusedId,
    later: posts(after),
  };
}

export async function noteExpectations(world, { dump, schema, frozenMs, timerStoppedMs }) {
  const { tables, receiver, webhookPort } = world;
  const before = tables.map(({ name }) => receiver.requestsOf(name));
  receiver.requests = [];
  receiver.statuses.clear();

  const server = await startWithoutTimer({ dump, webhookPort });
  try {
    const asker = new Asker(server, schema);
    const matches = await mapConcurrently(tables, (table) => describe(asker, table));
    const platform = await readPlatform(asker, world);
    for (const match of matches) checkTimeLeft(match, timerStoppedMs);

    // The stored Gyul! Hap! rounds must be void now, as they will be whenever the test runs.
    await sleep(Math.max(0, frozenMs + LONG_OUTAGE_MS - Date.now()));
    await startTimer(server);
    const playOnOne = (match) => playOn(asker, match, tables[matches.indexOf(match)]);
    await forEachRunning(matches, playOnOne);
    await mapConcurrently(
      matches.filter(({ exported }) => exported),
      playOnOne,
    );
    await outboxEmptied(server);
    platform.ratedLater = (await ratedSince(asker, platform)).matchIds;
    for (const [i, table] of tables.entries()) {
      if (!table.settings?.webhook) continue;
      matches[i].webhooks = describeWebhooks(
        table,
        before[i],
        receiver.requestsOf(table.name),
        schema,
      );
    }
    return { frozenMs, webhookPort, platform, matches };
  } finally {
    await server.stop();
  }
}
