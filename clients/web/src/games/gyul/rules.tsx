/** How to play Gyul! Hap!. */
import { faceOf } from "../../ui/notation";
import { rich, t } from "../../words/text";

const GYUL_SHAPES: Record<string, string> = { triangle: "star", square: "moon", circle: "sun" };

/** Returns the symbol that corresponds to a Hap Card. */
export function asSymbol(card: string): string {
  const face = faceOf(card);
  return face ? `${GYUL_SHAPES[face.shape]}-${face.colour}-${face.background}` : card;
}

export function GyulRules() {
  return (
    <ol class="steps">
      <li>
        {rich("Pick three symbols that make a hap: <b>+1</b>. A wrong three costs <b>1</b>.")}
      </li>
      <li>
        {rich(
          "When you have found them all, call GYUL: <b>+3</b>, and <b>+1</b> for being first. Too early costs <b>2</b>.",
        )}
      </li>
      <li>{t("Everybody has a sheet of their own, and some boards have no hap at all.")}</li>
    </ol>
  );
}
