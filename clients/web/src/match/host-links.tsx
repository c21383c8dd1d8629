/** The links that a host hands out. */
import { useState } from "preact/hooks";
import { useLoad } from "../app/hooks";
import { linkTo } from "../app/router";
import { secretOf } from "../app/secrets";
import { Copyable, DialogButton, Panel, Problem } from "../ui/controls";
import { SelectField } from "../ui/fields";
import { t } from "../words/text";
import { CommandButton } from "./commands";
import { reissueSecret } from "./host-token";
import { useMatch } from "./state";

const REISSUED_LINKS = [
  ["spectators", t("The spectators'")],
  ["host", t("The host's")],
  ["both", t("Both")],
] as const;

function useLinks() {
  const { view, host, events } = useMatch();
  const changes = events.filter(({ kind }) => kind === "replaced" || kind === "reissued").length;
  const unclaimed = view.seats.map((seat) => seat.unclaimed).join();
  return useLoad(async () => host?.host.getLinks({ matchId: view.matchId }), [host, changes], {
    version: unclaimed,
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

function Reissue({ onDone }: { onDone: () => void }) {
  const { matchId } = useMatch().view;
  const [which, setWhich] = useState("spectators");
  const host = which !== "spectators";
  return (
    <>
      <SelectField label={t("Link")} value={which} onChange={setWhich} options={REISSUED_LINKS} />
      <p class="soft">
        {t(
          "The old link stops working at once, for everybody who has it. This browser stays in, and shows the new one.",
        )}{" "}
        {t("Seat links and the invitation stay as they are.")}
      </p>
      <CommandButton
        kind="primary"
        method="host.reissueLinks"
        request={{ host, spectators: which !== "host", secret: host ? reissueSecret(matchId) : "" }}
        onStored={onDone}
      >
        {t("Revoke and reissue")}
      </CommandButton>
    </>
  );
}

export function OtherLinks() {
  const { matchId } = useMatch().view;
  const { value: links, problem } = useLinks();
  return (
    <>
      {links && (
        <Copyable
          label={t("For spectators")}
          text={linkTo("watch", matchId, links.spectatorToken)}
        />
      )}
      <Copyable
        label={t("For the host, on another device")}
        text={linkTo("host", matchId, secretOf("host", matchId))}
      />
      <Problem text={problem} />
      <div class="buttons">
        <DialogButton title={t("Reissue a link")}>
          {(close) => <Reissue onDone={close} />}
        </DialogButton>
      </div>
    </>
  );
}
