// A poor link for every page, to bring out races. See docs/web-client.md.

/** Runs in the page. Half of all messages pass at once; views, and the frames sent, keep their order. */
function delayMessages({ viewsMs, callsMs }) {
  const nap = (ms) =>
    new Promise((resolve) => setTimeout(resolve, Math.random() < 0.5 ? 0 : Math.random() * ms));
  const { fetch, WebSocket } = window;
  window.fetch = async (...request) => {
    await nap(callsMs);
    const response = await fetch(...request);
    await nap(callsMs);
    return response;
  };

  /** Cuts a `ServerFrame` into frames of one reply each, since a view often shares its command's. */
  function* repliesIn(frame) {
    const bytes = new Uint8Array(frame);
    for (let start = 0, at = 0; start < bytes.length; start = at) {
      // A reply is a one-byte tag, a length in groups of seven bits, and that many bytes.
      let size = 0;
      for (let shift = 0; shift === 0 || bytes[at] > 127; shift += 7) {
        size += (bytes[++at] & 127) << shift;
      }
      // The reply's first field is the call's id, and a socket's first call is its watch.
      const isView = bytes[at + 1] === 8 && bytes[at + 2] === 1;
      at += 1 + size;
      yield { isView, data: frame.slice(start, at) };
    }
  }

  window.WebSocket = class extends WebSocket {
    #handler;
    #lastSent;
    #lastView;

    send(frame) {
      this.#lastSent = Promise.all([this.#lastSent, nap(callsMs)]).then(() => {
        if (this.readyState === WebSocket.OPEN) super.send(frame);
      });
    }

    set onmessage(handler) {
      this.#handler = handler;
      super.onmessage = (event) => {
        // An empty frame only shows that the link is alive.
        if (event.data.byteLength === 0) this.#handler?.(event);
        for (const { isView, data } of repliesIn(event.data)) {
          const pass = () => this.#handler?.({ data });
          if (isView) this.#lastView = Promise.all([this.#lastView, nap(viewsMs)]).then(pass);
          else nap(callsMs).then(pass);
        }
      };
    }
  };
}

export async function addLag(context) {
  const setting = process.env.HAP_LAG_MS;
  if (!setting) return;
  const [, viewsMs, callsMs] = /^(\d+),(\d+)$/.exec(setting)?.map(Number) ?? [];
  if (viewsMs === undefined) throw new Error("HAP_LAG_MS takes two numbers, such as 1000,150");
  await context.addInitScript(delayMessages, { viewsMs, callsMs });
}
