/** The countdown before a round: the last round's result, or at first, how to play. */
import type { GyulResult, Standing } from "@hap-hall/client";
import { UnclaimedLinks } from "../../match/host-links";
import { Standings } from "../../match/standings";
import { closesEarly, useMatch } from "../../match/state";
import { Prompt, ReadyButton, waitingText } from "../../match/status";
import { Panel } from "../../ui/controls";
import { list, signed } from "../../ui/format";
import { Primer } from "../../ui/primer";
import { t } from "../../words/text";
import type { StandingsColumn } from "../game";
import { RoundResult } from "./result";
import { asSymbol, GyulRules } from "./rules";

function pointsColumn({ points }: GyulResult): StandingsColumn {
  const cell = ({ name }: Standing) => {
    const gain = points.find((line) => line.name === name);
    return gain && signed(gain.score);
  };
  return { title: t("Last round"), cell };
}

export function GyulBreak() {
  const match = useMatch();
  const { view } = match;
  const { lastRound, tiebreak } = view;
  let text =
    view.round === 0 ? t("The first board is for practice.") : t("The next board is coming.");
  if (tiebreak.length > 0)
    text = t("{players} are tied, and play again.", { players: list(tiebreak) });
  return (
    <>
      <Prompt text={(view.ready && closesEarly(view)) || view.paused ? waitingText(match) : text}>
        <ReadyButton />
      </Prompt>
      {!lastRound && <UnclaimedLinks />}
      {lastRound ? (
        <div class="duo">
          <RoundResult result={lastRound} />
          <Panel title={t("Standings")}>
            <Standings columns={[pointsColumn(lastRound)]} />
            {lastRound.round === 0 && <p class="soft">{t("The test round does not count.")}</p>}
          </Panel>
        </div>
      ) : (
        <Panel title={t("How to play")}>
          <Primer exampleCard={asSymbol} />
          <GyulRules settings={view.settings} />
        </Panel>
      )}
    </>
  );
}
