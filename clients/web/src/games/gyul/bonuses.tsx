/** Who got each round's bonus, in a match on everybody's own clock. */
import type { GyulResult } from "@hap-hall/client";
import { useClosedPhases } from "../../match/rounds";
import { useMatch } from "../../match/state";
import { Loading, Panel, Problem } from "../../ui/controls";
import { list } from "../../ui/format";
import { t } from "../../words/text";
import { roundName } from "./result";

const fastestOf = (result?: GyulResult) => list(result?.fastest ?? []) || t("Nobody");

export function Bonuses() {
  const { settings } = useMatch().view;
  const { value: rounds, problem } = useClosedPhases();
  if (rounds?.length === 0) return null;
  return (
    <Panel title={t("Bonuses for the fastest GYUL")}>
      <Problem text={problem} />
      {!rounds && !problem && <Loading />}
      <dl class="progress">
        {rounds?.map(({ round, result }) => (
          <>
            <dt>{roundName(round, settings)}</dt>
            <dd>{fastestOf(result)}</dd>
          </>
        ))}
      </dl>
      <p class="soft">
        {t("A round that was played again after a pause or an outage cannot win the bonus.")}{" "}
        {t("The replay has each player's own board, and each answer's time.")}
      </p>
    </Panel>
  );
}
