import { once } from "node:events";
import { createServer } from "node:http";

/**
 * Starts another site, and returns its origin. Its page frames the address in its `frame` parameter,
 * and gathers the messages that it is sent in `window.heard`.
 */
export async function framingSite(t) {
  const site = createServer((request, response) => {
    const frame = new URL(request.url, "http://site").searchParams.get("frame");
    response.setHeader("content-type", "text/html");
    response.end(`<script>heard = []; onmessage = ({ data }) => heard.push(data)</script>
      <iframe width="900" height="700" src="${frame}"></iframe>`);
  }).listen(0, "127.0.0.1");
  await once(site, "listening");
  t.after(() => {
    site.close();
    site.closeAllConnections();
  });
  return `http://localhost:${site.address().port}`;
}
