/** The host's links and controls. */
import { isOver, type HapClient } from "@hap-hall/client";
import { useState } from "preact/hooks";
import { useLoad } from "../app/hooks";
import { linkTo } from "../app/router";
import { secretOf } from "../app/secrets";
import { Action, Copyable, Form, DialogButton, Panel, Problem } from "../ui/controls";
import { SelectField, TextField } from "../ui/fields";
import { BOT_OPTIONS, list } from "../ui/format";
import { reissueSecret } from "./host-token";
import { useMatch } from "./state";

const EXTENSIONS = [
  ["60", "1 minute"],
  ["300", "5 minutes"],
  ["3600", "1 hour"],
  ["43200", "12 hours"],
  ["86400", "1 day"],
] as const;

const REISSUED_LINKS = [
  ["spectators", "The spectators'"],
  ["host", "The host's"],
  ["both", "Both"],
] as const;

function useLinks() {
  const { view, host, events } = useMatch();
  const changes = events.filter(({ kind }) => kind === "replaced" || kind === "reissued").length;
  const unclaimed = view.seats.map((seat) => seat.unclaimed).join();
  return useLoad(
    async () => host?.host.getLinks({ matchId: view.matchId }),
    [host, changes, unclaimed],
  );
}

/** The links that still lead to a seat. */
export function Links() {
  const { view } = useMatch();
  const { value: links, problem } = useLinks();
  const { matchId } = view;
  return (
    <>
      {view.phase === "open" && links?.invitation && (
        <Copyable
          label="Invitation to the free seats"
          text={linkTo("join", matchId, links.invitation)}
        />
      )}
      {links?.seats.map(
        ({ name, claimCode }) =>
          claimCode && (
            <Copyable label={`Seat link for ${name}`} text={linkTo("claim", matchId, claimCode)} />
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
    <Panel title="Send each player their link" kind="urgent">
      <Links />
    </Panel>
  );
}

function Reissue({ host, onDone }: { host: HapClient; onDone: () => void }) {
  const { matchId } = useMatch().view;
  const [which, setWhich] = useState("spectators");
  const reissue = () => {
    const secret = which === "spectators" ? "" : reissueSecret(matchId);
    const request = { matchId, host: which !== "spectators", spectators: which !== "host", secret };
    return host.host.reissueLinks(request).then(onDone);
  };
  return (
    <Form run={reissue}>
      <SelectField label="Link" value={which} onChange={setWhich} options={REISSUED_LINKS} />
      <p class="soft">
        The old link stops working at once, for everybody who has it. This browser stays in, and
        shows the new one.
      </p>
      <button class="primary">Revoke and reissue</button>
    </Form>
  );
}

function OtherLinks({ host }: { host: HapClient }) {
  const { matchId } = useMatch().view;
  const { value: links, problem } = useLinks();
  return (
    <>
      {links && (
        <Copyable label="For spectators" text={linkTo("watch", matchId, links.spectatorToken)} />
      )}
      <Copyable
        label="For the host, on another device"
        text={linkTo("host", matchId, secretOf("host", matchId))}
      />
      <Problem text={problem} />
      <div class="buttons">
        <DialogButton title="Reissue a link">
          {(close) => <Reissue host={host} onDone={close} />}
        </DialogButton>
      </div>
    </>
  );
}

function Replace({ host, onDone }: { host: HapClient; onDone: () => void }) {
  const { game, view } = useMatch();
  const names = view.seats.map((seat) => seat.name).filter(Boolean);
  const [player, setPlayer] = useState(game.awaited(view)[0] ?? names[0] ?? "");
  const [bot, setBot] = useState("");
  const [name, setName] = useState("");
  return (
    <Form
      run={() => host.host.replacePlayer({ matchId: view.matchId, player, bot, name }).then(onDone)}
    >
      <SelectField
        label="Player"
        value={player}
        onChange={setPlayer}
        options={names.map((other) => [other, other])}
      />
      <SelectField
        label="Replacement"
        value={bot}
        onChange={setBot}
        options={[["", "A person, by a new link"], ...BOT_OPTIONS]}
      />
      <TextField label="New name" placeholder="Unchanged" value={name} onChange={setName} />
      <p class="soft">The player's link stops working at once.</p>
      <button class="primary">Replace</button>
    </Form>
  );
}

function Abort({ host }: { host: HapClient }) {
  const { matchId } = useMatch().view;
  const [reason, setReason] = useState("");
  return (
    <Form run={() => host.host.abortMatch({ matchId, reason })}>
      <p>The match ends for everybody, and nobody gets an award.</p>
      <TextField label="Reason, shown to all" value={reason} onChange={setReason} />
      <button class="primary">End it for good</button>
    </Form>
  );
}

function Controls({ host }: { host: HapClient }) {
  const { game, view, currentPhase } = useMatch();
  const [seconds, setSeconds] = useState(view.settings?.pace === "live" ? "60" : "43200");
  const missing = game.awaited(view);
  return (
    <>
      {missing.length > 0 && (
        <p>
          <b>Missing:</b> {list(missing)}
        </p>
      )}
      {view.phase !== "open" && !game.showsLinks(view) && <Links />}
      <Form
        kind="inline"
        run={() => host.host.extendPhase({ ...currentPhase, seconds: Number(seconds) })}
      >
        <SelectField label="Add time" value={seconds} onChange={setSeconds} options={EXTENSIONS} />
        <button>Extend</button>
      </Form>
      <div class="buttons">
        <Action
          run={() =>
            view.paused ? host.host.resumeMatch(currentPhase) : host.host.pauseMatch(currentPhase)
          }
        >
          {view.paused ? "Resume" : "Pause"}
        </Action>
        <Action run={() => host.host.closePhase(currentPhase)}>Close phase</Action>
        <DialogButton title="Replace a player">
          {(close) => <Replace host={host} onDone={close} />}
        </DialogButton>
        <DialogButton title="Abort the match" kind="danger">
          {() => <Abort host={host} />}
        </DialogButton>
      </div>
    </>
  );
}

/** In a rated match a control costs the host something, so the controls stay shut until she agrees. */
function WarnedControls({ host }: { host: HapClient }) {
  const [warning] = useMatch().view.warnings;
  const [accepted, accept] = useState("");
  if (!warning) return <Controls host={host} />;
  return (
    <>
      <p class="warning">{warning}</p>
      {accepted === warning ? (
        <Controls host={host} />
      ) : (
        <div class="buttons">
          <button type="button" onClick={() => accept(warning)}>
            Show the controls anyway
          </button>
        </div>
      )}
    </>
  );
}

export function HostPanel({ host }: { host: HapClient }) {
  const { view } = useMatch();
  return (
    <>
      {!isOver(view) && <WarnedControls host={host} />}
      <OtherLinks host={host} />
    </>
  );
}
