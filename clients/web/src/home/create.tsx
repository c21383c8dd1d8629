/** The page that makes a match. It has no `<form>`, so that Enter in a field makes none. */
import { HapError } from "@hap-hall/client";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { useAction, useTabState, useTitle } from "../app/hooks";
import { isUnanswered } from "../app/request-id";
import { isAllowed, useUser } from "../app/user";
import type { GameForm } from "../games/game";
import { findGame, GAME_OPTIONS } from "../games/list";
import { ActingButton, Notice, Panel, Problem } from "../ui/controls";
import { CheckField, Segments, SelectField, TextField } from "../ui/fields";
import { t } from "../words/text";
import { ExtensionsField, NoEarlyCloseField, USUAL_EXTENSIONS } from "./clock-rules";
import {
  EMPTY_FORM,
  FieldError,
  hasSchedule,
  hostSeesAll,
  phasesOf,
  placed,
  requestOf,
  seatsOf,
  WEBHOOK_HINT,
  type Binding,
  type FormFields,
  type MatchForm,
} from "./form";
import { NameField } from "./name";
import { ScheduleFields } from "./schedule";
import { Seats } from "./seats";
import { createMatch, FROM_FORM } from "./start";

/** Gives a field of the form as an input's props. */
type Bind = <Key extends keyof MatchForm>(key: Key) => Binding<MatchForm[Key]>;

const FILLINGS = [
  ["nobody", t("Start without them")],
  ["random", t("Seat easy bots")],
  ["greedy", t("Seat medium bots")],
  ["expert", t("Seat expert bots")],
  ["", t("Call the match off")],
] as const;
const PACES = [
  ["live", t("Live")],
  ["correspondence", t("A move a day")],
] as const;

/** From the most talk to the least. */
const CHAT_LEVELS = [
  ["on", t("To the table and in private")],
  ["table", t("To the table only")],
  ["off", t("Off")],
] as const;

/** Offers `most`, which is the server's default, and whatever is less. */
function ChatField({ most, value, onChange }: Binding<string> & { most?: string }) {
  const first = CHAT_LEVELS.findIndex(([level]) => level === most);
  const options = CHAT_LEVELS.slice(first);
  if (options.length < 2) return null;
  const choose = (level: string) => onChange(level === most ? "" : level);
  return (
    <SelectField
      label={t("Chat")}
      options={options}
      value={value || (most ?? "")}
      onChange={choose}
    />
  );
}

function hasMoreSettings({ mainKeys }: GameForm, { fillWith, texts, checks }: MatchForm): boolean {
  const isSet = ([key, value]: [string, unknown]) => value && !mainKeys?.includes(key);
  return fillWith !== EMPTY_FORM.fillWith || Object.entries({ ...texts, ...checks }).some(isSet);
}

interface MoreProps extends FormFields {
  game: GameForm;
  form: MatchForm;
  bind: Bind;
  mostChat?: string;
}

function MoreSettings({ game, form, bind, text, check, mostChat }: MoreProps) {
  // It starts open if it holds anything, so that no setting that was kept is hidden.
  const [isOpen, setOpen] = useState(hasMoreSettings(game, form));
  return (
    <details class="panel" open={isOpen} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>{t("More settings")}</summary>
      <div class="stack">
        <TextField
          type="datetime-local"
          label={t("Start time")}
          hint={t("In your own time zone. If this is empty, the match starts once it is full.")}
          {...text("startsAt")}
        />
        <ChatField most={mostChat} {...text("chat")} />
        <TextField
          label={t("Post the public game to a Discord channel")}
          placeholder={t("Webhook URL")}
          hint={WEBHOOK_HINT}
          {...text("webhook")}
        />
        <fieldset>
          <legend>
            {t("Lengths, such as 90 s, 5 min, 12 h or 2 days. Empty ones follow the pace.")}
          </legend>
          <div class="fields">
            <TextField label={t("Every phase")} {...text("phaseSeconds")} />
            {phasesOf(game).map(([key, label]) => (
              <TextField key={key} label={label} {...text(key)} />
            ))}
          </div>
        </fieldset>
        <NoEarlyCloseField {...check("noEarlyClose")} />
        {form.pace !== "live" && (
          <ExtensionsField
            {...text("extensions")}
            value={form.texts.extensions ?? USUAL_EXTENSIONS}
          />
        )}
        <SelectField
          label={t("If seats are still free when the time is up")}
          options={FILLINGS}
          {...bind("fillWith")}
        />
        <TextField
          inputMode="numeric"
          label={game.roundsLabel ?? t("Number of rounds")}
          {...text("rounds")}
        />
        <TextField
          inputMode="numeric"
          label={t("Missed rounds before a bot takes the seat")}
          placeholder={t("Never")}
          {...text("replaceAfterMissed")}
        />
        <game.Fields text={text} check={check} />
        <TextField
          label={t("Seed")}
          placeholder={t("Random")}
          hint={t("A chosen seed is flagged to all, and the match is unrated.")}
          {...text("seed")}
        />
      </div>
    </details>
  );
}

