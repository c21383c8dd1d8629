/** Follows one match under one token, and picks the screen for its phase. */
import {
  isOver,
  type Event,
  type HapClient,
  type HapError,
  type View,
  type Watch,
} from "@hap-hall/client";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { errorText, server } from "../app/api";
import { QueueContext, useLoad } from "../app/hooks";
import { storeSecret, secretOf } from "../app/router";
import { findGame } from "../games/list";
import { Loading, Notice } from "../ui/controls";
import { Ending } from "./ending";
import { EnterPage } from "./links";
import { SidePanel } from "./side";
import { MatchContext, useMatch } from "./state";
import { StatusBar } from "./status";
import { WaitingRoom } from "./waiting";

interface WatchState {
  view?: View;
  events: Event[];
  lost?: boolean;
  refusal?: HapError;
}

function useWatch(client: HapClient, matchId: string) {
  const [state, setState] = useState<WatchState>({ events: [] });
  const watch = useRef<Watch>();
  useEffect(() => {
    watch.current = client.watch(matchId, {
      stayOpen: true,
      onUpdate: ({ view, events }) =>
        setState((old) => ({ ...old, view, events: [...old.events, ...events] })),
      onState: (state, error) =>
        setState((old) => ({
          ...old,
          lost: state === "reconnecting",
          refusal: state === "closed" ? error : undefined,
        })),
    });
    return () => watch.current?.close();
  }, [client, matchId]);
  return { ...state, now: () => watch.current?.now() ?? Date.now() };
}

function PhaseScreen() {
  const { game, view } = useMatch();
  if (isOver(view)) return <Ending />;
  return view.phase === "open" ? <WaitingRoom /> : <game.Screen />;
}

interface MatchProps {
  kind: "play" | "host" | "watch";
  matchId: string;
}

function Match({ kind, matchId, token }: MatchProps & { token: string }) {
  const hostToken = kind === "watch" ? "" : secretOf("host", matchId);
  const client = useMemo(() => server.withToken(token), [token]);
  const host = useMemo(() => (hostToken ? server.withToken(hostToken) : undefined), [hostToken]);
  const { view, events, lost, refusal, now } = useWatch(client, matchId);
  // A move or "ready" can close the phase, so it must not overtake another control's command.
  const queue = useRef<Promise<unknown>>();
  // If the rules failed to load during an outage, they are loaded again on reconnecting.
  const { value: rules, problem } = useLoad(() => client.match.getRules(), [client, !lost]);
  useEffect(() => {
    if (view) storeSecret(kind, matchId, token);
  }, [view === undefined]);
  if (refusal) return <Notice title="This match is closed to you">{errorText(refusal)}</Notice>;
  const banner = (
    <p class="offline" role="status">
      {lost && "Connection lost. Reconnecting…"}
    </p>
  );
  if (!view || !rules)
    return (
      <>
        {banner}
        {problem && !lost ? <Notice title="The match did not load">{problem}</Notice> : <Loading />}
      </>
    );
  const game = findGame(view.game);
  const currentPhase = { matchId, phase: view.phase, round: view.round };
  return (
    <MatchContext.Provider value={{ game, view, events, rules, client, host, now, currentPhase }}>
      {banner}
      <QueueContext.Provider value={queue}>
        <div class={`match ${view.game}`}>
          <StatusBar />
          <div class="stage">
            <PhaseScreen />
          </div>
          <SidePanel />
        </div>
      </QueueContext.Provider>
    </MatchContext.Provider>
  );
}

export function MatchPage(props: MatchProps) {
  const token = secretOf(props.kind, props.matchId);
  return token ? <Match {...props} token={token} /> : <EnterPage matchId={props.matchId} />;
}
