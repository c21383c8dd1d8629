/** The coach of a newcomer's first match, who teaches one thing at a time. */
import { isOver, type View } from "@hap-hall/client";
import type { ComponentChildren } from "preact";
import { useEffect } from "preact/hooks";
import { playBots } from "../../../home/start";
import { usePending } from "../../../match/commands";
import { useMatch, useSeat } from "../../../match/state";
import { Action } from "../../../ui/controls";
import { wordFor } from "../../../words/server";
import { t } from "../../../words/text";
import { lessonFor } from "./lessons";
import { NEST_EGG, SEED_HASH, START, TRANSFORMER } from "./script";
import "./tutorial.css";

export function isTutorial({ you, settings }: View): boolean {
  return you !== undefined && settings?.seedHash === SEED_HASH;
}

/** Rings whatever the selectors match. A style sheet also reaches what is drawn later, as a dialog is. */
function usePointer(targets: readonly string[]): void {
  const { step } = useMatch().view;
  useEffect(() => {
    const [first] = targets;
    if (!first) return;
    const selector = `:is(${targets.join()}):not([aria-pressed="true"])`;
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(`
      ${selector} { outline: var(--pointer); outline-offset: 3px }
      button.square${selector} { z-index: 2 }`);
    document.adoptedStyleSheets = [sheet];
    document.querySelector(first)?.scrollIntoView({ block: "nearest" });
    // A section that is opened may hold the next target below the edge of the screen.
    const reveal = ({ target }: Event) => {
      if (target instanceof HTMLDetailsElement && target.open)
        target.querySelector(selector)?.scrollIntoView({ block: "center" });
    };
    addEventListener("toggle", reveal, true);
    return () => {
      removeEventListener("toggle", reveal, true);
      document.adoptedStyleSheets = [];
    };
  }, [step, targets.join()]);
}

function CoachPanel({ children }: { children: ComponentChildren }) {
  return (
    <section class="coach" aria-label={t("Coach")} aria-live="polite">
      {children}
    </section>
  );
}

function Teaching() {
  const { title, point, task, targets } = lessonFor(useSeat());
  usePointer(targets);
  return (
    <CoachPanel>
      <h2>{title}</h2>
      <p>{point}</p>
      {task && <p class="task prose">{task}</p>}
    </CoachPanel>
  );
}

/** Repeats the task within a dialog, which covers the coach. An ordinary match gets nothing. */
export function CoachsTask() {
  const match = useSeat();
  const { view } = match;
  const lesson = isTutorial(view) && view.phase === "round" ? lessonFor(match) : undefined;
  return lesson?.isInDialog ? <p class="coach task prose">{lesson.task}</p> : null;
}

/** Plays the pregame, the draft and placement for the player. */
function SettingUp() {
  const { view, send } = useSeat();
  const isSending = usePending("table.setReady", "lobby.pickPowers", "hunt.chooseStart").length > 0;
  useEffect(() => {
    if (isSending || view.ready) return;
    const about = { label: t("Setting up the match"), control: "tutorial" };
    if (view.phase === "pregame") void send({ method: "table.setReady", request: {}, ...about });
    if (view.phase === "placement")
      void send({ method: "hunt.chooseStart", request: { at: START }, ...about });
    if (view.phase === "draft" && view.round === 1)
      void send({
        method: "lobby.pickPowers",
        request: { picks: [TRANSFORMER, NEST_EGG] },
        ...about,
      });
  }, [view.step]);
  return (
    <CoachPanel>
      <p>
        {t("Setting up your first match. Your powers and your start square are chosen for you.")}
      </p>
    </CoachPanel>
  );
}

function Farewell() {
  const { game, view, you } = useSeat();
  const wasPaid = view.lastUpdate.some(
    ({ player, points, params }) => player === you.name && points > 0 && params?.power === NEST_EGG,
  );
  return (
    <CoachPanel>
      <h2>{t("That is the whole game")}</h2>
      {wasPaid && (
        <p>
          {t("Your other power, {power}, paid at the end. The score sheet explains every point.", {
            power: wordFor(NEST_EGG),
          })}
        </p>
      )}
      <p>{t("A real match has twenty rounds, and you draft your own powers.")}</p>
      <div class="buttons">
        <Action kind="primary" run={() => playBots(game)}>
          {t("Play a real match")}
        </Action>
        <Action run={() => playBots(game, game.tutorial)}>{t("Learn again")}</Action>
      </div>
    </CoachPanel>
  );
}

/** `children` is the phase's usual screen. */
export function Coach({ children }: { children: ComponentChildren }) {
  const { view, you, queue } = useSeat();
  if (!isOver(view) && view.phase !== "round") {
    // If the script does not fit, as after a clash in the draft, the player takes over.
    const isStuck =
      queue.commands.some(({ state, step }) => state === "refused" && step === view.step) ||
      (view.phase === "draft" && view.round > 1 && you.picksOwed > 0);
    return isStuck ? <>{children}</> : <SettingUp />;
  }
  return (
    <>
      {isOver(view) ? <Farewell /> : <Teaching />}
      {children}
    </>
  );
}
