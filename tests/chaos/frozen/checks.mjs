// Compares what this build makes of a frozen match with what the release did. Each check returns a
// list of problems.
import { isDeepStrictEqual } from "node:util";
import { until } from "../../system/harness/index.mjs";
import { tokenOf } from "./callers.mjs";
import { frozenAnswer, isOver, mapConcurrently, replay } from "./calls.mjs";
import { pictureContents } from "./corrections.mjs";
import { differences } from "./difference.mjs";
import { endingOf, finish, forEachRunning } from "./finish.mjs";

/** Makes the reads or the resends of a match or of the platform again. */
export async function checkCalls(asker, owner, calls) {
  const problems = [];
  for (const call of calls) {
    const body = JSON.stringify(call.body ?? {}).slice(0, 80);
    const what = `${owner.name ?? "the platform"}: ${call.method} ${body} by ${call.who}`;
    const answer = await asker.answer(owner, call);
    problems.push(...differences(what, pictureContents(answer), pictureContents(call.answer)));
  }
  return problems;
}

/** A stream that one of the viewers opens brings the same events and view as their reads did. */
export async function checkWatch({ server, schema }, match) {
  const { who, answer } = match.reads.findLast((read) => read.answer.events);
  const stream = server.watch(tokenOf(server, match.callers[who]), { matchId: match.matchId });
  await stream.until(`a view of ${match.name}`, ({ view, ended }) => view ?? ended);
  stream.close();
  const watched = schema.project("WatchResponse", { events: stream.events, view: stream.view });
  const { view } = frozenAnswer(match, who, "GetView");
  return differences(`${match.name}: Watch by ${who}`, watched, { events: answer.events, view });
}

async function checkVerifies(what, exported, printed) {
  const { code, stdout, stderr } = await replay(exported);
  if (code !== 0) return [`${what} does not verify: ${stderr.trim()}`];
  return printed ? differences(`${what} as hap replay prints it`, stdout, printed) : [];
}

/** A fresh export may be in a later format, and so have another signature. */
export async function checkExport(asker, match) {
  const what = `${match.name}: the fresh export`;
  const fresh = await asker.export(match).catch((error) => error);
  if (fresh instanceof Error) return [`${what}: ${fresh.message}`];
  const lasting = (exported) => {
    const { record, serverKey } = asker.schema.project("ExportResponse", exported);
    return { ...record, format: undefined, serverKey };
  };
  return [
    ...(await checkVerifies(`${match.name}: the frozen export`, match.exported, match.printed)),
    ...(isDeepStrictEqual(fresh, match.exported) ? [] : await checkVerifies(what, fresh)),
    ...differences(what, lasting(fresh), lasting(match.exported)),
  ];
}

/** The resends of a match that was over must also leave it as it was. */
async function checkResendsAfterEnd(asker, match) {
  const views = match.reads.filter(({ method }) => method.endsWith("/GetView"));
  return [
    ...(await checkCalls(asker, match, match.resends)),
    ...(await checkCalls(asker, match, views)),
  ];
}

async function checkEnding(asker, match) {
  const exported = await asker.export(match);
  const problems = await checkVerifies(`${match.name}: the export`, exported);
  if (!match.ending) return problems;
  const ending = endingOf(asker.schema.project("ExportResponse", exported));
  return [...problems, ...differences(`${match.name}: the ending`, ending, match.ending)];
}

/** Sends each match's commands again, and finishes those that were running. The timer must run. */
export async function checkPlayingOn(asker, matches) {
  const problems = [];
  const finished = [];
  async function playOn(match) {
    problems.push(...(await checkCalls(asker, match, match.resends)));
    try {
      const { phase } = await finish(asker, match);
      problems.push(...differences(`${match.name}: the last phase`, phase, "finished"));
      finished.push(match);
    } catch (error) {
      problems.push(`${match.name} could not be finished: ${error.message}`);
    }
  }
  await forEachRunning(matches, playOn);
  const over = matches.filter(({ exported }) => exported);
  return [
    problems,
    await mapConcurrently(finished, (match) => checkEnding(asker, match)),
    await mapConcurrently(over, (match) => checkResendsAfterEnd(asker, match)),
  ].flat(2);
}

/** Once every match has ended, a search finds each, and the cursor of ended matches gives each once. */
export async function checkSearch({ server }, matches) {
  const expected = matches.map(({ matchId }) => matchId).sort();
  const ask = (method, body) =>
    server.retry(`AdminService/${method}`, server.apiKey, { pageSize: 100, ...body });
  const [found, ended] = [[], []];
  const add = (ids, page) => ids.push(...(page.matches ?? []).map(({ matchId }) => matchId));
  let cursor = "";
  await until("the index", async () => {
    const page = await ask("ListEndedMatches", { cursor });
    add(ended, page);
    cursor = page.cursor;
    return !page.more && expected.every((id) => ended.includes(id));
  });
  for (let pageToken = ""; pageToken !== undefined;) {
    const page = await ask("SearchMatches", { pageToken });
    add(found, page);
    pageToken = page.nextPageToken;
  }
  const frozen = (ids) => ids.filter((id) => expected.includes(id)).sort();
  return [
    ...differences("the matches found", frozen(found), expected),
    ...differences("the ended matches", frozen(ended), expected),
  ];
}

/** Once every match has ended, no list may show one as going on, or show one twice. */
export async function checkLists(asker, platform) {
  const problems = [];
  for (const read of platform.reads.filter(({ method }) =>
    method.startsWith("DirectoryService/"),
  )) {
    const { matches = [], refused } = await asker.answer(platform, read);
    const summaries = matches.map((line) => line.match ?? line);
    const ids = summaries.map(({ matchId }) => matchId);
    const wrong = summaries.filter(
      (summary, i) => !isOver(summary) || ids.indexOf(summary.matchId) < i,
    );
    problems.push(
      ...differences(`${read.method} by ${read.who}, after the end`, refused ?? wrong, []),
    );
  }
  return problems;
}
