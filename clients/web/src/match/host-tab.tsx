/** The way to the Host tab. Its code is fetched only by a browser that holds a host's token. */
import { useLoad } from "../app/hooks";
import { Loading, NotLoaded } from "../ui/controls";
import { t } from "../words/text";

type HostModule = typeof import("./host");

let fetched: HostModule | undefined;

/** Fetches the tab's code before the tab is opened, since the link may be down by then. */
export function useHostTab(isWanted: boolean) {
  const fetchCode = async () => (isWanted ? (fetched = await import("./host")) : undefined);
  const { problem } = useLoad(fetchCode, [isWanted]);
  if (fetched) return <fetched.HostPanel />;
  return problem ? <NotLoaded text={t("The host's controls have not loaded.")} /> : <Loading />;
}
