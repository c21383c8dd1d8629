/** The Host tab: how the phase stands, and the host's controls. */
import { isOver } from "@hap-hall/client";
import type { ComponentChildren } from "preact";
import { useId, useState } from "preact/hooks";
import { DialogButton } from "../ui/controls";
import { SelectField, TextField } from "../ui/fields";
import { BOT_OPTIONS, duration, list } from "../ui/format";
import { Warnings } from "../words/server";
import { t } from "../words/text";
import { CommandButton } from "./commands";
import { ClockRules, SetDeadline } from "./host-clock";
import { Adjust, Freeze, Reopen } from "./host-corrections";
import { DiscordButton } from "./host-discord";
import { EnterSubmission } from "./host-entering";
import { SeatLinks } from "./host-links";
import { usePlayerField } from "./host-player";
import { Posts } from "./host-posts";
import { OtherLinks } from "./host-sharing";
import { playersWho, type Progress } from "./progress";
import { useMatch } from "./state";

const EXTENSIONS = new Map([
  ["60", duration(1, "minute")],
  ["300", duration(5, "minute")],
  ["3600", duration(1, "hour")],
  ["43200", duration(12, "hour")],
  ["86400", duration(1, "day")],
]);

const PROGRESS_TITLES: [Progress, string][] = [
  ["missing", t("Not submitted")],
  ["submitted", t("Submitted, not ready")],
  ["passed", t("Ready, not submitted")],
  ["unready", t("Not ready")],
  ["ready", t("Ready")],
];

function ProgressList() {
  const match = useMatch();
  const GamesList = match.game.desk.progressList?.(match.view);
  if (GamesList) return <GamesList />;
  const rows = PROGRESS_TITLES.map(([state, title]) => ({
    title,
    names: playersWho(match, state),
  }));
  const filled = rows.filter(({ names }) => names.length > 0);
  if (filled.length === 0)
    return <p class="soft">{t("In this phase it is secret who has finished.")}</p>;
  return (
    <dl class="progress">
      {filled.map(({ title, names }) => (
        <>
          <dt>{title}</dt>
          <dd>{list(names)}</dd>
        </>
      ))}
    </dl>
  );
}

function Replace({ onDone }: { onDone: () => void }) {
  const { you, warningPhrases } = useMatch().view;
  const [player, playerField] = usePlayerField();
  const [bot, setBot] = useState("");
  const [name, setName] = useState("");
  return (
    <form class="stack">
      {playerField}
      <SelectField
        label={t("Replacement")}
        value={bot}
        onChange={setBot}
        options={[["", t("A person, by a new link")], ...BOT_OPTIONS]}
      />
      <TextField
        label={t("New name")}
        placeholder={t("Unchanged")}
        value={name}
        onChange={setName}
      />
      {player === you?.name ? (
        <p class="warning">{t("This is your own seat. You stop playing, and stay the host.")}</p>
      ) : (
        <p class="soft">{t("The player's link stops working at once.")}</p>
      )}
      <Warnings phrases={warningPhrases} />
      <CommandButton
        submits
        subject={player}
        disabled={!player}
        kind="primary"
        method="host.replacePlayer"
        request={{ player, bot, name }}
        onStored={onDone}
      >
        {t("Replace")}
      </CommandButton>
    </form>
  );
}

function Abort() {
  const { warningPhrases } = useMatch().view;
  const [reason, setReason] = useState("");
  return (
    <>
      <p>{t("The match ends for everybody, and nobody gets an award.")}</p>
      <Warnings phrases={warningPhrases} />
      <TextField label={t("Reason, shown to all")} value={reason} onChange={setReason} />
      <CommandButton kind="primary" method="host.abortMatch" request={{ reason }}>
        {t("End it for good")}
      </CommandButton>
    </>
  );
}

/** Says whom a close cuts short, and whether it can be undone. */
function CloseQuestion() {
  const match = useMatch();
  const { game, view } = match;
  const missing = playersWho(match, "missing", "passed");
  const unready = playersWho(match, "submitted", "unready");
  const absent = view.seats.filter(({ unclaimed }) => unclaimed).map(({ name }) => name);
  const doesHarm = missing.length > 0 || game.progress(view) === "nothing";
  const sentences = [
    game.desk.staysReopenable?.(view)
      ? t(
          "The phase closes now. Only a correction can reopen it, and players will have seen the result.",
        )
      : t("The phase closes now, and cannot be opened again."),
    absent.length > 0 &&
      t("The seat link is still unused for {players}.", { players: list(absent) }),
    unready.length > 0 && t("Not ready yet: {players}.", { players: list(unready) }),
    missing.length > 0 && t("Nothing has come yet from {players}.", { players: list(missing) }),
    doesHarm && game.closeWarning(view),
  ];
  return (
    <>
      {sentences.map((sentence) => sentence && <p>{sentence}</p>)}
      <Warnings phrases={view.warningPhrases} />
    </>
  );
}

