import type { ComponentChildren } from "preact";
import { t } from "../words/text";

interface AlertProps {
  isError?: boolean;
  /** Takes the viewer to what the alert is about. */
  onRead?: () => void;
  onDismiss: () => void;
  children: ComponentChildren;
}

/** One of the boxes at the bottom of the screen. */
export function Alert({ isError, onRead, onDismiss, children }: AlertProps) {
  return (
    <div class={isError ? "alert refused" : "alert"}>
      <div class="grow" role={isError ? "alert" : "status"}>
        {children}
      </div>
      {onRead && (
        <button type="button" class="quiet" onClick={onRead}>
          {t("Read")}
        </button>
      )}
      <button type="button" class="quiet" aria-label={t("Dismiss")} onClick={onDismiss}>
        ✕
      </button>
    </div>
  );
}
