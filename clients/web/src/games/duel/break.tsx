/** The wait before the first board, while a seat's link is still unused. */
import { UnclaimedLinks } from "../../match/host-links";
import { closesEarly, useMatch } from "../../match/state";
import { Prompt, ReadyButton, waitingText } from "../../match/status";
import { Panel } from "../../ui/controls";
import { Primer } from "../../ui/primer";
import { t } from "../../words/text";
import { asSymbol } from "../gyul/rules";
import { DuelRules } from "./rules";

export function DuelBreak() {
  const match = useMatch();
  const { view } = match;
  const isWaiting = !view.you || view.ready || view.paused || !closesEarly(view);
  return (
    <>
      <Prompt text={isWaiting ? waitingText(match) : t("The duel begins when both are ready.")}>
        <ReadyButton />
      </Prompt>
      <UnclaimedLinks />
      <Panel title={t("How to play")}>
        <Primer exampleCard={asSymbol} />
        <DuelRules />
      </Panel>
    </>
  );
}
