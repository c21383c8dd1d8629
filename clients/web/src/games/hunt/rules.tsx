/** How to play Hap Hunt. The texts of the powers and spaces come from the server. */
import type { GetRulesResponse } from "@hap-hall/client";
import { Problem } from "../../ui/controls";
import { t } from "../../words/text";
import { PowerList } from "./powers";
import { spaceText, spaceTitle } from "./spaces";
import { TokenLegend, TomeText } from "./terms";

export function HuntGuide() {
  return (
    <ol class="steps">
      <li>{t("Draft two powers, then pick a square to start on.")}</li>
      <li>
        {t(
          "Each round everybody moves at once, in secret. A move card says how far, and your cardinal card says which ways are open. It flips every round.",
        )}
      </li>
      <li>{t("Land alone on a card and it is yours. Each hap in your hand scores a point.")}</li>
      <li>{t("Trade whatever you hold. The most points after the last round wins.")}</li>
    </ol>
  );
}

function HuntReference({ rules }: { rules: GetRulesResponse }) {
  return (
    <>
      <details>
        <summary>{t("The special spaces")}</summary>
        <ul class="rows">
          {rules.spaces.map(({ number }) => (
            <li>
              <span class="space-number">{number}</span>
              <p class="grow">
                <b>{spaceTitle(number)}.</b> {spaceText(number)}
              </p>
            </li>
          ))}
        </ul>
      </details>
      <details>
        <summary>{t("The powers")}</summary>
        <PowerList powers={rules.powers} />
      </details>
      <details>
        <summary>{t("Tomes and tokens")}</summary>
        <div class="stack">
          <TomeText />
          <TokenLegend />
        </div>
      </details>
    </>
  );
}

export function HuntRules({ rules, problem }: { rules?: GetRulesResponse; problem?: string }) {
  return (
    <>
      <HuntGuide />
      {rules && <HuntReference rules={rules} />}
      <Problem text={problem} />
    </>
  );
}
