/** The controls that give a match's commands, and show how each one fares. */
import { useLayoutEffect } from "preact/hooks";
import { useTabState } from "../app/hooks";
import { readStored } from "../app/storage";
import { ActingButton, Problem, type ButtonProps } from "../ui/controls";
import { TextField } from "../ui/fields";
import { t } from "../words/text";
import type { Command, Method, Queued, Receipt } from "./queue";
import { phaseKeyOf, useMatch, viewerKey } from "./state";

const QUOTE_LENGTH = 40;
const READING_MS = 2000;

/** The commands of these methods that were given in this step, and that the view lacks so far. */
export function usePending<Name extends Method>(...methods: Name[]): Queued<Name>[] {
  const { queue, view } = useMatch();
  const isWanted = ({ method, state, step }: Queued) =>
    state !== "refused" && step === view.step && (methods as Method[]).includes(method);
  return queue.commands.filter(isWanted) as Queued<Name>[];
}

/** Names the commands, and gives each reason once. */
export function refusalText(refused: readonly Queued[]): string {
  const problems = new Set(refused.map(({ problem = "" }) => problem));
  const sentences = [...problems].map((problem) => {
    const labels = refused.filter((one) => one.problem === problem).map(({ label }) => label);
    return t("Not counted: {commands}. {problem}", { commands: labels.join(", "), problem });
  });
  return sentences.join(" ");
}

/** The start of what somebody typed, to name a command by. */
function quoted(text: string): string {
  const letters = Array.from(text.trim());
  return `“${letters.slice(0, QUOTE_LENGTH).join("")}${letters.length > QUOTE_LENGTH ? "…" : ""}”`;
}

/** Refusals that have been on screen for long enough go when their place or the phase does. */
export function useDismissOnceRead(refused: readonly Queued[]): void {
  const { queue, view } = useMatch();
  useLayoutEffect(() => {
    if (refused.length === 0 || document.hidden) return;
    const shownMs = performance.now();
    return () => {
      if (performance.now() - shownMs > READING_MS) queue.dismiss(refused);
    };
  }, [refused.at(-1), view.step]);
}

/**
 * Shows why the last command of `control` was refused. The refusals that nothing shows in this way,
 * and those from an earlier step, go to the bottom of the screen.
 */
export function Refusal({ control }: { control: string }) {
  const { queue, view, showRefusalsOf } = useMatch();
  useLayoutEffect(() => showRefusalsOf(control), [control]);
  const refused = queue.commands.filter(
    (command) =>
      command.state === "refused" && command.control === control && command.step === view.step,
  );
  useDismissOnceRead(refused);
  return <Problem urgent text={refusalText(refused)} />;
}

interface CommandButtonProps<Name extends Method>
  extends Omit<Command<Name>, "label" | "control">, Omit<ButtonProps, "children"> {
  children: string;
  /** Names the command while it is sent, if the button's label or text is too little. */
  name?: string;
  /** Tells apart the buttons of one method, as an offer's id does. */
  subject?: string;
  /** Called once the server has stored the command, unless the page was reloaded meanwhile. */
  onStored?: (receipt: Receipt) => void;
}

/** A button that gives a command, and takes no other tap until the view shows what came of it. */
export function CommandButton<Name extends Method>(props: CommandButtonProps<Name>) {
  const { method, request, name, subject = "", onStored, ...button } = props;
  const match = useMatch();
  const { queue, send } = match;
  const control = `${method}/${subject}`;
  const isSending = queue.commands.some(
    (command) => command.control === control && command.state !== "refused",
  );
  const give = async () => {
    const label = name ?? props.label ?? props.children;
    const receipt = await send({ method, request, control, label });
    if (receipt) onStored?.(receipt);
  };
  return (
    <>
      <ActingButton
        {...button}
        meaning={`${phaseKeyOf(match)}/${control}/${props.children}`}
        busy={isSending}
        act={() => void give()}
      />
      <Refusal control={control} />
    </>
  );
}

interface LineFormProps<Name extends Method> {
  /** It also names the draft, which survives a reload and a visit to another tab. */
  control: string;
  label: string;
  placeholder: string;
  button: string;
  focused?: boolean;
  /** The draft can be written, but not sent for now. */
  isHeld?: boolean;
  commandFor: (text: string) => Pick<Command<Name>, "method" | "request">;
}

/** A field that gives a command for each line. A line comes back only if it was refused. */
export function LineForm<Name extends Method>(props: LineFormProps<Name>) {
  const { control, button, commandFor, isHeld, ...field } = props;
  const match = useMatch();
  const key = viewerKey(match, `draft.${control}`);
  const [draft, setDraft] = useTabState(key);
  const submit = async () => {
    // Keys can come faster than the page is drawn, so the draft is read afresh.
    const text = readStored(key);
    if (!text.trim()) return;
    setDraft("");
    if (await match.send({ ...commandFor(text), control, label: quoted(text) })) return;
    setDraft([text, readStored(key)].filter(Boolean).join(" "));
  };
  return (
    <form
      class="inline"
      onSubmit={(event) => {
        event.preventDefault();
        void submit();
      }}
    >
      <TextField bare {...field} value={draft} onChange={setDraft} />
      <button disabled={isHeld}>{button}</button>
      <Refusal control={control} />
    </form>
  );
}
