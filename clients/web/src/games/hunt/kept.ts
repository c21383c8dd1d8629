/** What a player has chosen but not sent yet, kept through a reload of the tab. */
import { useTabState } from "../../app/hooks";
import { useMatch, viewerKey } from "../../match/state";

/** Like `useState`, for plain data of this viewer in this match. `undefined` forgets it. */
export function useKept<Value>(name: string): [Value | undefined, (value?: Value) => void] {
  const [text, setText] = useTabState(viewerKey(useMatch(), name));
  return [
    text ? (JSON.parse(text) as Value) : undefined,
    (value) => setText(value === undefined ? "" : JSON.stringify(value)),
  ];
}

/** The same for a value that means nothing once the phase has closed. */
export function useKeptInStep<Value>(name: string): [Value | undefined, (value?: Value) => void] {
  const { step } = useMatch().view;
  const [kept, keep] = useKept<{ step: number; value?: Value }>(name);
  return [kept?.step === step ? kept.value : undefined, (value) => keep({ step, value })];
}
