/** Tells a player who is looking elsewhere that the match waits for them. */
import { useEffect, useState } from "preact/hooks";
import { useTitle } from "../app/hooks";
import { readStored, store } from "../app/storage";
import { Problem } from "../ui/controls";
import { CheckField } from "../ui/fields";
import { say } from "../words/server";
import { t } from "../words/text";
import { useMatch } from "./state";

const CAN_NOTIFY = "Notification" in window && window.self === window.top;

const wantsNotices = () =>
  CAN_NOTIFY && readStored("notify") !== "" && Notification.permission === "granted";

function notify(title: string, body: string, tag: string): Notification | undefined {
  try {
    const notice = new Notification(title, { body, tag, icon: "icon.svg" });
    notice.onclick = () => focus();
    return notice;
  } catch {
    // Browsers on phones notify only through a service worker, which this page does not have.
    return undefined;
  }
}

/** Sets the tab's title and, if the player has asked for it, notifies them of each new duty. */
export function useAttention(heading: string): void {
  const { owed, step, matchId } = useMatch().view;
  const title = owed.length > 0 ? t("Your turn: {heading}", { heading }) : heading;
  useTitle(owed.length > 0 ? `● ${title}` : title);
  useEffect(() => {
    if (owed.length === 0 || document.hasFocus() || !wantsNotices()) return;
    const notice = notify(title, owed.map(say).join(" "), matchId);
    return () => notice?.close();
  }, [step, owed.map(({ key }) => key).join()]);
}

export function NotifySwitch() {
  const [isOn, setOn] = useState(wantsNotices);
  const [isBlocked, setBlocked] = useState(false);
  const change = async (on: boolean) => {
    setOn(on);
    store("notify", on ? "on" : "");
    setBlocked(on && (await Notification.requestPermission()) !== "granted");
    setOn(wantsNotices());
  };
  if (!CAN_NOTIFY) return null;
  return (
    <>
      <CheckField
        label={t("Notify me when a match waits for me")}
        value={isOn}
        onChange={(on) => void change(on)}
      />
      {isBlocked && (
        <Problem text={t("This browser does not allow notifications from this site.")} />
      )}
    </>
  );
}
