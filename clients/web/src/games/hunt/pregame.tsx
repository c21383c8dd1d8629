import { UnclaimedLinks } from "../../match/host";
import { useMatch } from "../../match/state";
import { Players, Prompt, ReadyButton, waitingText } from "../../match/status";
import { Action, Panel } from "../../ui/controls";
import { Primer } from "../../ui/primer";
import { HuntRules } from "./rules";
import { OfferButton, Offers } from "./trade";

export function Pregame() {
  const match = useMatch();
  const { view, client, rules } = match;
  const { you, matchId } = view;
  return (
    <>
      <Prompt
        text={
          you && !view.ready
            ? "Read up and say hello. The draft starts when everybody is ready."
            : waitingText(match)
        }
      >
        <ReadyButton />
      </Prompt>
      <Players />
      <UnclaimedLinks />
      {you && <Offers />}
      {you && (you.tome || view.settings?.houseRules?.openTomes) && (
        <Panel title="The Challenge Tome">
          <p>
            Its holder wins clashes for powers and cards, but must land on space 9 and on no other
            special space.
          </p>
          <div class="row">
            {you.tome ? (
              <OfferButton />
            ) : (
              <Action run={() => client.lobby.takeTome({ matchId })}>Take a tome</Action>
            )}
          </div>
        </Panel>
      )}
      <Panel title="How to play">
        <Primer />
        <HuntRules rules={rules} />
      </Panel>
    </>
  );
}
