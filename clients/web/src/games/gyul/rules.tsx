/** How to play Gyul! Hap!. */
import type { Settings } from "@hap-hall/client";
import { faceOf } from "../../ui/notation";
import { rich, t } from "../../words/text";
import { isOnOwnClock } from "./own-clock";

const GYUL_SHAPES: Record<string, string> = { triangle: "star", square: "moon", circle: "sun" };

/** Returns the symbol that corresponds to a Hap Card. */
export function asSymbol(card: string): string {
  const face = faceOf(card);
  return face ? `${GYUL_SHAPES[face.shape]}-${face.colour}-${face.background}` : card;
}

interface RulesProps {
  /** The match's settings. Without them, the rules cover both ways to play. */
  settings?: Settings;
}

export function GyulRules({ settings }: RulesProps) {
  const isOwnClock = isOnOwnClock(settings);
  return (
    <ol class="steps">
      <li>
        {rich("Pick three symbols that make a hap: <b>+1</b>. A wrong three costs <b>1</b>.")}
      </li>
      <li>
        {isOwnClock
          ? rich(
              "When you have found them all, call GYUL: <b>+3</b>, and <b>+1</b> for the shortest time. Too early costs <b>2</b>.",
            )
          : rich(
              "When you have found them all, call GYUL: <b>+3</b>, and <b>+1</b> for being first. Too early costs <b>2</b>.",
            )}
      </li>
      <li>{t("Everybody has a sheet of their own, and some boards have no hap at all.")}</li>
      {!settings && (
        <li>
          {t(
            "Everybody plays at once, or each on their own clock. There, you start each round when you like inside a window, and the bonus goes to the shortest time.",
          )}
        </li>
      )}
      {(!settings || isOwnClock) && (
        <li>
          {t(
            "On their own clocks all get the same boards, shuffled for each player. The results come when the window closes.",
          )}
        </li>
      )}
    </ol>
  );
}
