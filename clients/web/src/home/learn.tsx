/** The page that teaches every game. */
import { useLoad, useTitle } from "../app/hooks";
import { asUser } from "../app/user";
import { GAMES } from "../games/list";
import { loadRules } from "../match/rules";
import { Panel } from "../ui/controls";
import { Primer } from "../ui/primer";

export function Learn() {
  const { value: rules, problem } = useLoad(() => loadRules(asUser), []);
  useTitle("Learn");
  return (
    <div class="page narrow">
      <h1>How to play</h1>
      <Panel title="What is a hap?">
        <Primer />
        <p class="soft">Red is always solid, blue striped and green dotted.</p>
      </Panel>
      {GAMES.map(({ title, Rules }) => (
        <Panel title={title}>
          <Rules rules={rules} problem={problem} />
        </Panel>
      ))}
    </div>
  );
}
