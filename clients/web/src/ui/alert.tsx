import type { ComponentChildren } from "preact";
import { t } from "../words/text";

interface AlertProps {
  isError?: boolean;
  /** A button that takes the viewer to what the alert is about. */
  link?: { text: string; follow: () => void };
  onDismiss: () => void;
  children: ComponentChildren;
}

/** One of the boxes at the bottom of the screen. */
export function Alert({ isError, link, onDismiss, children }: AlertProps) {
  return (
    <div class={isError ? "alert refused" : "alert"}>
      <div class="grow" role={isError ? "alert" : "status"}>
        {children}
      </div>
      {link && (
        <button type="button" class="quiet" onClick={link.follow}>
          {link.text}
        </button>
      )}
      <button type="button" class="quiet" aria-label={t("Dismiss")} onClick={onDismiss}>
        ✕
      </button>
    </div>
  );
}
