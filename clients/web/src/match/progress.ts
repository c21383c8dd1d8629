/** Who has submitted and who is ready, where the phase shows that. The two differ in correspondence. */
import type { Seat } from "@hap-hall/client";
import { t } from "../words/text";
import { closesEarly, type MatchState } from "./state";

/** A player has `passed` who is ready without having submitted anything. */
export type Progress = "missing" | "unready" | "submitted" | "passed" | "ready";

/** Short enough to stand under a player's name. */
export const PROGRESS_WORDS: Record<Progress, string> = {
  missing: t("deciding"),
  unready: t("not ready"),
  submitted: t("submitted"),
  passed: t("passed"),
  ready: t("ready"),
};

export function progressOf({ game, view }: MatchState, seat: Seat): Progress | undefined {
  const shown = game.progress(view);
  if (shown === "nothing" || !seat.name || seat.frozen) return undefined;
  if (!closesEarly(view)) {
    if (shown === "readiness") return undefined;
    return seat.submitted || seat.bot ? "submitted" : "missing";
  }
  if (shown === "readiness") return seat.ready ? "ready" : "unready";
  if (seat.ready) return seat.submitted || seat.bot ? "ready" : "passed";
  return seat.submitted ? "submitted" : "missing";
}

export function playersWho(match: MatchState, ...states: Progress[]): string[] {
  return match.view.seats
    .filter((seat) => states.some((state) => state === progressOf(match, seat)))
    .map(({ name }) => name);
}
