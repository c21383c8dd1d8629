/**
 * The one way in which a page changes a match. A command is stored before it is sent, and is sent
 * again under the same request id, through drops and reloads, until the server counts or refuses
 * it. Commands go one at a time, in the order in which they were given.
 *
 *     waiting -> acknowledged -> counted (the view now includes it)
 *             -> refused
 */
import { HapError, newRequestId, type HapClient, type Phrase, type View } from "@hap-hall/client";
import { persist, server } from "../app/api";
import { readStored, store, storedKeys, storeInTab } from "../app/storage";
import { errorText } from "../words/server";
import { t } from "../words/text";

type Services = Pick<HapClient, "lobby" | "hunt" | "gyul" | "table" | "host" | "discord">;

/** A call of the SDK, such as `hunt.submitOrder`. */
export type Method = {
  [Service in keyof Services]: `${Service}.${keyof Services[Service] & string}`;
}[keyof Services];

export type RequestOf<Name extends Method> =
  Name extends `${infer Service extends keyof Services}.${infer Call}`
    ? Services[Service][Call & keyof Services[Service]] extends (request?: infer Request) => unknown
      ? Request
      : never
    : never;

export interface Command<Name extends Method = Method> {
  method: Name;
  /** Without the match, the request id, the phase, the round and the step, which are filled in. */
  request?: RequestOf<Name>;
  /** What the player calls it, such as `Move north 2`. */
  label: string;
  /** Names the control that gave it, beside which a refusal is shown. */
  control: string;
  /** Why it is refused if it arrives after its step, where the server's words would mislead. */
  tooLate?: string;
}

export interface Queued<Name extends Method = Method> extends Command<Name> {
  request: RequestOf<Name>;
  id: string;
  /** Orders the commands of several tabs. */
  givenMs: number;
  /** The step of the view on which it was given. */
  step: number;
  /** A resend is known only under the token that it was first sent with. */
  token: string;
  state: "waiting" | "acknowledged" | "refused";
  /** Once acknowledged: every view from this `seq` on includes it. */
  seq?: number;
  /** Once refused: why. */
  problem?: string;
}

/** What a page may need from the reply to a command. */
export interface Receipt {
  seq?: number;
  warningPhrases?: Phrase[];
  /** It was stored, but only as an attempt. */
  unchanged?: boolean;
}

const WAITING_MAX = 100;
const REFUSED_MAX = 20;

/** JSON has no 64-bit integers, such as a deadline's seconds. The SDK takes them as text too. */
function encode(command: Queued): string {
  return JSON.stringify(command, (_, value: unknown) =>
    typeof value === "bigint" ? String(value) : value,
  );
}

function call({ method, request, token }: Queued): Promise<Receipt> {
  const [service = "", name = ""] = method.split(".");
  const calls = server.withToken(token)[service as keyof Services];
  return Reflect.get(calls, name)(request);
}

export class CommandQueue {
  /** Oldest first. A command leaves when it is counted, or when its refusal is dismissed. */
  commands: Queued[];
  /** The last command that was counted. */
  counted?: Queued;

  #prefix: string;
  #matchId: string;
  #viewerToken = "";
  #viewSeq = 0;
  #isSending = false;
  #listeners = new Set<() => void>();
  #onEnd = new Map<string, (receipt?: Receipt) => void>();

