// Compares the webhooks that a loaded match posts with those that the release posted for it.
//
// A match's `webhooks` are its `secret`, whether it `isDiscord` or `hasFilter`, the posts that were
// `delivered` before the dump, the `refusedId` of one that was being tried again, and the posts that
// the release made `later`, as the match was played to its end. With `isWholeGame`, Discord gets
// more than the round reports that release 0.1.0 posted.
import { Webhook } from "standardwebhooks";
import { differences } from "./difference.mjs";

/** A request as a corpus keeps it. */
export function postOf({ headers, body }, isDiscord, schema) {
  const payload = JSON.parse(body);
  return {
    id: headers["webhook-id"],
    body: isDiscord ? payload : schema.project("WebhookPayload", payload),
  };
}

function* checkStandard(what, posts, { delivered, later, hasFilter }, frozenMs) {
  const numbers = posts.map(({ body }) => body.data.seq);
  const types = (all) => all.map(({ body }) => body.type);
  // The types that a filter leaves out use up numbers too.
  if (hasFilter) yield* differences(`${what}: their types`, types(posts), types(later));
  else
    yield* differences(
      `${what}: their numbers`,
      numbers,
      numbers.map((_, i) => delivered.length + i + 1),
    );
  // Those about what happened after the dump hold times, and may be more if a reminder fell due.
  const owed = (all) => all.filter(({ body }) => Date.parse(body.timestamp) <= frozenMs);
  yield* differences(`${what}: those that were owed`, owed(posts), owed(later));
  yield* differences(`${what}: the last`, posts.at(-1)?.body.type, later.at(-1)?.body.type);
}

const bodiesOf = (posts) => posts.map(({ body }) => body);

/** The posts of results, without their deadlines. The others vary with the outage since the dump. */
const resultsOf = (posts) =>
  posts
    .map(({ body }) => body.content.replaceAll(/<t:\d+/g, "<t:"))
    .filter((content) => /(the result|Final standings)\*\*/.test(content));

/** A round report holds no time, so all of them must be as they were. */
function* checkDiscord(what, posts, { later, isWholeGame }) {
  const lasting = isWholeGame ? resultsOf : bodiesOf;
  yield* differences(what, lasting(posts), lasting(later));
}

/** `requests` are all that the receiver has got for the match since the dump was loaded. */
export function* checkWebhooks({ name, webhooks }, requests, schema, frozenMs) {
  const what = `${name}: the webhooks`;
  const ids = new Set(webhooks.delivered.map(({ id }) => id));
  const posts = requests.map((request) => postOf(request, webhooks.isDiscord, schema));
  for (const [i, { id }] of posts.entries()) {
    if (ids.has(id)) yield `${what}: ${id} was posted twice`;
    ids.add(id);
    try {
      new Webhook(webhooks.secret).verify(requests[i].body, requests[i].headers);
    } catch (error) {
      yield `${what}: ${id} is not signed with the match's secret: ${error.message}`;
    }
  }
  // The receiver may have acted on a post that it refused, and knows it again by its id.
  if (webhooks.refusedId)
    yield* differences(`${what}: the first id`, posts[0]?.id, webhooks.refusedId);
  yield* (webhooks.isDiscord ? checkDiscord : checkStandard)(what, posts, webhooks, frozenMs);
}
