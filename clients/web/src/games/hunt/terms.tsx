/** Explains tomes and tokens, for the screens on which they appear. */
import type { Standing } from "@hap-hall/client";
import { useMatch } from "../../match/state";
import { list } from "../../ui/format";
import { rich, t } from "../../words/text";
import type { Award } from "../record";

export function TomeText() {
  return (
    <p>
      {t(
        "The holder of a Challenge Tome wins clashes for powers and cards, but must land on space 9 and on no other special space. Failing that gives a black mark, called a MoE, and no points from powers at the end.",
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

/** The tokens that a player got, each with what it means. */
export function awards({ tol, tod, moe }: Pick<Standing, "tol" | "tod" | "moe">): Award[] {
  return [
    {
      name: t("Token of Life"),
      count: tol,
      meaning: rich(
        "A <b>Token of Life</b> goes to whoever has the most points, of those who stayed to the end. It is a prize to keep count of over a series of matches.",
      ),
    },
    {
      name: t("Token of Death"),
      count: tod,
      meaning: rich(
        "A <b>Token of Death</b> goes to whoever comes last, not counting frozen seats. It counts against them over a series of matches.",
      ),
    },
    {
      name: t("MoE: tome failed"),
      count: moe,
      meaning: rich(
        "A <b>MoE</b> is a black mark for failing a Challenge Tome. Its holder gets no points from powers at the end.",
      ),
    },
  ].filter(({ count }) => count > 0);
}

export function TokenLegend() {
  return (
    <>
      {awards({ tol: 1, tod: 1, moe: 1 }).map(({ meaning }) => (
        <p>{meaning}</p>
      ))}
    </>
  );
}
