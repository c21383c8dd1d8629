/** Asks the server what an order or an offer would do, before it is sent. */
import { useEffect, useState } from "preact/hooks";
import { mayPass } from "../../app/api";
import { useLoad } from "../../app/hooks";
import { useSeat } from "../../match/state";

/** A player waits this long for a preview, and may then go ahead without one. */
const PATIENCE_MS = 3000;

export interface Preview<Reply> {
  reply?: Reply;
  /** Why the server would refuse the command. */
  refusal?: string;
  isLoading?: boolean;
  /** The server is away or slow. The preview may still come. */
  isUnavailable?: boolean;
}

/** `subject` is plain data that says what is asked. A change in the viewer's holdings asks again. */
export function usePreview<Reply>(subject: unknown, ask: () => Promise<Reply>): Preview<Reply> {
  const { view, you } = useSeat();
  const holdings = [you.cards, you.arrivingCards, you.moves, you.cardinals, you.powers, you.tome];
  const question = JSON.stringify([subject, view.step, holdings, view.offers.map(({ id }) => id)]);
  const { value, error, problem } = useLoad(ask, [question]);
  const [overdue, setOverdue] = useState("");
  useEffect(() => {
    setOverdue("");
    const timer = setTimeout(() => setOverdue(question), PATIENCE_MS);
    return () => clearTimeout(timer);
  }, [question]);
  if (value) return { reply: value };
  if (error && !mayPass(error)) return { refusal: problem };
  return error || overdue === question ? { isUnavailable: true } : { isLoading: true };
}
