// A poor link for every page, to bring out races. See docs/web-client.md.

/** Runs in the page. Half of all messages pass at once; views keep their order. */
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
  window.WebSocket = class extends WebSocket {
    set onmessage(handler) {
      let turn;
      this.handler = handler;
      super.onmessage = (event) => {
        turn = Promise.all([turn, nap(viewsMs)]).then(() => this.handler?.(event));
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
