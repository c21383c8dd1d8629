// The link between one page and the server, which a test can cut, or on which it can hold things up.
import { fromBinary, toBinary } from "@bufbuild/protobuf";
import { ClientFrameSchema, ServerFrameSchema } from "@hap-hall/client";

const isCommand = (method) =>
  !/\/(Watch|Get\w+|List\w+|Preview\w+|WhoAmI|EnterMatch)$/.test(method);

/** Holds deliveries back while it is shut, and then lets them through in order. */
class Gate {
  /** Functions, each of which delivers one thing; undefined while the gate is open. */
  held;
  hold() {
    this.held ??= [];
  }
  pass(deliver) {
    if (this.held) this.held.push(deliver);
    else deliver();
  }
  release() {
    const held = this.held ?? [];
    this.held = undefined;
    for (const deliver of held) deliver();
  }
}

class PageLink {
  /** The page's commands on their way to the server, their replies, and the views that it pushes. */
  commands = new Gate();
  replies = new Gate();
  views = new Gate();
  /** The name of each command that the page sent, and "answered" for each reply that it got. */
  log = [];
  #isCut = false;
  #sockets = new Set();

  /** Drops every connection and whatever is held, and refuses calls. The page's files still load. */
  cut() {
    this.#isCut = true;
    for (const socket of this.#sockets) void socket.close();
    this.#sockets.clear();
    // What is delivered on a cut link is lost.
    for (const gate of [this.commands, this.replies, this.views]) gate.release();
  }

  heal() {
    this.#isCut = false;
  }

  async carryCall(route) {
    const { pathname } = new URL(route.request().url());
    const gated = (gate) => isCommand(pathname) && new Promise((resolve) => gate.pass(resolve));
    const lose = () => route.abort("connectionreset");
    if (this.#isCut) return lose();
    if (isCommand(pathname)) this.log.push(pathname.split("/").at(-1));
    await gated(this.commands);
    const response = !this.#isCut && (await route.fetch().catch(() => undefined));
    await gated(this.replies);
    if (!response || this.#isCut) return lose();
    if (isCommand(pathname)) this.log.push("answered");
    return route.fulfill({ response });
  }

  carrySocket(near) {
    if (this.#isCut) return void near.close();
    const far = near.connectToServer();
    const methods = new Map();
    const send = (socket, schema, frame) =>
      this.#sockets.has(socket) && socket.send(Buffer.from(toBinary(schema, frame)));
    this.#sockets.add(near).add(far);
    near.onMessage((bytes) => {
      const frame = fromBinary(ClientFrameSchema, bytes);
      for (const { id, method } of frame.calls) methods.set(id, method);
      const commands = frame.calls.filter(({ method }) => isCommand(method));
      this.log.push(...commands.map(({ method }) => method.split("/").at(-1)));
      if (commands.length > 0) this.commands.pass(() => send(far, ClientFrameSchema, frame));
      else send(far, ClientFrameSchema, frame);
    });
    far.onMessage((bytes) => {
      const frame = fromBinary(ServerFrameSchema, bytes);
      if (frame.replies.length === 0) send(near, ServerFrameSchema, frame);
      for (const reply of frame.replies) {
        const method = methods.get(reply.id) ?? "/Watch";
        const deliver = () => {
          if (isCommand(method) && this.#sockets.has(near)) this.log.push("answered");
          send(near, ServerFrameSchema, { ...frame, replies: [reply] });
        };
        if (isCommand(method)) this.replies.pass(deliver);
        else if (method.endsWith("/Watch")) this.views.pass(deliver);
        else deliver();
      }
    });
  }
}

/** Call it before the page is opened: `visit("about:blank")`, this, and then `page.goto`. */
export async function linkOf(page) {
  const link = new PageLink();
  // A call that the page has given up on can be answered no more, which is no fault.
  await page.route(/\/hap\.v1\./, (route) => link.carryCall(route).catch(() => undefined));
  await page.routeWebSocket(/\/ws$/, (socket) => link.carrySocket(socket));
  return link;
}
