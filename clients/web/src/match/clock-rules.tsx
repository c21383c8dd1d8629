/** The rules of a match's clock, and the deadline that they have led to. */
import { isOver, type Schedule } from "@hap-hall/client";
import { dateAndTime, dayName, list } from "../ui/format";
import { t } from "../words/text";
import { closesEarly, phaseDeadlineOf, useMatch } from "./state";

function scheduleFacts({ at, zone, firstDay, skipDays }: Schedule) {
  return [
    t("Deadlines fall at {time}, {zone} time.", { time: at, zone }),
    firstDay && t("None falls before {day}.", { day: dayName(firstDay) }),
    skipDays.length > 0 &&
      t("Days without one: {days}.", { days: list(skipDays.map((day) => dayName(day))) }),
  ];
}

export function ClockRules() {
  const match = useMatch();
  const { view } = match;
  const { settings, seats, you } = view;
  const deadline = phaseDeadlineOf(match);
  if (!settings || isOver(view)) return null;
  const own = seats.find(({ name }) => name === you?.name);
  const hasExtensions = settings.pace !== "live";
  const facts = [
    deadline && t("This phase closes on {time}, by your clock.", { time: dateAndTime(deadline) }),
    ...(settings.schedule ? scheduleFacts(settings.schedule) : []),
    closesEarly(view)
      ? t("A phase closes sooner if everybody is ready.")
      : t("Every phase runs to its deadline."),
    hasExtensions && t("Extensions for each player: {count}.", { count: settings.extensions }),
    hasExtensions &&
      settings.extensions > 0 &&
      own &&
      t("You have {count} left.", { count: own.extensionsLeft }),
  ];
  return <p class="soft">{facts.filter(Boolean).join(" ")}</p>;
}
