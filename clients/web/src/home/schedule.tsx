/** The fields of a daily schedule, for the form for a new match and for the Host tab. */
import type { Schedule } from "@hap-hall/client";
import { useState } from "preact/hooks";
import { Problem } from "../ui/controls";
import { Picker, TextField } from "../ui/fields";
import { dayName, WEEKDAYS } from "../ui/format";
import { t } from "../words/text";
import type { Binding } from "./form";

export type ScheduleForm = Pick<Schedule, "at" | "zone" | "firstDay" | "skipDays">;

/** Chromium gives these zones' former names, which many servers' zone data no longer has. */
const RENAMED_ZONES: Partial<Record<string, string>> = {
  "America/Buenos_Aires": "America/Argentina/Buenos_Aires",
  "America/Indianapolis": "America/Indiana/Indianapolis",
  "America/Louisville": "America/Kentucky/Louisville",
  "Asia/Calcutta": "Asia/Kolkata",
  "Asia/Katmandu": "Asia/Kathmandu",
  "Asia/Rangoon": "Asia/Yangon",
  "Asia/Saigon": "Asia/Ho_Chi_Minh",
  "Europe/Kiev": "Europe/Kyiv",
};

const presentName = (zone: string) => RENAMED_ZONES[zone] ?? zone;

export const OWN_ZONE = presentName(new Intl.DateTimeFormat().resolvedOptions().timeZone);
export const NEW_SCHEDULE: ScheduleForm = {
  at: "21:00",
  zone: OWN_ZONE,
  firstDay: "",
  skipDays: [],
};

function SkippedDays({ value, onChange, problem }: Binding<string[]>) {
  const [date, setDate] = useState("");
  const dates = value.filter((day) => !WEEKDAYS.includes(day)).sort();
  const add = () => {
    onChange([...new Set([...value, date])]);
    setDate("");
  };
  return (
    <div class="stack">
      <Picker
        label={t("Days without a deadline")}
        options={[...WEEKDAYS, ...dates]}
        value={value}
        onChange={(days) => onChange([...days])}
        draw={(day) => <span class="word">{dayName(day, "short")}</span>}
      />
      <div class="inline">
        <TextField type="date" label={t("A date to skip")} value={date} onChange={setDate} />
        <button type="button" disabled={!date} onClick={add}>
          {t("Skip it")}
        </button>
      </div>
      {date && <p class="soft">{t("This date is not skipped until you press “Skip it”.")}</p>}
      <Problem text={problem} />
    </div>
  );
}

interface ScheduleProps extends Binding<ScheduleForm> {
  /** Why a part was refused, by a key such as `schedule.zone`. */
  problemOf?: (key: string) => string | undefined;
}

export function ScheduleFields({ value, onChange, problem, problemOf }: ScheduleProps) {
  const bind = <Key extends keyof ScheduleForm>(key: Key): Binding<ScheduleForm[Key]> => ({
    value: value[key],
    onChange: (part) => onChange({ ...value, [key]: part }),
    problem: problemOf?.(`schedule.${key}`),
  });
  return (
    <div class="stack">
      <p class="soft">
        {t("Each phase closes at this time, on the first day that leaves at least 11 hours.")}
      </p>
      <div class="fields">
        <TextField type="time" label={t("Time of day")} {...bind("at")} />
        <TextField
          label={t("Time zone")}
          suggestions={Intl.supportedValuesOf("timeZone").map(presentName)}
          {...bind("zone")}
        />
      </div>
      <TextField
        type="date"
        label={t("First day")}
        hint={t("Optional. No deadline falls before it, so players have time to open their links.")}
        {...bind("firstDay")}
      />
      <SkippedDays {...bind("skipDays")} />
      <Problem text={problem} />
    </div>
  );
}
