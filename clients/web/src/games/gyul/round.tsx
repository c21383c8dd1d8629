/** A round of Gyul! Hap!, played by tap, by the keys 1 to 9, or by typing. */
import { useRef, useState } from "preact/hooks";
import { useAction, useKeys } from "../../app/hooks";
import { Standings } from "../../match/standings";
import { Prompt } from "../../match/status";
import { onlyBotsAgainst, useMatch } from "../../match/state";
import { Action, Panel, Problem } from "../../ui/controls";
import { TextField } from "../../ui/fields";
import { count, list, toneOf } from "../../ui/untranslated";
import { GyulBoard } from "./board";
import { Verdicts, verdictText } from "./sheet";

const ANSWER_SIZE = 3;

function useAnswer() {
  const { client, view } = useMatch();
  return (text: string) =>
    client.gyul.submitAnswer({ matchId: view.matchId, round: view.round, text });
}

/** If the player typed their last answer, the field takes the focus in the next round. */
let prefersTyping = false;

/** The field is cleared as soon as a line is sent. If sending fails, the line is put back. */
function Typing() {
  const answer = useAnswer();
  const sending = useAction();
  const [text, setText] = useState("");
  const giveBack = (error: unknown) => {
    setText((typed) => (typed ? `${text} ${typed}` : text));
    throw error;
  };
  const send = (event: Event) => {
    event.preventDefault();
    prefersTyping = true;
    setText("");
    sending.start(() => answer(text).catch(giveBack));
  };
  return (
    <form class="inline" onSubmit={send}>
      <TextField
        bare
        required
        focused={prefersTyping}
        label="Type your answers"
        placeholder="Or type: 352 147 gyul"
        value={text}
        onChange={setText}
      />
      <button>Answer</button>
      <Problem urgent text={sending.problem} />
    </form>
  );
}

function Playing() {
  const { view } = useMatch();
  const answer = useAnswer();
  const sending = useAction();
  const [picked, setPicked] = useState<number[]>([]);
  // Keys can come faster than the page is drawn.
  const latest = useRef(picked);
  const show = (numbers: number[]) => setPicked((latest.current = numbers));
  const send = (text: string) => {
    prefersTyping = false;
    show([]);
    sending.start(() => answer(text));
  };
  const pick = (number: number) => {
    const before = latest.current;
    const after = before.includes(number)
      ? before.filter((other) => other !== number)
      : [...before, number];
    if (after.length === ANSWER_SIZE) send(after.join(""));
    else show(after);
  };
  useKeys((key) => {
    if (/^[1-9]$/.test(key)) pick(Number(key));
    else if (key.toLowerCase() === "g") send("gyul");
    else if (key === "Backspace") show(latest.current.slice(0, -1));
    else if (key === "Escape") show([]);
    else return false;
    return true;
  });
  const verdicts = view.sheet?.verdicts ?? [];
  const last = verdicts.at(-1);
  return (
    <>
      <div class={`prompt verdict ${toneOf(last?.points ?? 0)}`} role="status">
        <p key={verdicts.length}>
          {last ? verdictText(last) : "Pick three symbols that make a hap."}
        </p>
      </div>
      <GyulBoard symbols={view.symbols} picked={picked} onPick={pick} />
      <Problem text={sending.problem} />
      <button type="button" class="primary large" onClick={() => send("gyul")}>
        GYUL! <span class="aside">I have found them all</span>
      </button>
      <Typing />
      <p class="soft keys">
        Keys: <kbd>1</kbd> to <kbd>9</kbd> pick, <kbd>Esc</kbd> clears, <kbd>G</kbd> calls GYUL.
      </p>
    </>
  );
}

function Watching() {
  const { view, host, currentPhase } = useMatch();
  const done = view.sheet?.closed;
  const who = view.tiebreak.length > 0 ? list(view.tiebreak) : "The players";
  return (
    <>
      <Prompt
        text={done ? "GYUL! The others are still looking." : `${who} are answering in private.`}
      >
        {done && host && onlyBotsAgainst(view) && (
          <Action run={() => host.host.closePhase(currentPhase)}>End the round</Action>
        )}
      </Prompt>
      <GyulBoard symbols={view.symbols} />
    </>
  );
}

export function GyulRound() {
  const { view } = useMatch();
  const { you, sheet, tiebreak } = view;
  const inRound = you && (tiebreak.length === 0 || tiebreak.includes(you.name));
  return (
    <div class="duo">
      <div class="stack">{inRound && !sheet?.closed ? <Playing /> : <Watching />}</div>
      <div class="stack">
        {inRound && (
          <Panel title="My sheet">
            {!sheet?.verdicts.length && (
              <p class="soft">Your answers will be listed here. Nobody else sees them.</p>
            )}
            <Verdicts verdicts={sheet?.verdicts ?? []} symbols={view.symbols} />
            {!view.settings?.gyulRules?.verdictsAtEnd && (
              <p class="total">
                {count(sheet?.points ?? 0, "point")}{" "}
                {view.round === 0 ? "for practice" : "this round"}
              </p>
            )}
          </Panel>
        )}
        {view.round > 1 && (
          <Panel title="Before this round">
            <Standings />
          </Panel>
        )}
      </div>
    </div>
  );
}
