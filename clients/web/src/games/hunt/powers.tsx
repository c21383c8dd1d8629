/** Draws powers, with the titles and texts that the server gives. */
import type { PowerInfo } from "@hap-hall/client";
import type { ComponentChildren } from "preact";
import { useMatch } from "../../match/state";
import { capital } from "../../ui/format";

/** Finds a power's title from its id. */
export function usePowerTitle(): (id: string) => string {
  const { powers } = useMatch().rules;
  return (id) => powers.find((power) => power.id === id)?.title ?? id;
}

export function PowerText({ power, note }: { power: PowerInfo; note?: string }) {
  return (
    <span class="power">
      <span class="row">
        <b>{power.title}</b>
        <small>{power.id}</small>
        {power.active && <span class="tag">active</span>}
        {note && <span class="badge">{note}</span>}
      </span>
      <span>{power.text}</span>
      {power.warning && (
        <span class="trap">
          <b>Careful:</b> {power.warning}
        </span>
      )}
    </span>
  );
}

interface ListProps {
  powers: readonly PowerInfo[];
  draw?: (power: PowerInfo) => ComponentChildren;
}

/** Lists powers by category. */
export function PowerList({ powers, draw = (power) => <PowerText power={power} /> }: ListProps) {
  const categories = [...new Set(powers.map(({ category }) => category))];
  return (
    <div class="stack loose">
      {categories.map((category) => (
        <fieldset key={category}>
          <legend>{capital(category)} powers</legend>
          <div class="power-list">
            {powers.filter((power) => power.category === category).map(draw)}
          </div>
        </fieldset>
      ))}
    </div>
  );
}
