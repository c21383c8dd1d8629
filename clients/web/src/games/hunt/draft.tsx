/** A round of the draft, in which each player picks powers in secret. */
import type { PowerInfo, View } from "@hap-hall/client";
import { CommandButton, usePending } from "../../match/commands";
import { closesEarly, useMatch, useSeat } from "../../match/state";
import { Prompt, ReadyButton } from "../../match/status";
import { Panel } from "../../ui/controls";
import { list } from "../../ui/format";
import { Primer } from "../../ui/primer";
import { wordFor } from "../../words/server";
import { rich, t } from "../../words/text";
import { DrawnForYou } from "./drawn";
import { useKeptInStep } from "./kept";
import { Oversight } from "./oversight";
import { PowerList, PowerText } from "./powers";
import { HuntGuide } from "./rules";
import { Offers } from "./trade";

const titles = (ids: readonly string[]) => ({ powers: list(ids.map(wordFor)) });

/** What the last draft round did, as far as the viewer may know. */
function DraftNews() {
  const { draft, you } = useMatch().view;
  if (!draft) return null;
  const held = you?.powers ?? [];
  const lost = you?.barredPicks.filter((id) => !held.includes(id)) ?? [];
  return (
    <Panel title={t("The last picks")} kind="news">
      <DrawnForYou />
      {lost.length > 0 && (
        <p class="warning">
          {t("Somebody else also picked {powers}, so you must pick something else.", titles(lost))}
        </p>
      )}
      {held.length > 0 && <p>{rich("<b>Yours:</b> {powers}", titles(held))}</p>}
      {draft.taken.length > 0 && <p>{rich("<b>Taken:</b> {powers}", titles(draft.taken))}</p>}
      {draft.contested.length > 0 && (
        <p>{rich("<b>Contested:</b> {powers}", titles(draft.contested))}</p>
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

interface Picking {
  picks: string[];
  /** Whether the server has stored exactly these picks, and no others are on their way. */
  isSettled: boolean;
  setPicks: (picks: string[]) => void;
}

function usePicking(): Picking {
  const stored = useMatch().view.you?.picks ?? [];
  const sending = usePending("lobby.pickPowers").at(-1)?.request?.picks;
  const [picks = sending ?? stored, setPicks] = useKeptInStep<string[]>("picks");
  const isStored = picks.length === stored.length && picks.every((id) => stored.includes(id));
  return { picks, isSettled: stored.length > 0 && isStored && !sending, setPicks };
}

function promptText(view: View, isSettled: boolean): string {
  const { you, ready } = view;
  if (!you) return t("The players are picking powers in secret.");
  const isDone = you.picksOwed === 0 || isSettled;
  if (isDone && !closesEarly(view)) return t("This phase runs to its deadline.");
  if (isDone)
    return ready
      ? t("Waiting for the others to pick.")
      : t("Your picks are in. The table waits for you to say that you are ready.");
  return you.picksOwed === 1
    ? t("Pick one more power. You get it only if nobody else picks it.")
    : t("Pick two powers, of different kinds. You get a power only if nobody else picks it.");
}

/** The picks so far and the next thing to do, kept in sight while the list scrolls. */
function PickBar({ picks, isSettled, setPicks }: Picking) {
  const { view, rules, you } = useSeat();
  const owed = you.picksOwed;
  const legal = rules.powers.filter(({ id }) => you.legalPicks.includes(id));
  const readiness = view.ready ? t("Sent, and ready") : t("Sent. The table waits for you.");
  const progress = closesEarly(view) ? readiness : t("Sent");
  return (
    <div class="panel dock">
      <p class="grow">
        {picks.length > 0 ? (
          <b>{titles(picks).powers}</b>
        ) : (
          <button type="button" onClick={() => setPicks(suggest(legal, owed))}>
            {t("Pick for me")}
          </button>
        )}{" "}
        <small>
          {isSettled ? progress : t("{picked} of {owed}", { picked: picks.length, owed })}
        </small>
      </p>
      {isSettled ? (
        <ReadyButton />
      ) : (
        <CommandButton
          kind="primary"
          method="lobby.pickPowers"
          request={{ picks }}
          name={t("My picks")}
          disabled={picks.length < owed}
        >
          {t("Confirm")}
        </CommandButton>
      )}
    </div>
  );
}

function noteOn(id: string, { you, pool, draft }: View): string {
  if (you?.powers.includes(id)) return t("yours");
  if (!pool.includes(id)) return t("taken");
  return draft?.contested.includes(id) ? t("contested") : "";
}

export function Draft() {
  const { view, rules } = useMatch();
  const { you, round } = view;
  const owed = you?.picksOwed ?? 0;
  const picking = usePicking();
  const { picks } = picking;
  const toggle = ({ id, category }: PowerInfo) => {
    const others = picks.filter(
      (pick) => rules.powers.find((power) => power.id === pick)?.category !== category,
    );
    picking.setPicks(picks.includes(id) ? others : [...others, id].slice(-owed));
  };
  const draw = (power: PowerInfo) => (
    <button
      key={power.id}
      type="button"
      data-power={power.id}
      aria-pressed={picks.includes(power.id)}
      disabled={owed === 0 || !you?.legalPicks.includes(power.id)}
      onClick={() => toggle(power)}
    >
      <PowerText power={power} notes={[noteOn(power.id, view)]} />
    </button>
  );
  const powers = <PowerList powers={rules.powers} draw={draw} />;
  return (
    <>
      <Prompt text={promptText(view, picking.isSettled)}>
        {owed === 0 && !view.ready && <ReadyButton />}
      </Prompt>
      {round === 1 && (
        <details class="panel">
          <summary>{t("New to Hap Hunt?")}</summary>
          <div class="stack">
            <Primer />
            <HuntGuide />
          </div>
        </details>
      )}
      <Oversight />
      <DraftNews />
      {you && <Offers />}
      {you ? (
        powers
      ) : (
        <details class="panel">
          <summary>{t("The powers")}</summary>
          {powers}
        </details>
      )}
      {owed > 0 && <PickBar {...picking} />}
    </>
  );
}
