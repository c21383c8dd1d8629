import { CommandButton } from "../../match/commands";
import { UnclaimedLinks } from "../../match/host-links";
import { closesEarly, useMatch } from "../../match/state";
import { Players, Prompt, ReadyButton, waitingText } from "../../match/status";
import { Panel } from "../../ui/controls";
import { Primer } from "../../ui/primer";
import { t } from "../../words/text";
import { OfferButton } from "./offer";
import { Oversight } from "./oversight";
import { HuntRules } from "./rules";
import { TomeText } from "./terms";
import { Offers } from "./trade";

function Tome() {
  const { you, seats, settings } = useMatch().view;
  const isOpen = settings?.houseRules?.openTomes;
  if (!isOpen && !seats.some(({ tome }) => tome)) return null;
  return (
    <Panel title={t("The Challenge Tome")}>
      <TomeText />
      {you && (you.tome || isOpen) && (
        <div class="row">
          {you.tome ? (
            <OfferButton />
          ) : (
            <CommandButton
              method="lobby.takeTome"
              confirm={t("You take up the tome's challenge, and cannot put the tome back.")}
            >
              {t("Take a tome")}
            </CommandButton>
          )}
        </div>
      )}
    </Panel>
  );
}

export function Pregame() {
  const match = useMatch();
  const { view, rules } = match;
  return (
    <>
      <Prompt
        text={
          view.you && !view.ready && closesEarly(view)
            ? t("Read up and say hello. The draft starts when everybody is ready.")
            : waitingText(match)
        }
      >
        <ReadyButton />
      </Prompt>
      <Players />
      <UnclaimedLinks />
      <Oversight />
      {view.you && <Offers />}
      <Tome />
      <Panel title={t("How to play")}>
        <Primer />
        <HuntRules rules={rules} />
      </Panel>
    </>
  );
}
