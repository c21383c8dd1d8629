/** A played phase's public report, as text that is ready to post. */
import { useState } from "preact/hooks";
import { useLoad } from "../app/hooks";
import { Copyable, Loading, Problem } from "../ui/controls";
import { SelectField, type Option } from "../ui/fields";
import { language } from "../words/language";
import { t } from "../words/text";
import { idOf, useClosedPhases } from "./rounds";
import { useMatch } from "./state";

export function Report() {
  const { game, view, client } = useMatch();
  const { value: rounds = [], problem: listProblem } = useClosedPhases();
  const [chosen, choose] = useState("");
  const played = rounds.find((other) => idOf(other) === chosen);
  const { value, problem = listProblem } = useLoad(
    () =>
      client.match.getReport({ matchId: view.matchId, phase: played?.phase, round: played?.round }),
    [chosen],
    { version: !played && `${view.step}/${view.phase}` },
  );
  const options = rounds.map((one): Option => [idOf(one), game.record.nameOf(one, view.settings)]);
  return (
    <>
      <SelectField
        label={t("Report on")}
        value={chosen}
        options={[["", t("The latest")], ...options.reverse()]}
        onChange={choose}
      />
      {language !== "en" && <p class="soft">{t("The report is written in English only.")}</p>}
      <Problem text={problem} />
      {value ? (
        <Copyable long label={t("Ready to post")} text={value.text} />
      ) : (
        !problem && <Loading />
      )}
    </>
  );
}
