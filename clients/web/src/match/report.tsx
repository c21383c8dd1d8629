/** A played phase's public report, as text that is ready to post. */
import { useState } from "preact/hooks";
import { useLoad } from "../app/hooks";
import type { Played } from "../games/record";
import { Copyable, Loading, Problem } from "../ui/controls";
import { SelectField, type Option } from "../ui/fields";
import { language } from "../words/language";
import { t } from "../words/text";
import { idOf, useClosedPhases } from "./rounds";
import { useMatch } from "./state";

/** Without `played`, it shows the latest report. */
export function ReportText({ played }: { played?: Played }) {
  const { view, client } = useMatch();
  const { value, problem } = useLoad(
    () =>
      client.match.getReport({ matchId: view.matchId, phase: played?.phase, round: played?.round }),
    [played && idOf(played)],
    { version: `${view.step}/${view.phase}` },
  );
  return (
    <>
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

export function Report() {
  const { game, view } = useMatch();
  const { value: rounds = [], problem } = useClosedPhases();
  const [chosen, choose] = useState("");
  const options = rounds.map((one): Option => [idOf(one), game.record.nameOf(one, view.settings)]);
  return (
    <>
      <SelectField
        label={t("Report on")}
        value={chosen}
        options={[["", t("The latest")], ...options.reverse()]}
        onChange={choose}
      />
      <Problem text={problem} />
      <ReportText played={rounds.find((other) => idOf(other) === chosen)} />
    </>
  );
}
