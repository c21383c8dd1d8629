import { messageText, type Event } from "@hap-hall/client";
import { t } from "../words/text";

/** The host's and the co-hosts' messages have no player. */
export function authorOf({ player, cohost }: Pick<Event, "player" | "cohost">): string {
  return player || (cohost ? t("co-host {name}", { name: cohost }) : t("Host"));
}

/** A line of chat after its author's name. */
export function MessageLine({ player, cohost, text }: Pick<Event, "player" | "cohost" | "text">) {
  return (
    <>
      <b class={player ? undefined : "tag"}>
        <bdi>{authorOf({ player, cohost })}</bdi>
      </b>{" "}
      <bdi>{text}</bdi>
    </>
  );
}

export function Message({ event }: { event: Event }) {
  return <MessageLine player={event.player} cohost={event.cohost} text={messageText(event)} />;
}