/** The form's values, which this tab keeps, and the refusal that stands until its field changes. */
function useDraft(error: unknown) {
  const [draft, setDraft] = useTabState("new-match");
  const form = { ...EMPTY_FORM, ...(JSON.parse(draft || "{}") as Partial<MatchForm>) };
  const [mended, setMended] = useState<unknown>();
  const refusal = error instanceof FieldError && error !== mended ? error : undefined;
  const problemOf = (key: string) => (refusal?.key === key ? refusal.message : undefined);
  const field = <Value,>(key: string, value: Value, put: (value: Value) => Partial<MatchForm>) => ({
    value,
    problem: problemOf(key),
    onChange: (next: Value) => {
      if (["game", "pace", "isDaily"].includes(key) || refusal?.key.split(".")[0] === key)
        setMended(error);
      setDraft(JSON.stringify({ ...form, ...put(next) }));
    },
  });
  const { texts, checks } = form;
  const bind: Bind = (key) => field(key, form[key], (value) => ({ [key]: value }));
  const text: FormFields["text"] = (key) =>
    field(key, texts[key] ?? "", (value) => ({ texts: { ...texts, [key]: value } }));
  const check: FormFields["check"] = (key) =>
    field(key, checks[key] ?? false, (value) => ({ checks: { ...checks, [key]: value } }));
  const clear = () => {
    setMended(error);
    setDraft("");
  };
  return { form, bind, text, check, problemOf, clear, isEmpty: draft === "" };
}

/** Opens the section that holds a refusal, and moves the focus to the field that it is about. */
function revealProblem(page: HTMLElement | null): void {
  const problem = page?.querySelector(".problem");
  const section = problem?.closest("details");
  if (section) section.open = true;
  problem?.parentElement?.querySelector<HTMLElement>("input, textarea, select, button")?.focus();
  problem?.scrollIntoView({ block: "center" });
}

export function Create() {
  const page = useRef<HTMLDivElement>(null);
  const { error, problem, busy, start } = useAction();
  const { form, bind, text, check, problemOf, clear, isEmpty } = useDraft(error);
  const { value: me } = useUser();
  const game = findGame(form.game);
  const lengths = ["phaseSeconds", ...phasesOf(game.form).map(([key]) => key)];
  const isScheduled = hasSchedule(game.form, form);
  const seesAll = hostSeesAll(game.form, form);
  const seats = seatsOf(game.form, form);
  const create = () => {
    // A half-filled time reads as empty, and would start the match at once.
    if (page.current?.querySelector("[type=datetime-local]:invalid"))
      throw new FieldError("startsAt", t("Give both a date and a time, or neither."));
    if (page.current?.querySelector("[type=date]:invalid"))
      throw new FieldError("schedule", t("Give the whole date, or none of it."));
    return createMatch(requestOf(game, form)).catch((refusal: unknown) => {
      throw placed(refusal, game.form, form);
    });
  };
  useLayoutEffect(() => {
    if (error instanceof FieldError) revealProblem(page.current);
  }, [error]);
  useTitle(t("Create a match"));
  if (!isAllowed(me, "CreateMatch"))
    return (
      <Notice title={t("Create a match")}>{t("You cannot create matches on this server.")}</Notice>
    );
  const isShownElsewhere =
    error instanceof FieldError || (error instanceof HapError && error.transient);
  return (
    <div ref={page} class="page narrow">
      <div class="spread">
        <h1>{t("Create a match")}</h1>
        <ActingButton
          kind="quiet"
          disabled={isEmpty}
          confirm={t("Everything that you have entered is lost.")}
          act={clear}
        >
          {t("Clear the form")}
        </ActingButton>
      </div>
      <div class="panel">
        <Segments label={t("Game")} options={GAME_OPTIONS} {...bind("game")} value={game.name} />
        {game.form.MainFields && <game.form.MainFields text={text} check={check} />}
        <Segments label={t("Pace")} options={PACES} {...bind("pace")} />
        {form.pace === "live" && game.form.preset && (
          <CheckField label={game.form.preset.label} {...bind("hasPreset")} />
        )}
        {form.pace !== "live" && game.form.takesSchedule && (
          <CheckField label={t("Deadlines fall at the same time each day")} {...bind("isDaily")} />
        )}
        {isScheduled && <ScheduleFields {...bind("schedule")} problemOf={problemOf} />}
        {lengths.some((key) => form.texts[key]) && (
          <p class="warning">
            {isScheduled
              ? t("Once play begins, the daily time replaces the lengths under More settings.")
              : t("The lengths under More settings replace those of the pace.")}
          </p>
        )}
        <TextField label={t("Title")} placeholder={t("Optional")} {...bind("title")} />
        <CheckField label={t("List it for anybody to join or watch")} {...bind("listed")} />
        <CheckField
          label={t("Unrated, so that the host's controls cost nothing")}
          {...bind("unrated")}
        />
      </div>
      <Panel title={t("Seats")}>
        {game.form.takesHostSees && (
          <CheckField
            label={t("The host sees every hand, score, order and trade")}
            {...bind("hostSees")}
          />
        )}
        {seesAll && (
          <p class="warning">
            {t(
              "You cannot have a seat then. Players are told before they take theirs, and the match is unrated.",
            )}
          </p>
        )}
        {me && seats.some(({ kind }) => kind === "me") && <NameField me={me} />}
        <Seats
          option={game.form.seatOption}
          problemOf={problemOf}
          offersMe={!seesAll}
          isFixed={game.form.seatCount !== undefined}
          {...bind("seats")}
          value={seats}
        />
      </Panel>
      <MoreSettings
        game={game.form}
        form={form}
        bind={bind}
        text={text}
        check={check}
        mostChat={me?.chat}
      />
      <ActingButton kind="primary large" busy={busy} act={() => start(create)}>
        {t("Create the match")}
      </ActingButton>
      {!busy && isUnanswered(FROM_FORM) && (
        <p class="warning" role="status">
          {t("The last try got no answer. Try again: it cannot make the match twice.")}
        </p>
      )}
      {!isShownElsewhere && <Problem urgent text={problem} />}
    </div>
  );
}
