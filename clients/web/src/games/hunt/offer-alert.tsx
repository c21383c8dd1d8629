/** Points to an offer that has come while its panel is out of sight. */
import { useEffect } from "preact/hooks";
import { useIsInSight } from "../../app/hooks";
import { useMatch } from "../../match/state";
import { Alert } from "../../ui/alert";
import { t } from "../../words/text";
import { useKeptInStep } from "./kept";

const panelOf = (id: string) => document.querySelector(`[data-offer="${CSS.escape(id)}"]`);

function Unseen({ id, name, onSeen }: { id: string; name: string; onSeen: () => void }) {
  const isInSight = useIsInSight(() => panelOf(id));
  useEffect(() => {
    if (isInSight) onSeen();
  }, [isInSight]);
  const follow = () => panelOf(id)?.scrollIntoView({ block: "center" });
  return (
    <Alert link={{ text: t("See it"), follow }} onDismiss={onSeen}>
      {t("An offer has come from {name}.", { name })}
    </Alert>
  );
}

export function OfferAlert() {
  const { offers, you } = useMatch().view;
  const [seen = [], setSeen] = useKeptInStep<string[]>("offers-seen");
  const { id, trade } =
    offers.find((one) => one.trade?.to === you?.name && !seen.includes(one.id)) ?? {};
  if (!id || !trade) return null;
  return <Unseen key={id} id={id} name={trade.from} onSeen={() => setSeen([...seen, id])} />;
}
