/** The host's forms for the deadline and for the clock's rules. */
import { timestampMs, type Settings } from "@hap-hall/client";
import { useState } from "preact/hooks";
import { ExtensionsField, NoEarlyCloseField } from "../home/clock-rules";
import { timestampOf } from "../home/form";
import { NEW_SCHEDULE, OWN_ZONE, ScheduleFields, type ScheduleForm } from "../home/schedule";
import { CheckField, TextField } from "../ui/fields";
import { timeLeft } from "../ui/format";
import { Warnings } from "../words/server";
import { rich, t } from "../words/text";
import { CommandButton } from "./commands";
import type { RequestOf } from "./queue";
import { phaseDeadlineOf, useMatch } from "./state";

const MINUTE_MS = 60_000;

/** An instant as a `datetime-local` field holds it: to the minute, by the browser's clock. */
function localText(atMs: number): string {
  const offsetMs = new Date(atMs).getTimezoneOffset() * MINUTE_MS;
  return new Date(atMs - offsetMs).toISOString().slice(0, "2027-01-04T21:00".length);
}

export function SetDeadline({ onDone }: { onDone: () => void }) {
  const match = useMatch();
  const { view, now } = match;
  const present = phaseDeadlineOf(match);
  const [typed, setTyped] = useState(localText(present ? timestampMs(present) : now()));
  if (view.paused) return <p>{t("A paused match has no deadline. Resume it first.")}</p>;
  const deadline = timestampOf(typed);
  const seconds = Math.floor((Date.parse(typed) - now()) / 1000);
  return (
    <form class="stack" onSubmit={(event) => event.preventDefault()}>
      <TextField
        type="datetime-local"
        label={t("New deadline")}
        hint={seconds > 0 ? t("That is {time} from now.", { time: timeLeft(seconds) }) : undefined}
        value={typed}
        onChange={setTyped}
      />
      <p class="soft">
        {rich(
          "This is in your own time zone, <code>{zone}</code>. Everybody is told, and sees it in theirs. Only the open phase changes.",
          { zone: OWN_ZONE },
        )}
      </p>
      <Warnings phrases={view.warningPhrases} />
      <CommandButton
        submits
        kind="primary"
        method="host.setDeadline"
        disabled={!deadline}
        request={{ deadline }}
        onStored={onDone}
      >
        {t("Move the deadline")}
      </CommandButton>
    </form>
  );
}

interface Rules {
  isDaily: boolean;
  schedule: ScheduleForm;
  noEarlyClose: boolean;
  extensions: string;
}

function rulesOf(settings?: Settings): Rules {
  const { at, zone, firstDay, skipDays } = settings?.schedule ?? NEW_SCHEDULE;
  return {
    isDaily: settings?.schedule !== undefined,
    schedule: { at, zone, firstDay, skipDays },
    noEarlyClose: settings?.noEarlyClose ?? false,
    extensions: String(settings?.extensions ?? 0),
  };
}

/** Only what has changed is sent, since the table is told of each part. */
function changes(old: Rules, next: Rules): RequestOf<"host.setClockRules"> {
  const isSame = old.isDaily && JSON.stringify(old.schedule) === JSON.stringify(next.schedule);
  return {
    ...(next.isDaily && !isSame && { schedule: next.schedule }),
    ...(old.isDaily && !next.isDaily && { noSchedule: true }),
    ...(old.noEarlyClose !== next.noEarlyClose && {
      earlyCloseChoice: { case: "earlyClose", value: !next.noEarlyClose },
    }),
    ...(old.extensions !== next.extensions && {
      extensionsChoice: { case: "extensions", value: Number(next.extensions) },
    }),
  };
}

export function ClockRules({ onDone }: { onDone: () => void }) {
  const { game, view } = useMatch();
  const [edits, setEdits] = useState<Partial<Rules>>({});
  const stored = rulesOf(view.settings);
  const rules = { ...stored, ...edits };
  const bind = <Key extends keyof Rules>(key: Key) => ({
    value: rules[key],
    onChange: (value: Rules[Key]) => setEdits({ ...edits, [key]: value }),
  });
  const request = changes(stored, rules);
  const isCorrespondence = view.settings?.pace === "correspondence";
  return (
    <>
      {isCorrespondence && game.form.takesSchedule && (
        <CheckField label={t("Deadlines fall at the same time each day")} {...bind("isDaily")} />
      )}
      {rules.isDaily && <ScheduleFields {...bind("schedule")} />}
      <NoEarlyCloseField {...bind("noEarlyClose")} />
      {isCorrespondence && <ExtensionsField {...bind("extensions")} />}
      {(request.schedule ?? request.noSchedule) && (
        <p class="warning">
          {t("This holds from the next phase on. The open phase keeps its deadline.")}
        </p>
      )}
      {stored.noEarlyClose && !rules.noEarlyClose && (
        <p class="warning">{t("If everybody is ready, the open phase closes at once.")}</p>
      )}
      <Warnings phrases={view.warningPhrases} />
      <CommandButton
        kind="primary"
        method="host.setClockRules"
        disabled={Object.keys(request).length === 0}
        request={request}
        onStored={onDone}
      >
        {t("Change the rules")}
      </CommandButton>
    </>
  );
}