  /** Takes over what earlier pages of this viewer left unsent. */
  constructor(matchId: string, viewer: string) {
    this.#matchId = matchId;
    this.#prefix = `command.${matchId}.${viewer}.`;
    this.commands = storedKeys(this.#prefix)
      .map((key) => JSON.parse(readStored(key)) as Queued)
      .sort((one, other) => one.givenMs - other.givenMs);
  }

  /** Starts sending. `listener` hears of each change until the returned function is called. */
  open(viewerToken: string, listener: () => void): () => void {
    this.#viewerToken = viewerToken;
    this.#listeners.add(listener);
    void this.#sendAll();
    return () => this.#listeners.delete(listener);
  }

  /** Resolves to the reply once the server has stored the command, and to nothing if it refuses. */
  add(command: Command, view: View, token: string): Promise<Receipt | undefined> {
    const { matchId, phase, round, step } = view;
    const id = newRequestId();
    // The SDK leaves out the fields that a request does not have.
    const request = { matchId, requestId: id, phase, round, step, ...command.request };
    const givenMs = Math.max(Date.now(), (this.commands.at(-1)?.givenMs ?? 0) + 1);
    const queued = { ...command, request, id, givenMs, step, token, state: "waiting" } as Queued;
    const ended = new Promise<Receipt | undefined>((resolve) => this.#onEnd.set(id, resolve));
    const isFull = this.#inState("waiting").length >= WAITING_MAX;
    this.#remove(
      this.#inState("refused").filter(
        (old) => old.control === command.control && old.step === step,
      ),
    );
    this.commands = [...this.commands, queued];
    if (isFull) this.#refuse(queued, t("Too much is waiting to be sent already."));
    else store(this.#prefix + id, encode(queued));
    this.#changed();
    void this.#sendAll();
    return ended;
  }

  dismiss(refused: readonly Queued[]): void {
    this.#remove(refused);
    this.#changed();
  }

  /** Tells the queue of the view that the page is about to draw. */
  see(view: View, hasGoneBack: boolean): void {
    this.#viewSeq = view.seq;
    // The history that included them is gone, and the page says so.
    if (hasGoneBack) {
      this.#remove(this.#inState("acknowledged"));
      this.counted = undefined;
    }
    this.#count();
  }

  /** The status line quotes the viewer's last message, which a moderator may have deleted. */
  forgetCountedMessage(): void {
    if (this.counted?.control.startsWith("chat.")) this.counted = undefined;
  }

  #inState(state: Queued["state"]): Queued[] {
    return this.commands.filter((command) => command.state === state);
  }

  #remove(gone: readonly Queued[]): void {
    for (const { id } of gone) store(this.#prefix + id, "");
    this.commands = this.commands.filter((command) => !gone.includes(command));
  }

  #count(): void {
    const seen = this.#inState("acknowledged").filter(({ seq = 0 }) => seq <= this.#viewSeq);
    this.counted = seen.at(-1) ?? this.counted;
    // A report's dialog confirms it, and it is nothing that counts in the match.
    if (this.counted?.method === "table.reportMessage") this.counted = undefined;
    this.#remove(seen);
  }

  #changed(): void {
    for (const listener of this.#listeners) listener();
  }

  #end(command: Queued, outcome: Partial<Queued>, receipt?: Receipt): void {
    Object.assign(command, outcome);
    store(this.#prefix + command.id, "");
    this.#onEnd.get(command.id)?.(receipt);
    this.#onEnd.delete(command.id);
  }

  #refuse(command: Queued, problem: string): void {
    this.#end(command, { state: "refused", problem });
    storeInTab(this.#prefix + command.id, encode(command));
    this.#remove(this.#inState("refused").slice(0, -REFUSED_MAX));
  }

  /** A player who also hosts watches as the seat, whose events are numbered apart from the host's. */
  async #viewerSeq(): Promise<number | undefined> {
    const { match } = server.withToken(this.#viewerToken);
    const reply = await match.getView({ matchId: this.#matchId }).catch(() => undefined);
    return reply?.view?.seq;
  }

  async #sendAll(): Promise<void> {
    if (this.#isSending) return;
    this.#isSending = true;
    for (let next; (next = this.#inState("waiting")[0]); this.#changed()) {
      const command = next;
      try {
        const reply = await persist(() => call(command));
        const seq = command.token === this.#viewerToken ? reply.seq : await this.#viewerSeq();
        this.#end(command, { state: "acknowledged", seq }, reply);
        this.#count();
      } catch (error) {
        const isLate = error instanceof HapError && error.key === "call.old-step";
        this.#refuse(command, (isLate && command.tooLate) || errorText(error));
      }
    }
    this.#isSending = false;
  }
}

const queues = new Map<string, CommandQueue>();

/** A queue outlives its page, so that it goes on sending while the player looks at another. */
export function queueOf(matchId: string, viewer: string): CommandQueue {
  const key = `${matchId}.${viewer}`;
  const queue = queues.get(key) ?? new CommandQueue(matchId, viewer);
  queues.set(key, queue);
  return queue;
}
