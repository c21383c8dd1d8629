/** Follows one match under one token, and picks the screen for its phase. */
import { isOver } from "@hap-hall/client";
import { Fragment } from "preact";
import { useEffect, useLayoutEffect, useMemo, useState } from "preact/hooks";
import { server } from "../app/api";
import { isBan } from "../app/ban";
import { useLoad } from "../app/hooks";
import { go } from "../app/router";
import { secretOf, storeSecret, tagOf } from "../app/secrets";
import { storeLastGame } from "../games/last-game";
import { findGame } from "../games/list";
import { useLoadedGame } from "../games/load";
import { DialogNote, Loading, NotLoaded, Notice } from "../ui/controls";
import { errorText } from "../words/server";
import { t } from "../words/text";
import { Alerts } from "./alerts";
import { Ending } from "./ending";
import { useHostToken } from "./host-token";
import { Missed } from "./missed";
import { Notices } from "./notices";
import { EnterPage } from "./enter";
import { queueOf, type Command } from "./queue";
import { PlayedRounds } from "./rounds";
import { HostShortcut, SidePanel } from "./side";
import { isFrozen, MatchContext, phaseKeyOf, useMatch, type MatchState } from "./state";
import { DialogStatus, StatusBar } from "./status";
import { WaitingRoom } from "./waiting";
import { useWatch } from "./watch";

function PhaseScreen() {
  const match = useMatch();
  const { game, view } = match;
  // A new phase starts at the top of the page. Only a race takes a player away from their typing.
  useLayoutEffect(() => {
    if (game.isRace?.(view) || !document.activeElement?.matches("input[type=text]")) scrollTo(0, 0);
  }, [phaseKeyOf(match)]);
  if (isOver(view)) return <Ending />;
  if (view.phase === "open") return <WaitingRoom />;
  if (!isFrozen(view, view.you?.name)) return <game.Screen />;
  // A frozen player gets an onlooker's screen, which has no controls.
  return (
    <MatchContext.Provider value={{ ...match, view: { ...view, you: undefined } }}>
      <p class="warning" role="status">
        {t(
          "The host has frozen your seat. You can watch and talk, but not play. Ask the host if you want to come back.",
        )}
      </p>
      <game.Screen />
    </MatchContext.Provider>
  );
}

interface MatchProps {
  kind: "play" | "host" | "watch";
  matchId: string;
}

function WentBack({ onClose }: { onClose: () => void }) {
  const { you } = useMatch().view;
  return (
    <div class="went-back spread" role="alert">
      <p>
        {t("The server went back to an earlier state of this match.")}{" "}
        {you
          ? t("Check your orders, and send again what is missing.")
          : t("The latest moves and messages may be missing.")}
      </p>
      <button type="button" onClick={onClose}>
        {t("Got it")}
      </button>
    </div>
  );
}

/** The viewer's queue. The page is drawn again whenever a command in it changes its state. */
function useQueue(matchId: string, viewer: string, token: string) {
  const queue = queueOf(matchId, viewer);
  const [, redraw] = useState({});
  useLayoutEffect(() => queue.open(token, () => redraw({})), [queue, token]);
  const [refusalsShown, setShown] = useState<readonly string[]>([]);
  const showRefusalsOf = (control: string) => {
    setShown((old) => [...old, control]);
    return () => setShown((old) => old.filter((_, index) => index !== old.indexOf(control)));
  };
  return { queue, refusalsShown, showRefusalsOf };
}

/** A seat sets its own channel and mention without naming a player. */
function isHosts({ method, request = {} }: Command): boolean {
  if (method.startsWith("discord.")) return "player" in request;
  return method.startsWith("host.") || method === "lobby.startMatch";
}

function Match({ kind, matchId, token: given }: MatchProps & { token: string }) {
  const { hostToken, renewHostToken } = useHostToken(matchId, kind !== "watch");
  const token = kind === "host" ? hostToken || given : given;
  const viewer = kind === "play" ? tagOf(token) : kind;
  const client = useMemo(() => server.withToken(token), [token]);
  const host = useMemo(() => (hostToken ? server.withToken(hostToken) : undefined), [hostToken]);
  const commands = useQueue(matchId, viewer, token);
  const watch = useWatch(client, matchId, commands.queue);
  const { view, events, lost, refusal, now } = watch;
  const countOf = (kind: string) => events.filter((event) => event.kind === kind).length;
  // A reopened phase takes results away, as a restore does. An adjustment adds one within a step.
  const history = `${watch.history}/${countOf("reopened")}`;
  const rounds = useMemo(() => new PlayedRounds(client), [client, history, countOf("adjusted")]);
  // A revoked host's stream ends, and a player who also hosts gets an event.
  const reissues = countOf("reissued") + countOf("cohost-removed");
  const isRevoked = refusal?.code === "unauthenticated" && !isBan(refusal);
  useEffect(() => {
    if (kind === "host" ? isRevoked : reissues > 0) renewHostToken();
  }, [refusal, reissues]);
  // A host who loses her seat is still the host.
  const staysAsHost = kind !== "watch" && isRevoked && hostToken !== "";
  useEffect(() => {
    if (kind === "play" && staysAsHost) go(`host/${matchId}`, true);
  }, [staysAsHost]);
  const { value: rules, problem } = useLoad(() => client.match.getRules(), [], { version: client });
  const { game, problem: screensProblem } = useLoadedGame(view && findGame(view.game));
  useEffect(() => {
    if (!view) return;
    storeSecret(kind, matchId, token);
    storeLastGame(view.game);
  }, [view === undefined]);
  // A ban revokes the token for good. The user gets another by entering again, once it is over.
  if (isBan(refusal)) return <EnterPage matchId={matchId} />;
  if (refusal && !staysAsHost)
    return <Notice title={t("This match is closed to you")}>{errorText(refusal)}</Notice>;
  if (screensProblem)
    return (
      <div class="page slim">
        <h1>{t("The match has not loaded")}</h1>
        <NotLoaded text={screensProblem} />
      </div>
    );
  if (!view || !rules || !game) {
    const trouble = lost ? t("Connection lost. Reconnecting…") : problem;
    return trouble ? <Notice title={t("The match has not loaded")}>{trouble}</Notice> : <Loading />;
  }
  const send: MatchState["send"] = (command) =>
    commands.queue.add(command, view, isHosts(command) ? hostToken : token);
  const Coach = game.coachOf?.(view) ?? Fragment;
  const match = {
    game,
    view,
    events,
    rules,
    rounds,
    client,
    host,
    now,
    isOffline: lost === true,
    viewer,
    send,
    ...commands,
  };
  return (
    <MatchContext.Provider value={match}>
      {watch.wentBack && <WentBack onClose={watch.dismissWentBack} />}
      {/* The key drops all that the screens remember of a history that is gone. */}
      <DialogNote.Provider key={history} value={<DialogStatus />}>
        <div class={`match ${view.game}`}>
          <StatusBar />
          <div class="stage">
            <HostShortcut />
            <Notices />
            <Missed />
            <Coach>
              <PhaseScreen />
            </Coach>
          </div>
          <SidePanel />
          <Alerts />
        </div>
      </DialogNote.Provider>
    </MatchContext.Provider>
  );
}

export function MatchPage(props: MatchProps) {
  const token = secretOf(props.kind, props.matchId);
  return token ? <Match {...props} token={token} /> : <EnterPage matchId={props.matchId} />;
}
