// Counts, for each thing that a corpus must hold, the matches that hold it. It goes by what the
// release answered about the dump, and knows nothing of what the generator meant to play.
import { frozenAnswer } from "../../calls.mjs";
import { duelItems } from "./duel.mjs";
import { gyulItems } from "./gyul.mjs";
import { huntItems } from "./hunt.mjs";
import { moderationItems } from "./moderation.mjs";
import { platformItems } from "./platform.mjs";
import { tableItems } from "./table.mjs";

/** The evidence about one match. Only a match that is over has `entries` and `history`. */
function evidenceOf(match) {
  const answers = (name) =>
    match.reads
      .filter(({ method, answer }) => method.endsWith(`/${name}`) && !answer.refused)
      .map(({ answer }) => answer);
  const entries = match.exported?.record.entries ?? [];
  const history = answers("GetHistory");
  return {
    ...match,
    answers,
    entries,
    history,
    isRunning: !match.exported,
    view: frozenAnswer(match, "spectator", "GetView").view,
    views: answers("GetView").map(({ view }) => view),
    events: answers("ListEvents").flatMap(({ events = [] }) => events),
    request: entries[0]?.created.request,
    /** The exported commands of one kind, such as "submitOrder". */
    commands: (kind) => entries.filter((entry) => entry[kind]).map((entry) => entry[kind]),
  };
}

/** A map from each item's name to the number of matches that hold it. */
export function measureCoverage(expected, schema) {
  const matches = expected.matches.map(evidenceOf);
  const { format } = matches.find(({ exported }) => exported).exported.record;
  const items = {
    ...tableItems(schema),
    ...huntItems(schema),
    ...gyulItems(format),
    ...duelItems(),
    ...moderationItems(),
    ...platformItems(expected),
  };
  return new Map(
    Object.entries(items).map(([item, holds]) => [item, matches.filter(holds).length]),
  );
}
