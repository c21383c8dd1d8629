/** The button that asks for a rematch, and the alert that somebody else has. */
import type { Event } from "@hap-hall/client";
import { useLoad } from "../app/hooks";
import { go } from "../app/router";
import { storeSecret } from "../app/secrets";
import { isAllowed } from "../app/user";
import { Alert } from "../ui/alert";
import { Action } from "../ui/controls";
import { list } from "../ui/format";
import { say } from "../words/server";
import { t } from "../words/text";
import { eventsAfterMark, setMark } from "./conversations";
import { useMatch, type MatchState } from "./state";

/** The others' requests for the rematch that waits, unless the viewer has asked for it too. */
function offersOf({ view, events }: MatchState): Event[] {
  const since = events.slice(events.findLastIndex(({ kind }) => kind === "rematch-ended") + 1);
  const offers = since.filter(({ kind }) => kind === "rematch");
  return offers.some(({ player }) => player === view.you?.name) ? [] : offers;
}

function blockedAskers(match: MatchState): string[] {
  const askers = offersOf(match).map(({ player }) => player);
  return match.view.blocked.filter((name) => askers.includes(name));
}

async function join({ client, view }: MatchState): Promise<void> {
  const { matchId, token } = await client.directory.rematch({ matchId: view.matchId });
  storeSecret("play", matchId, token);
  go(`play/${matchId}`);
}

export function Rematch() {
  const match = useMatch();
  const { view, client } = match;
  const { value: who } = useLoad(() => client.users.whoAmI(), []);
  if (!view.you || !isAllowed(who, "Rematch")) return null;
  const players = list(blockedAskers(match));
  if (players)
    return (
      <p class="soft wide">
        {t("You are not offered a rematch, because you have blocked {players}.", { players })}
      </p>
    );
  return (
    <Action kind="primary" run={() => join(match)}>
      {view.rematchId ? t("Join the rematch") : t("Rematch")}
    </Action>
  );
}

/** An offer soon runs out, and the player may be in the replay or the chat. */
export function RematchAlert() {
  const match = useMatch();
  const [offer] = offersOf(match);
  if (!offer || !match.view.you || blockedAskers(match).length > 0) return null;
  if (!eventsAfterMark(match, "rematch").includes(offer)) return null;
  return (
    <Alert onDismiss={() => setMark(match, "rematch")}>
      <div class="spread">
        <p class="grow">{say(offer)}</p>
        <Action kind="primary" run={() => join(match)}>
          {t("Join")}
        </Action>
      </div>
    </Alert>
  );
}
