// What a corpus must hold of reports, deletions, silences, chat levels, bans and blocks. No export
// shows these commands, so each is known by what it did.
import { all, each, hasCommand, isRunning } from "./items.mjs";

const hasReport =
  (holds) =>
  ({ answers }) =>
    answers("ReadReport").some(holds);
const isDeleted = ({ lines }) => lines.some(({ reported, deleted }) => reported && deleted);

const hasView =
  (holds) =>
  ({ views }) =>
    views.some(holds);
const hasBannedToken =
  (label) =>
  ({ reads }) =>
    reads.some(({ who, answer }) => who.startsWith(label) && /banned/.test(answer.message));

/** By the names of the commands in `Entry`. */
export const MODERATION_COMMANDS = {
  reportMessage: hasReport(() => true),
  closeReport: hasReport((answer) => answer.report.closed && !isDeleted(answer)),
  deleteMessage: hasReport(isDeleted),
  silenceSeat: hasView(({ silenced }) => silenced),
  noteBan: hasBannedToken("player"),
  noteBlocks: hasView(({ blocked }) => blocked),
};

export function moderationItems() {
  return {
    ...each("running, after", Object.keys(MODERATION_COMMANDS), (command) =>
      all(isRunning, MODERATION_COMMANDS[command]),
    ),
    ...each("chat", ["table", "off"], (level) =>
      hasView(({ settings }) => settings.chat === level),
    ),
    "an open report": hasReport(({ report }) => !report.closed),
    "a report of a private message": hasReport(({ lines }) => lines.some(({ to }) => to)),
    "a deleted message in an export": hasCommand("sendChat", ({ text }) => text === "(deleted)"),
    "silenced while away": ({ views, events }) =>
      views.some(({ silenced }) => silenced) && !events.some(({ kind }) => kind === "silenced"),
    "a banned host": hasBannedToken("host"),
    "blocked, and unmuted": hasView(({ blocked = [], muted = [] }) =>
      blocked.some((name) => !muted.includes(name)),
    ),
  };
}
