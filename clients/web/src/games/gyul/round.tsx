/** A round of Gyul! Hap!, played by tap, by the keys 1 to 9, or by typing. */
import { useRef, useState } from "preact/hooks";
import { useKeys } from "../../app/hooks";
import { CommandButton, LineForm, usePending } from "../../match/commands";
import { Standings } from "../../match/standings";
import { Prompt } from "../../match/status";
import { onlyBotsAgainst, useMatch } from "../../match/state";
import { ActingButton, Panel } from "../../ui/controls";
import { list, points, toneOf } from "../../ui/format";
import { rich, t } from "../../words/text";
import { GyulBoard } from "./board";
import { boardId, ownRound } from "./own-clock";
import { spaced, Verdicts, verdictText } from "./sheet";

const ANSWER_SIZE = 3;
const GYUL = "GYUL";

/** If the player typed their last answer, the field takes the focus in the next round. */
let prefersTyping = false;

function Typing() {
  const { view } = useMatch();
  const commandFor = (text: string) => {
    prefersTyping = true;
    return { method: "gyul.submitAnswer", request: { text, round: ownRound(view) } } as const;
  };
  return (
    <LineForm
      control={`answers.${boardId(view)}`}
      focused={prefersTyping}
      label={t("Type your answers")}
      placeholder={t("Or type: 352 147 gyul")}
      button={t("Answer")}
      commandFor={commandFor}
    />
  );
}

/** The last answer, and what came of it. */
function LastAnswer() {
  const verdicts = useMatch().view.sheet?.verdicts ?? [];
  const unsent = usePending("gyul.submitAnswer").at(-1);
  const last = unsent ? undefined : verdicts.at(-1);
  let text = last ? verdictText(last) : t("Pick three symbols that make a hap.");
  if (unsent) text = t("{answer}: sending…", { answer: unsent.label });
  return (
    <div class={`prompt verdict ${toneOf(last?.points ?? 0)}`} role="status">
      <p key={verdicts.length}>{text}</p>
    </div>
  );
}

function Playing() {
  const { view, send } = useMatch();
  const unsent = usePending("gyul.submitAnswer");
  const [picked, setPicked] = useState<number[]>([]);
  // Keys can come faster than the page is drawn, so these two are kept up to date between draws.
  const latest = useRef(picked);
  const lastAnswer = useRef("");
  lastAnswer.current = unsent.at(-1)?.request.text ?? view.sheet?.verdicts.at(-1)?.answer ?? "";
  const show = (numbers: number[]) => setPicked((latest.current = numbers));
  const answer = (text: string) => {
    // A second GYUL with no answer between could only be wrong again.
    if (text === GYUL && lastAnswer.current === GYUL) return;
    lastAnswer.current = text;
    prefersTyping = false;
    show([]);
    void send({
      method: "gyul.submitAnswer",
      request: { text, round: ownRound(view) },
      label: spaced(text),
      control: "board",
    });
  };
  const pick = (number: number) => {
    const before = latest.current;
    const after = before.includes(number)
      ? before.filter((other) => other !== number)
      : [...before, number];
    if (after.length === ANSWER_SIZE) answer(after.sort().join(""));
    else show(after);
  };
  useKeys((key, { code }) => {
    if (/^[1-9]$/.test(key)) pick(Number(key));
    // With a keyboard set to Hangul, the G key has no Latin letter.
    else if (/^[a-z]$/i.test(key) ? key.toLowerCase() === "g" : code === "KeyG") answer(GYUL);
    else if (key === "Backspace") show(latest.current.slice(0, -1));
    else if (key === "Escape") show([]);
    else return false;
    return true;
  });
  const hasCalled = lastAnswer.current === GYUL;
  return (
    <>
      <LastAnswer />
      <GyulBoard symbols={view.symbols} picked={picked} onPick={pick} />
      <ActingButton kind="primary large" disabled={hasCalled} act={() => answer(GYUL)}>
        {t("GYUL!")}{" "}
        <span class="aside">{hasCalled ? t("Called") : t("I have found them all")}</span>
      </ActingButton>
      <Typing />
      <p class="soft keys">
        {rich(
          "Keys: <kbd>1</kbd> to <kbd>9</kbd> pick, <kbd>Esc</kbd> clears, <kbd>G</kbd> calls GYUL.",
        )}
      </p>
    </>
  );
}

function Watching() {
  const { view } = useMatch();
  const done = view.sheet?.closed;
  let text = t("The players are answering in private.");
  if (view.tiebreak.length > 0)
    text = t("{players} are answering in private.", { players: list(view.tiebreak) });
  return (
    <>
      <Prompt text={done ? t("GYUL! The others are still looking.") : text}>
        {done && onlyBotsAgainst(view) && (
          <CommandButton method="gyul.hurryBots">{t("End the round")}</CommandButton>
        )}
      </Prompt>
      <GyulBoard symbols={view.symbols} />
    </>
  );
}

function MySheet() {
  const { view } = useMatch();
  const { sheet, symbols, settings } = view;
  const unsent = usePending("gyul.submitAnswer");
  const total = { points: points(sheet?.points ?? 0) };
  return (
    <Panel title={t("My sheet")}>
      {!sheet?.verdicts.length && unsent.length === 0 && (
        <p class="soft">{t("Your answers will be listed here. Nobody else sees them.")}</p>
      )}
      <Verdicts verdicts={sheet?.verdicts ?? []} symbols={symbols} />
      {unsent.map(({ id, label }) => (
        <p key={id} class="spread">
          <b>{label}</b> <small>{t("Sending…")}</small>
        </p>
      ))}
      {!settings?.gyulRules?.verdictsAtEnd && (
        <p class="total">
          {ownRound(view) === 0
            ? t("{points} for practice", total)
            : t("{points} this round", total)}
        </p>
      )}
    </Panel>
  );
}

export function GyulRound() {
  const { you, sheet, tiebreak, round } = useMatch().view;
  const inRound = you && (tiebreak.length === 0 || tiebreak.includes(you.name));
  return (
    <div class="duo">
      <div class="stack">{inRound && !sheet?.closed ? <Playing /> : <Watching />}</div>
      <div class="stack">
        {inRound && <MySheet />}
        {round > 1 && (
          <Panel title={t("Before this round")}>
            <Standings />
          </Panel>
        )}
      </div>
    </div>
  );
}
