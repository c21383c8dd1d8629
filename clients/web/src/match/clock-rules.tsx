/** The rules of a match's clock, and the deadline that they have led to. */
import { isOver, type Schedule } from "@hap-hall/client";
import { dateAndTime, list } from "../ui/format";
import { locale } from "../words/language";
import { t } from "../words/text";
import { closesEarly, useMatch } from "./state";

const WEEKDAYS = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];

/** A schedule's date or day of the week. It is a day of the schedule's zone, so no zone shifts it. */
function dayName(day: string): string {
  const weekday = WEEKDAYS.indexOf(day);
  if (weekday < 0)
    return new Date(day).toLocaleDateString(locale, { dateStyle: "medium", timeZone: "UTC" });
  // The first of January 2024 was a Monday.
  return new Date(2024, 0, 1 + weekday).toLocaleDateString(locale, { weekday: "long" });
}

function scheduleFacts({ at, zone, firstDay, skipDays }: Schedule) {
  return [
    t("Deadlines fall at {time}, {zone} time.", { time: at, zone }),
    firstDay && t("None falls before {day}.", { day: dayName(firstDay) }),
    skipDays.length > 0 && t("Days without one: {days}.", { days: list(skipDays.map(dayName)) }),
  ];
}

export function ClockRules() {
  const { view } = useMatch();
  const { settings, deadline, seats, you } = view;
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
