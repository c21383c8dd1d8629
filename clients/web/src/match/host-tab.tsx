/** The way to the Host tab. Its code is fetched only by a browser that holds a host's token. */
import { useLoad } from "../app/hooks";
import { Loading, Problem } from "../ui/controls";
import { t } from "../words/text";

type HostModule = typeof import("./host");

let fetched: HostModule | undefined;

/** Fetches the tab's code before the tab is opened, since the link may be down by then. */
export function useHostTab(isWanted: boolean) {
  const fetchCode = async () => (isWanted ? (fetched = await import("./host")) : undefined);
  const { problem } = useLoad(fetchCode, [isWanted]);
  if (fetched) return <fetched.HostPanel />;
  if (!problem) return <Loading />;
  // A browser does not fetch a module again once that has failed.
  return (
    <>
      <Problem text={t("The host's controls have not loaded.")} />
      <button type="button" onClick={() => location.reload()}>
        {t("Reload the page")}
      </button>
    </>
  );
}
