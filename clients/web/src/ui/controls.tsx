/** The controls that every screen is made of. */
import { createContext, type ComponentChildren } from "preact";
import { useContext, useEffect, useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { useAction } from "../app/hooks";
import { t } from "../words/text";
import { useTap } from "./taps";

interface Parent {
  children: ComponentChildren;
}

/** An error message. `urgent` scrolls it into view, for an error that a click caused. */
export function Problem({ text, urgent }: { text: string | undefined; urgent?: boolean }) {
  const line = useRef<HTMLParagraphElement>(null);
  useEffect(() => {
    if (urgent) line.current?.scrollIntoView({ block: "nearest" });
  }, [text, urgent]);
  return text ? (
    <p ref={line} class="problem" role="alert">
      {text}
    </p>
  ) : null;
}

export function Panel({ title, kind = "", children }: Parent & { title: string; kind?: string }) {
  const id = useId();
  return (
    <section class={`panel ${kind}`} aria-labelledby={id}>
      <h2 id={id}>{title}</h2>
      {children}
    </section>
  );
}

export interface ButtonProps extends Parent {
  kind?: string;
  label?: string;
  disabled?: boolean;
  /** Enter in a field of the form around it presses it too. */
  submits?: boolean;
  /** What to say before asking "Are you sure?", for what does harm or cannot be undone. */
  confirm?: ComponentChildren;
}

interface ActingProps extends ButtonProps {
  act: () => void;
  /** It changes whenever a tap would do something else. */
  meaning?: string;
  /** The last tap is still being carried out. */
  busy?: boolean;
}

/** A button that acts once for each tap that the player meant. */
export function ActingButton(props: ActingProps) {
  const { act, meaning = "", busy, kind, label, disabled, submits, confirm, children } = props;
  const tap = useTap(meaning);
  const [asked, ask] = useState<{ meaning: string; question: ComponentChildren }>();
  const onClick = (event: Event) => {
    event.preventDefault();
    if (busy || !tap.accept()) return;
    if (confirm) ask({ meaning, question: confirm });
    else act();
  };
  const close = () => ask(undefined);
  const goAhead = () => {
    close();
    act();
  };
  // A question that outlives what it was about is dropped, and does not come back.
  useLayoutEffect(close, [meaning]);
  return (
    <>
      <button
        type={submits ? "submit" : "button"}
        class={kind}
        aria-label={label}
        aria-busy={busy}
        aria-disabled={busy || !tap.isArmed || undefined}
        disabled={disabled}
        onClick={onClick}
      >
        {children}
      </button>
      {asked?.meaning === meaning && (
        <Dialog title={t("Are you sure?")} closeText={t("Cancel")} onClose={close}>
          <div class="stack">{confirm || asked.question}</div>
          <ActingButton kind="primary" act={goAhead} disabled={disabled}>
            {children}
          </ActingButton>
        </Dialog>
      )}
    </>
  );
}

/** A button that makes a call, and says beside itself why the call failed. */
export function Action({ run, ...button }: ButtonProps & { run: () => Promise<unknown> }) {
  const action = useAction();
  return (
    <>
      <ActingButton {...button} busy={action.busy} act={() => action.start(run)} />
      <Problem urgent text={action.problem} />
    </>
  );
}

/** What every dialog shows under its title, since it hides the page: a match's clock, say. */
export const DialogNote = createContext<ComponentChildren>(null);

export function Dialog({
  title,
  closeText = t("Close"),
  onClose,
  children,
}: Parent & { title: string; closeText?: string; onClose: () => void }) {
  const dialog = useRef<HTMLDialogElement>(null);
  const id = useId();
  useLayoutEffect(() => {
    const opener = document.activeElement;
    dialog.current?.showModal();
    return () => {
      dialog.current?.close();
      if (opener instanceof HTMLElement) opener.focus();
    };
  }, []);
  return (
    <dialog ref={dialog} aria-labelledby={id} onClose={onClose}>
      <div class="spread dialog-head">
        <h2 id={id}>{title}</h2>
        <button type="button" class="quiet" onClick={onClose}>
          {closeText}
        </button>
        {useContext(DialogNote)}
      </div>
      {children}
    </dialog>
  );
}

/** A button and the dialog that it opens. */
export function DialogButton(props: {
  title: string;
  kind?: string;
  children: (close: () => void) => ComponentChildren;
}) {
  const [open, setOpen] = useState(false);
  const close = () => {
    setOpen(false);
  };
  return (
    <>
      <button
        type="button"
        class={props.kind}
        aria-haspopup="dialog"
        onClick={() => {
          setOpen(true);
        }}
      >
        {props.title}
      </button>
      {open && (
        <Dialog title={props.title} onClose={close}>
          {props.children(close)}
        </Dialog>
      )}
    </>
  );
}

/**
 * Text with a Copy button. It can also be selected, since a frame or a plain HTTP page may have no
 * clipboard.
 */
export function Copyable({ label, text, long }: { label: string; text: string; long?: boolean }) {
  const [copied, setCopied] = useState("");
  const field = useRef<HTMLInputElement & HTMLTextAreaElement>(null);
  const id = useId();
  const copy = async () => {
    field.current?.select();
    try {
      await navigator.clipboard.writeText(text);
    } catch {
      throw new Error(
        t("This browser will not copy for us. The text is selected: copy it by hand."),
      );
    }
    setCopied(text);
  };
  return (
    <div class={long ? "copyable long" : "copyable"}>
      <label for={id}>{label}</label>
      {long ? (
        <textarea ref={field} id={id} readOnly rows={16} value={text} />
      ) : (
        <input ref={field} id={id} readOnly value={text} />
      )}
      <Action run={copy}>{copied === text ? t("Copied") : t("Copy")}</Action>
    </div>
  );
}

/** A page that holds only a message and a link back to the hall. */
export function Notice({
  title,
  advice,
  children,
}: Parent & { title: string; advice?: string | false }) {
  return (
    <div class="page slim">
      <div class="panel">
        <h1>{title}</h1>
        <p role="alert">{children}</p>
        {advice && <p>{advice}</p>}
        <a class="button" href="#/">
          {t("Back to the hall")}
        </a>
      </div>
    </div>
  );
}

export function Loading() {
  return (
    <p class="loading soft" role="status">
      {t("Loading…")}
    </p>
  );
}

/** For code that failed to load. A browser may not fetch a module again without a reload. */
export function NotLoaded({ text }: { text: string }) {
  return (
    <>
      <Problem text={text} />
      <button type="button" onClick={() => location.reload()}>
        {t("Reload the page")}
      </button>
    </>
  );
}
