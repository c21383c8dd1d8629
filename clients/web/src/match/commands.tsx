/** The controls that give a match's commands, and show how each one fares. */
import { useLayoutEffect } from "preact/hooks";
import { ActingButton, Problem, type ButtonProps } from "../ui/controls";
import { t } from "../words/text";
import type { Command, Method, Queued } from "./queue";
import { useMatch } from "./state";

/** The commands of these methods that were given in this step, and that the view lacks so far. */
export function usePending<Name extends Method>(...methods: Name[]): Queued<Name>[] {
  const { queue, view } = useMatch();
  const isWanted = ({ method, state, step }: Queued) =>
    state !== "refused" && step === view.step && (methods as Method[]).includes(method);
  return queue.commands.filter(isWanted) as Queued<Name>[];
}

export function refusalText({ label, problem = "" }: Queued): string {
  return t("Not counted: {label}. {problem}", { label, problem });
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
  return <Problem urgent text={refused.map(refusalText).join(" ")} />;
}

interface CommandButtonProps<Name extends Method>
  extends Omit<Command<Name>, "label" | "control">, Omit<ButtonProps, "children"> {
  children: string;
  /** Names the command, to the player and to a screen reader, if the button's text is too little. */
  label?: string;
  /** Tells apart the buttons of one method, as an offer's id does. */
  subject?: string;
  /** Called once the server has stored the command, unless the page was reloaded meanwhile. */
  onStored?: () => void;
}

/** A button that gives a command, and takes no other tap until the view shows what came of it. */
export function CommandButton<Name extends Method>(props: CommandButtonProps<Name>) {
  const { method, request, subject = "", onStored, ...button } = props;
  const { view, queue, send } = useMatch();
  const control = `${method}/${subject}`;
  const isSending = queue.commands.some(
    (command) => command.control === control && command.state !== "refused",
  );
  const give = async () => {
    if (await send({ method, request, control, label: props.label ?? props.children }))
      onStored?.();
  };
  return (
    <>
      <ActingButton
        {...button}
        meaning={`${view.step}/${control}/${props.children}`}
        busy={isSending}
        act={() => void give()}
      />
      <Refusal control={control} />
    </>
  );
}
