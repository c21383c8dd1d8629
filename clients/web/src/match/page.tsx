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
import { explain, server } from "../app/api";
import { QueueContext, useLoad } from "../app/hooks";
import { keepSecret, secretOf } from "../app/router";
import { GyulBreak } from "../gyul/break";
import { GyulRound } from "../gyul/round";
import { Draft } from "../hunt/draft";
import { Placement } from "../hunt/placement";
import { Pregame } from "../hunt/pregame";
import { HuntRound } from "../hunt/round";
import { Loading, Notice } from "../ui/controls";
import { EnterPage } from "./doors";
import { Ending } from "./ending";
import { Side } from "./side";
import { StatusBar } from "./status";
import { TableContext } from "./table";
import { WaitingRoom } from "./waiting";

interface Followed {
  view?: View;
  events: Event[];
  lost?: boolean;
  refusal?: HapError;
}

function useWatch(client: HapClient, matchId: string) {
  const [followed, setFollowed] = useState<Followed>({ events: [] });
  const watch = useRef<Watch>();
  useEffect(() => {
    watch.current = client.watch(matchId, {
      stayOpen: true,
      onUpdate: ({ view, events }) =>
        setFollowed((old) => ({ ...old, view, events: [...old.events, ...events] })),
      onState: (state, error) =>
        setFollowed((old) => ({
          ...old,
          lost: state === "reconnecting",
          refusal: state === "closed" ? error : undefined,
        })),
    });
    return () => watch.current?.close();
  }, [client, matchId]);
  return { ...followed, now: () => watch.current?.now() ?? Date.now() };
}

function Stage({ view }: { view: View }) {
  if (isOver(view)) return <Ending />;
  if (view.phase === "open") return <WaitingRoom />;
  if (view.game === "gyul-hap")
    return view.phase === "round" ? <GyulRound key={view.symbols.join()} /> : <GyulBreak />;
  if (view.phase === "pregame") return <Pregame />;
  if (view.phase === "draft") return <Draft key={view.round} />;
  return view.phase === "placement" ? <Placement /> : <HuntRound />;
}

interface MatchProps {
  door: "play" | "host" | "watch";
  matchId: string;
}

function Match({ door, matchId, token }: MatchProps & { token: string }) {
  const hostToken = door === "watch" ? "" : secretOf("host", matchId);
  const client = useMemo(() => server.withToken(token), [token]);
  const host = useMemo(() => (hostToken ? server.withToken(hostToken) : undefined), [hostToken]);
  const { view, events, lost, refusal, now } = useWatch(client, matchId);
  // A move or "ready" can close the phase, so it must not overtake another control's command.
  const queue = useRef<Promise<unknown>>();
  // A load that an outage defeated is tried again when the link comes back.
  const { value: rules, problem } = useLoad(() => client.match.getRules(), [client, !lost]);
  useEffect(() => {
    if (view) keepSecret(door, matchId, token);
  }, [view === undefined]);
  if (refusal) return <Notice title="This match is closed to you">{explain(refusal)}</Notice>;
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
  const moment = { matchId, phase: view.phase, round: view.round };
  return (
    <TableContext.Provider value={{ view, events, rules, client, host, now, moment }}>
      {banner}
      <QueueContext.Provider value={queue}>
        <div class={`match ${view.game}`}>
          <StatusBar />
          <div class="stage">
            <Stage view={view} />
          </div>
          <Side />
        </div>
      </QueueContext.Provider>
    </TableContext.Provider>
  );
}

export function MatchPage(props: MatchProps) {
  const token = secretOf(props.door, props.matchId);
  return token ? <Match {...props} token={token} /> : <EnterPage matchId={props.matchId} />;
}
