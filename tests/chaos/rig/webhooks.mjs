// What the deployment's webhook must have heard of matches that were played to their end.
import { isDeepStrictEqual } from "node:util";
import { until } from "../../system/harness/index.mjs";

/** Each match's webhooks in the order of their first arrival, and the ids whose body changed. */
function sortOut(requests) {
  const [bodies, byMatch, changed] = [new Map(), new Map(), []];
  for (const { headers, body } of requests) {
    const id = headers["webhook-id"];
    if (bodies.has(id)) {
      if (bodies.get(id) !== body) changed.push(id);
      continue;
    }
    bodies.set(id, body);
    const payload = JSON.parse(body);
    if (!byMatch.has(payload.data.matchId)) byMatch.set(payload.data.matchId, []);
    byMatch.get(payload.data.matchId).push(payload);
  }
  return { byMatch, changed };
}

function* problemsOfMatch({ match, seats }, payloads = []) {
  const gap = payloads.findIndex(({ data }, index) => data.seq !== index + 1);
  if (gap >= 0) yield `${match.id}: webhook ${gap + 1} was lost, or came out of order`;
  const results = payloads.filter(({ type }) => type === "match.finished");
  const usersOf = (list) => list.map(({ userId }) => userId).sort();
  if (results.length !== 1) yield `${match.id}: ${results.length} results were sent`;
  else if (!isDeepStrictEqual(usersOf(results[0].data.standings), usersOf(seats)))
    yield `${match.id}: its result names other users`;
}

/** Repeats are allowed, if they have the same id and body. */
export async function checkWebhooks(receiver, tables, limitMs) {
  let problems;
  const probe = () => {
    const { byMatch, changed } = sortOut(receiver.requests);
    problems = [
      ...changed.map((id) => `${id} came again with another body`),
      ...tables.flatMap((table) => [...problemsOfMatch(table, byMatch.get(table.match.id))]),
    ];
    return problems.length === 0;
  };
  await until("every webhook", probe, { limitMs, everyMs: 250 }).catch(() => {});
  return problems;
}
