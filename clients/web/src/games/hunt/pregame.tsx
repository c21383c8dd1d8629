import { HuntGuide, HuntReference, Primer } from "../../home/learn";
import { UnclaimedLinks } from "../../match/host";
import { Players, Prompt, ReadyButton, waitingText } from "../../match/status";
import { useMatch } from "../../match/state";
import { Action, Panel } from "../../ui/controls";
import { OfferButton, Offers } from "./trade";

export function Pregame() {
  const { view, client, rules } = useMatch();
  const { you, matchId } = view;
  return (
    <>
      <Prompt
        text={
          you && !view.ready
            ? "Read up and say hello. The draft starts when everybody is ready."
            : waitingText(view)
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
        <HuntGuide />
        <HuntReference rules={rules} />
      </Panel>
    </>
  );
}
