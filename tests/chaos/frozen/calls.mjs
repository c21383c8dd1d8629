// Makes the calls that a corpus lists, and puts their answers in the form in which it keeps them.
import { CallError, hap } from "../../system/harness/index.mjs";
import { tokenOf } from "./callers.mjs";

const AT_ONCE = 16;

/** Maps `items` through an async function, a few at a time. */
export async function mapConcurrently(items, convert) {
  const results = [];
  const queue = items.entries();
  const work = async () => {
    for (const [i, item] of queue) results[i] = await convert(item);
  };
  await Promise.all(Array.from({ length: AT_ONCE }, work));
  return results;
}

/** Joins the pages of a list, so that neither their size nor their tokens are frozen. */
async function allPages(send, body) {
  const whole = {};
  for (let next = {}; next;) {
    const { more, nextPageToken, ...page } = await send({ ...body, ...next });
    for (const [field, value] of Object.entries(page)) {
      whole[field] = Array.isArray(value) ? [...(whole[field] ?? []), ...value] : value;
    }
    next = more ? { after: page.events.at(-1).seq } : nextPageToken && { pageToken: nextPageToken };
  }
  return whole;
}

/** Sends calls to `server`, and keeps of each reply the fields that `schema` knows. */
export class Asker {
  constructor(server, schema) {
    Object.assign(this, { server, schema });
  }

  /** The reply, without the server's clock. A refusal is thrown. */
  async reply(caller, method, body) {
    const token = tokenOf(this.server, caller);
    const whole = await allPages((page) => this.server.retry(method, token, page), body);
    delete whole.now;
    return this.schema.projectReply(method, whole);
  }

  /** The answer to a read or a resend of `owner`, a match or the platform. It may be a refusal. */
  async answer(owner, { who, method, body }) {
    // Only the call that made a match does not name it.
    const matchId = method === "LobbyService/CreateMatch" ? undefined : owner.matchId;
    try {
      return await this.reply(owner.callers[who], method, { matchId, ...body });
    } catch (error) {
      if (!(error instanceof CallError)) throw error;
      return { refused: error.code, message: error.reason };
    }
  }

  /** An export as it was signed, with every field. */
  export({ matchId }) {
    return this.server.retry("MatchService/Export", this.server.apiKey, { matchId });
  }
}

/** Runs `hap replay` on an export: `{ code, stdout, stderr }`. */
export const replay = (exported) =>
  hap(["replay", "-", "--key", exported.serverKey], { input: JSON.stringify(exported) });

export const isOver = ({ phase }) => phase === "finished" || phase === "aborted";

/** The answer that a corpus holds for a caller's first read with this method, such as "GetView". */
export const frozenAnswer = ({ reads }, who, name) =>
  reads.find((read) => read.who === who && read.method.endsWith(`/${name}`))?.answer;
