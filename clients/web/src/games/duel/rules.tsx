/** How to play the duel. */
import { rich, t } from "../../words/text";

export function DuelRules() {
  return (
    <ol class="steps">
      <li>
        {t(
          "Two players share a board, and take turns at one call each. There are usually ten boards, and 15 seconds a turn.",
        )}
      </li>
      <li>
        {rich(
          "Pick three symbols that make a hap: <b>+1</b>. A wrong three, or a hap that was called already, costs <b>1</b>. Passing is free.",
        )}
      </li>
      <li>
        {rich(
          "If no hap is left, call GYUL: <b>+3</b>, and the board ends. Too early costs <b>1</b>. After your own hap you have 5 seconds to call it.",
        )}
      </li>
      <li>{t("Six turns in a row without a correct call also end the board.")}</li>
      <li>
        {t(
          "The most points wins. A tie brings up to three more boards; then fewer wrong calls wins, and then a draw decides.",
        )}
      </li>
    </ol>
  );
}
