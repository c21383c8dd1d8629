/** The links to seats, which a host hands out. */
import { useLoad } from "../app/hooks";
import { linkTo } from "../app/router";
import { Copyable, Panel, Problem } from "../ui/controls";
import { t } from "../words/text";
import { useMatch } from "./state";

export function useLinks() {
  const { view, host, events } = useMatch();
  const changes = events.filter(({ kind }) => kind === "replaced" || kind === "reissued").length;
  const unclaimed = view.seats.map((seat) => seat.unclaimed).join();
  return useLoad(async () => host?.host.getLinks({ matchId: view.matchId }), [host, changes], {
    version: `${unclaimed}/${view.cohosts.join()}`,
  });
}

/** The links that still lead to a seat. */
export function SeatLinks() {
  const { view } = useMatch();
  const { value: links, problem } = useLinks();
  const { matchId } = view;
  return (
    <>
      {view.phase === "open" && links?.invitation && (
        <Copyable
          label={t("Invitation to the free seats")}
          text={linkTo("join", matchId, links.invitation)}
        />
      )}
      {links?.seats.map(
        ({ name, claimCode }) =>
          claimCode && (
            <Copyable
              label={t("Seat link for {player}", { player: name })}
              text={linkTo("claim", matchId, claimCode)}
            />
          ),
      )}
      <Problem text={problem} />
    </>
  );
}

/** The seat links that nobody has claimed, shown to the host before play begins. */
export function UnclaimedLinks() {
  const { view, host } = useMatch();
  if (!host || !view.seats.some(({ unclaimed }) => unclaimed)) return null;
  return (
    <Panel title={t("Send each player their link")} kind="urgent">
      <SeatLinks />
    </Panel>
  );
}
