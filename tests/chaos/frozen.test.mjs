// The matches that each release froze read the same, verify and play on in this build.
// HAP_FROZEN_DIR names one corpus to check in place of those in tests/chaos/frozen.
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { test } from "node:test";
import { ROOT } from "../system/harness/index.mjs";
import { Asker, mapConcurrently } from "./frozen/calls.mjs";
import {
  checkCalls,
  checkExport,
  checkLists,
  checkPlayingOn,
  checkSearch,
  checkWatch,
} from "./frozen/checks.mjs";
import { readCorpus } from "./frozen/corpus.mjs";
import { correctRated } from "./frozen/corrections.mjs";
import { differences } from "./frozen/difference.mjs";
import { ratedSince } from "./frozen/ratings.mjs";
import { Receiver } from "./frozen/receiver.mjs";
import { Schema } from "./frozen/schema.mjs";
import { outboxEmptied, setAside, startTimer, startWithoutTimer } from "./frozen/server.mjs";
import { checkWebhooks } from "./frozen/webhooks.mjs";

const FROZEN = join(ROOT, "tests/chaos/frozen");
const PROBLEMS_SHOWN_MAX = 20;

const folders = process.env.HAP_FROZEN_DIR
  ? [process.env.HAP_FROZEN_DIR]
  : readdirSync(FROZEN)
      .filter((name) => name.startsWith("format-"))
      .map((name) => join(FROZEN, name));
assert.ok(folders.length > 0, `${FROZEN} holds no corpus`);

function assertNone(problems) {
  const shown = problems.slice(0, PROBLEMS_SHOWN_MAX).join("\n");
  assert.ok(problems.length === 0, `${problems.length} problems, beginning with:\n${shown}`);
}

const checkEach = async (items, check) => (await mapConcurrently(items, check)).flat();

for (const folder of folders) {
  const format = basename(folder);
  const corpus = readCorpus(folder);
  correctRated(corpus.expected);
  const schema = new Schema(corpus.schema);
  const { matches, platform, webhookPort, frozenMs } = corpus.expected;

  /** Each test gets a server of its own, on the dump as it was stored. */
  async function load(t) {
    const server = await startWithoutTimer({ dump: corpus.dump, webhookPort });
    t.after(() => server.stop());
    return new Asker(server, schema);
  }

  test(`${format}: reads give what they gave`, async (t) => {
    const asker = await load(t);
    assertNone([
      ...(await checkEach([...matches, platform], (owner) =>
        checkCalls(asker, owner, owner.reads),
      )),
      ...(await checkEach(matches, (match) => checkWatch(asker, match))),
    ]);
  });

  test(`${format}: exports verify, old and fresh, and agree`, async (t) => {
    const asker = await load(t);
    assertNone(
      await checkEach(
        matches.filter(({ exported }) => exported),
        (match) => checkExport(asker, match),
      ),
    );
  });

  test(`${format}: matches play on to their end, and nothing counts twice`, async (t) => {
    const receiver = await Receiver.start(webhookPort);
    t.after(() => receiver.close());
    const asker = await load(t);
    await startTimer(asker.server);
    const problems = await checkPlayingOn(asker, matches);
    // A match that could not be finished may hold the outbox up, and its problem says more.
    assertNone([...problems, ...(await setAside(asker.server))]);

    await outboxEmptied(asker.server);
    const rated = await ratedSince(asker, platform);
    assertNone([
      ...rated.problems,
      ...differences("the matches rated since the dump", rated.matchIds, platform.ratedLater),
      ...(await checkLists(asker, platform)),
      ...(await checkSearch(asker, matches)),
      ...matches
        .filter(({ webhooks }) => webhooks)
        .flatMap((match) => [
          ...checkWebhooks(match, receiver.requestsOf(match.name), schema, frozenMs),
        ]),
      ...(await setAside(asker.server)),
    ]);
  });

  test(`${format}: the comparison overlooks added fields, and nothing else`, () => {
    const { method, answer } = matches[0].reads.find((read) => read.answer.events);
    const compare = (change) => {
      const reply = structuredClone(answer);
      change(reply.events);
      return differences("events", schema.projectReply(method, reply), answer).length;
    };
    assert.equal(
      compare((events) => (events[0].addedLater = { key: "phase" })),
      0,
    );
    assert.equal(
      compare((events) => (events[0].text += " ")),
      1,
    );
    assert.equal(
      compare((events) => delete events[0].kind),
      1,
    );
    assert.equal(
      compare((events) => (events[0].cards = ["SRB"])),
      1,
    );
    assert.equal(
      compare((events) => events.push(events[0])),
      1,
    );
    assert.equal(
      compare((events) => events.pop()),
      1,
    );
  });
}
