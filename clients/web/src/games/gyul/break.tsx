/** The countdown before a round: the last round's result, or at first, how to play. */
import { GyulGuide, Primer } from "../../home/learn";
import { UnclaimedLinks } from "../../match/host";
import { Standings } from "../../match/standings";
import { Prompt, ReadyButton, waitingText } from "../../match/status";
import { useMatch } from "../../match/state";
import { Panel } from "../../ui/controls";
import { list } from "../../ui/format";
import { RoundResult } from "./result";

export function GyulBreak() {
  const { view } = useMatch();
  const { lastRound, tiebreak } = view;
  let text = view.round === 0 ? "The first board is for practice." : "The next board is coming.";
  if (tiebreak.length > 0) text = `${list(tiebreak)} are tied, and play again.`;
  return (
    <>
      <Prompt text={view.ready || view.paused ? waitingText(view) : text}>
        <ReadyButton />
      </Prompt>
      {!lastRound && <UnclaimedLinks />}
      {lastRound ? (
        <div class="duo">
          <RoundResult result={lastRound} />
          <Panel title="Standings">
            <Standings gains={lastRound.points} />
            {lastRound.round === 0 && <p class="soft">The test round does not count.</p>}
          </Panel>
        </div>
      ) : (
        <Panel title="How to play">
          <Primer gyul />
          <GyulGuide />
        </Panel>
      )}
    </>
  );
}
