import type { Event } from "@hap-hall/client";
import { dateAndTime } from "../ui/format";
import { Prose } from "../words/server";
import { t } from "../words/text";

/** An event's sentence, with what the server leaves out of it: the co-host, and the deadline's hour. */
export function EventText({ event }: { event: Event }) {
  const { cohost, deadline } = event;
  return (
    <>
      <Prose of={event} />
      {cohost && <bdi> ({t("co-host {name}", { name: cohost })})</bdi>}
      {deadline && ` ${t("Deadline: {time}.", { time: dateAndTime(deadline) })}`}
    </>
  );
}
