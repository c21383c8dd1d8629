/** The choice of a player, with which several of the host's forms begin. */
import type { Seat } from "@hap-hall/client";
import { useState } from "preact/hooks";
import { SelectField, type Option } from "../ui/fields";
import { t } from "../words/text";
import { useMatch } from "./state";

/** Gives the chosen name, which is empty at first, and the field that chooses it. */
export function usePlayerField(isOffered: (seat: Seat) => boolean = () => true) {
  const { seats } = useMatch().view;
  const names = seats.filter((seat) => seat.name && isOffered(seat)).map(({ name }) => name);
  const [chosen, choose] = useState("");
  // The chosen player may be replaced from elsewhere meanwhile.
  const player = names.includes(chosen) ? chosen : "";
  const options: Option[] = [["", t("Choose a player")], ...names.map((one): Option => [one, one])];
  return [
    player,
    <SelectField label={t("Player")} value={player} onChange={choose} options={options} />,
  ] as const;
}
