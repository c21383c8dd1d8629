import { t } from "../words/text";

/** A line of chat after its author's name. The host's own messages have no player. */
export function Message({ player, text }: { player: string; text: string }) {
  return (
    <>
      <b class={player ? undefined : "tag"}>
        <bdi>{player || t("Host")}</bdi>
      </b>{" "}
      <bdi>{text}</bdi>
    </>
  );
}
