import type { PowerInfo } from "@hap-hall/client";
import { useEffect, useState } from "preact/hooks";
import { useSeat, useMatch } from "../../match/state";
import { Prompt, ReadyButton } from "../../match/status";
import { Action, Panel } from "../../ui/controls";
import { list } from "../../ui/format";
import { Primer } from "../../ui/primer";
import { PowerList, PowerText, usePowerTitle } from "./powers";
import { HuntGuide } from "./rules";
import { Offers } from "./trade";

/** What the last draft round did, as far as the viewer may know. */
function DraftNews() {
  const { draft, you } = useMatch().view;
  const title = usePowerTitle();
  if (!draft) return null;
  const lost = you?.barredPicks.filter((id) => !you.powers.includes(id)) ?? [];
  return (
    <Panel title="The last picks" kind="news">
      {lost.length > 0 && (
        <p class="warning">
          Somebody else also picked {list(lost.map(title))}, so you must pick something else.
        </p>
      )}
      {you && you.powers.length > 0 && (
        <p>
          <b>Yours:</b> {list(you.powers.map(title))}
        </p>
      )}
      {draft.taken.length > 0 && (
        <p>
          <b>Taken:</b> {list(draft.taken.map(title))}
        </p>
      )}
      {draft.contested.length > 0 && (
        <p>
          <b>Contested:</b> {list(draft.contested.map(title))}
        </p>
      )}
    </Panel>
  );
}

/** Picks at random, preferring passive powers that have no warning. */
function suggest(legal: readonly PowerInfo[], owed: number): string[] {
  const ranked = legal
    .map((power) => ({
      power,
      effort: Number(power.active) + Number(power.warning !== "") + Math.random(),
    }))
    .sort((one, other) => one.effort - other.effort)
    .map(({ power }) => power);
  return ranked
    .filter((power) => ranked.find(({ category }) => category === power.category) === power)
    .slice(0, owed)
    .map(({ id }) => id);
}

interface PickBarProps {
  picks: string[];
  /** Whether the server has stored exactly these picks. */
  settled: boolean;
  onPicks: (picks: string[]) => void;
}

/** The picks so far, kept in sight while the list scrolls. */
function PickBar({ picks, settled, onPicks }: PickBarProps) {
  const { view, client, rules, you } = useSeat();
  const { matchId, round } = view;
  const title = usePowerTitle();
  const owed = you.picksOwed;
  const legal = rules.powers.filter(({ id }) => you.legalPicks.includes(id));
  return (
    <div class="panel dock">
      <p class="grow">
        {picks.length > 0 ? (
          <b>{list(picks.map(title))}</b>
        ) : (
          <button type="button" onClick={() => onPicks(suggest(legal, owed))}>
            Pick for me
          </button>
        )}{" "}
        <small>
          {picks.length} of {owed}
        </small>
      </p>
      <Action
        kind="primary"
        disabled={picks.length < owed || settled}
        run={() => client.lobby.pickPowers({ matchId, round, picks })}
      >
        {settled ? "Sent" : "Confirm"}
      </Action>
    </div>
  );
}

export function Draft() {
  const { view, rules } = useMatch();
  const { you, round } = view;
  const owed = you?.picksOwed ?? 0;
  const sent = you?.picks ?? [];
  const [picks, setPicks] = useState(sent);
  const settled =
    sent.length > 0 && picks.length === sent.length && picks.every((id) => sent.includes(id));
  useEffect(() => scrollTo(0, 0), []);
  const toggle = ({ id, category }: PowerInfo) => {
    const others = picks.filter(
      (pick) => rules.powers.find((power) => power.id === pick)?.category !== category,
    );
    setPicks(picks.includes(id) ? others : [...others, id].slice(-owed));
  };
  const draw = (power: PowerInfo) => {
    const { id } = power;
    const note = you?.powers.includes(id)
      ? "yours"
      : !view.pool.includes(id)
        ? "taken"
        : view.draft?.contested.includes(id)
          ? "contested"
          : "";
    return (
      <button
        key={id}
        type="button"
        data-power={id}
        aria-pressed={picks.includes(id)}
        disabled={owed === 0 || !you?.legalPicks.includes(id)}
        onClick={() => toggle(power)}
      >
        <PowerText power={power} note={note} />
      </button>
    );
  };
  let text = owed === 1 ? "Pick one more power." : "Pick two powers, of different kinds.";
  text += " You get a power only if nobody else picks it.";
  if (owed === 0 || settled)
    text = you ? "Waiting for the others to pick." : "The players are picking powers in secret.";
  return (
    <>
      <Prompt text={text}>{settled && <ReadyButton />}</Prompt>
      {round === 1 && (
        <details class="panel">
          <summary>New to Hap Hunt?</summary>
          <div class="stack">
            <Primer />
            <HuntGuide />
          </div>
        </details>
      )}
      <DraftNews />
      {you && <Offers />}
      <PowerList powers={rules.powers} draw={draw} />
      {owed > 0 && <PickBar picks={picks} settled={settled} onPicks={setPicks} />}
    </>
  );
}