function Section({ title, children }: { title: string; children: ComponentChildren }) {
  const id = useId();
  return (
    <section class="stack desk-section" aria-labelledby={id}>
      <h2 id={id}>{title}</h2>
      {children}
    </section>
  );
}

function ClockControls() {
  const { game, view } = useMatch();
  const [seconds, setSeconds] = useState(view.settings?.pace === "live" ? "60" : "43200");
  return (
    <Section title={t("Clock")}>
      <div class="inline">
        <SelectField
          label={t("Add time")}
          value={seconds}
          onChange={setSeconds}
          options={[...EXTENSIONS]}
        />
        <CommandButton method="host.extendPhase" request={{ seconds: Number(seconds) }}>
          {t("Extend")}
        </CommandButton>
      </div>
      <div class="buttons">
        {view.paused ? (
          <CommandButton method="host.resumeMatch">{t("Resume")}</CommandButton>
        ) : (
          <CommandButton method="host.pauseMatch" confirm={game.pauseWarning?.(view)}>
            {t("Pause")}
          </CommandButton>
        )}
        <CommandButton method="host.closePhase" confirm={<CloseQuestion />}>
          {t("Close phase")}
        </CommandButton>
        <DialogButton title={t("Set the deadline")}>
          {(close) => <SetDeadline key={view.step} onDone={close} />}
        </DialogButton>
        <DialogButton title={t("Clock rules")}>
          {(close) => <ClockRules onDone={close} />}
        </DialogButton>
      </div>
    </Section>
  );
}

function SeatControls() {
  const { view } = useMatch();
  return (
    <Section title={t("Seats")}>
      <div class="buttons">
        {view.phase !== "open" && !view.you && (
          <DialogButton title={t("Enter for a player")}>{() => <EnterSubmission />}</DialogButton>
        )}
        <DialogButton title={t("Replace a player")}>
          {(close) => <Replace onDone={close} />}
        </DialogButton>
      </div>
    </Section>
  );
}

function Corrections() {
  const { game, view } = useMatch();
  const { staysReopenable, AdjustmentForm } = game.desk;
  const hasStarted = view.phase !== "open";
  return (
    <Section title={t("Corrections")}>
      <div class="buttons">
        {hasStarted && staysReopenable && (
          <DialogButton title={t("Reopen the last phase")}>
            {(close) => <Reopen onDone={close} />}
          </DialogButton>
        )}
        {hasStarted && AdjustmentForm && (
          <DialogButton title={t("Adjust a player")}>
            {(close) => <Adjust onDone={close} />}
          </DialogButton>
        )}
        {hasStarted && (
          <DialogButton title={t("Freeze a seat")}>
            {(close) => <Freeze onDone={close} />}
          </DialogButton>
        )}
        <DialogButton title={t("Abort the match")} kind="danger">
          {() => <Abort />}
        </DialogButton>
      </div>
    </Section>
  );
}

/** In a rated match a control costs the host something, so the controls stay shut until she agrees. */
function WarnedControls() {
  const { warningPhrases } = useMatch().view;
  const price = warningPhrases.map(({ key }) => key).join();
  const [accepted, accept] = useState("");
  return (
    <>
      <Warnings phrases={warningPhrases} />
      {!price || accepted === price ? (
        <>
          <ClockControls />
          <SeatControls />
          <Corrections />
        </>
      ) : (
        <div class="buttons">
          <button type="button" onClick={() => accept(price)}>
            {t("Show the controls anyway")}
          </button>
        </div>
      )}
    </>
  );
}

export function HostPanel() {
  const { game, view } = useMatch();
  return (
    <>
      {!isOver(view) && (
        <>
          {view.phase !== "open" && <ProgressList />}
          {view.phase !== "open" && !game.showsLinks(view) && <SeatLinks />}
          <WarnedControls />
        </>
      )}
      <Section title={t("Posting")}>
        <div class="buttons">
          <DialogButton title={t("Reports and pictures")}>{() => <Posts />}</DialogButton>
          <DiscordButton />
        </div>
      </Section>
      <Section title={t("Sharing")}>
        <OtherLinks />
      </Section>
    </>
  );
}
