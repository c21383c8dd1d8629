/** The panel that says what a selected square means, and has the button that sends it. */
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { useKeys } from "../../app/hooks";
import { useMatch } from "../../match/state";
import { t } from "../../words/text";

/** Like `useState`, for what the player has selected. It is forgotten when the phase closes. */
export function useSelection<Value>(): [Value | undefined, (value?: Value) => void] {
  const { step } = useMatch().view;
  const [selection, select] = useState<{ step: number; value?: Value }>();
  return [
    selection?.step === step ? selection.value : undefined,
    (value) => select({ step, value }),
  ];
}

interface SelectionProps {
  title: string;
  /** The button that sends what is selected. */
  action: ComponentChildren;
  onCancel: () => void;
  children?: ComponentChildren;
}

/** Give it a new key for each square, so that the keyboard's focus comes to its button each time. */
export function SelectionPanel({ title, action, onCancel, children }: SelectionProps) {
  const panel = useRef<HTMLElement>(null);
  useKeys((key) => {
    if (key === "Escape") onCancel();
    return key === "Escape";
  });
  useLayoutEffect(() => {
    const [own, opener] = [panel.current, document.activeElement];
    if (!(opener instanceof HTMLElement) || !opener.matches(":focus-visible")) return;
    own?.querySelector<HTMLElement>(".primary")?.focus({ preventScroll: true });
    return () => {
      if (own?.contains(document.activeElement)) opener.focus({ preventScroll: true });
    };
  }, []);
  return (
    <section ref={panel} class="panel selection" aria-label={t("Selected, not sent yet")}>
      <div class="stack tight" aria-live="polite">
        <h2>{title}</h2>
        {children}
      </div>
      <div class="row">
        {action}
        <button type="button" class="quiet" onClick={onCancel}>
          {t("Cancel")}
        </button>
      </div>
    </section>
  );
}
