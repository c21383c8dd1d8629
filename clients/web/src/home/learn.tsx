/** The page that teaches every game. */
import { useLoad, useTitle } from "../app/hooks";
import { asUser } from "../app/user";
import { GAMES } from "../games/list";
import { Panel } from "../ui/controls";
import { Primer } from "../ui/primer";
import { t } from "../words/text";

export function Learn() {
  const { value: rules, problem } = useLoad(() => asUser(({ match }) => match.getRules()), []);
  useTitle(t("Learn"));
  return (
    <div class="page narrow">
      <h1>{t("How to play")}</h1>
      <Panel title={t("What is a hap?")}>
        <Primer />
        <p class="soft">{t("Red is always solid, blue striped and green dotted.")}</p>
      </Panel>
      {GAMES.map(({ title, Rules }) => (
        <Panel title={title}>
          <Rules rules={rules} problem={problem} />
        </Panel>
      ))}
    </div>
  );
}
