/** How well the bots play, where one button seats them all. This browser remembers the choice. */
import { saveAndShow, useStorage } from "../app/hooks";
import { readStored, store } from "../app/storage";
import { SelectField } from "../ui/fields";
import { t } from "../words/text";

const LEVELS = [
  ["random", t("Easy")],
  ["greedy", t("Medium")],
  ["expert", t("Expert")],
] as const;

export const USUAL_LEVEL = "greedy";

/** Each game has its own level, since a player may be good at one and new to another. */
const keyOf = (game: string) => `bot-level.${game}`;

export function botLevelOf(game: string): string {
  return LEVELS.find(([level]) => level === readStored(keyOf(game)))?.[0] ?? USUAL_LEVEL;
}

export function BotLevelField({ game }: { game: string }) {
  useStorage();
  return (
    <div class="bot-level">
      <SelectField
        label={t("Bots' level")}
        options={LEVELS}
        value={botLevelOf(game)}
        onChange={(level) => saveAndShow(store, keyOf(game), level)}
      />
    </div>
  );
}
