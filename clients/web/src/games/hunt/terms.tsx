/** Explains tomes and tokens, for the screens on which they appear. */
import type { Standing } from "@hap-hall/client";
import { useMatch } from "../../match/state";
import { list } from "../../ui/format";
import { rich, t } from "../../words/text";

export function TomeText() {
  return (
    <p>
      {t(
        "The holder of a Challenge Tome wins clashes for powers and cards, but must land on space 9 and on no other special space. Failing that gives a MoE, and no points from powers at the end.",
      )}
    </p>
  );
}

/** Says what the tome tag in the list of players means, if anybody has it. */
export function TomeHolders() {
  const holders = useMatch().view.seats.filter(({ tome }) => tome);
  if (holders.length === 0) return null;
  return (
    <div class="soft">
      <b>{t("With a tome: {names}", { names: list(holders.map(({ name }) => name)) })}</b>
      <TomeText />
    </div>
  );
}

/** Explains every token or, given the standings, those that somebody got. */
export function TokenLegend({ standings }: { standings?: readonly Standing[] }) {
  const shows = (token: "tol" | "tod" | "moe") => standings?.some((one) => one[token] > 0) ?? true;
  return (
    <p class="soft">
      {shows("tol") && rich("The most points earn a <b>Token of Life</b>.")}{" "}
      {shows("tod") && rich("The fewest points earn a <b>Token of Death</b>.")}{" "}
      {shows("moe") && rich("A <b>MoE</b> marks a failed tome's challenge.")}{" "}
      {t("Tokens are worth no points: they count only in a series that a host runs.")}
    </p>
  );
}
