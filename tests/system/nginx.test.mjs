// The gateway behind Debian's nginx, with the settings that we ship.
import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { request } from "node:https";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { createClient } from "@connectrpc/connect";
import { createConnectTransport, createGrpcTransport } from "@connectrpc/connect-node";
import { makeCertificate } from "./containers/certificate.mjs";
import { start } from "./containers/process.mjs";
import { GrpcClient } from "./harness/grpc.mjs";
import { ROOT, freePort, scratch, startStack, until } from "./harness/index.mjs";
import { registry } from "./harness/schema.mjs";
import { Socket } from "./harness/socket.mjs";

let stack, nginx, baseUrl, tls;

async function statusOf(path) {
  const sent = request(baseUrl + path, { ...tls, agent: false });
  const [response] = await once(sent.end(), "response");
  return response.resume().statusCode;
}

before(async () => {
  // No keepalive message comes to push a buffered one out.
  const silent = { HAP_KEEPALIVE_SECONDS: "3600", HAP_IDLE_SECONDS: "3600" };
  const env = { ...silent, HAP_TRUSTED_PROXIES: "1", HAP_GUESTS_PER_MINUTE: "1" };
  stack = await startStack({ env });
  const [folder, port, { path, certificate }] = [
    scratch(),
    await freePort(),
    await makeCertificate(),
  ];
  const site = readFileSync(join(ROOT, "deploy/proxy/nginx.conf"), "utf8")
    .replaceAll("127.0.0.1:8080", `127.0.0.1:${stack.port}`)
    .replace("listen 443", `listen 127.0.0.1:${port}`)
    .replace(/\S+fullchain.pem/, path)
    .replace(/\S+privkey.pem/, `${path}.key`);
  const kinds = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"];
  const paths = kinds.map((kind) => `${kind}_temp_path ${kind};`).join(" ");
  const main = "daemon off; master_process off; pid nginx.pid; events {}";
  writeFileSync(join(folder, "nginx.conf"), `${main} http { access_log off; ${paths}\n${site}}`);
  nginx = start(["/usr/sbin/nginx", "-e", "stderr", "-p", folder, "-c", "nginx.conf"]);
  baseUrl = `https://127.0.0.1:${port}`;
  tls = { ca: certificate, servername: "localhost" };
  await until("nginx", async () => nginx.child.exitCode !== null || statusOf("/readyz"));
  assert.equal(nginx.child.exitCode, null, nginx.output.stderr.join(""));
});

after(async () => {
  nginx?.child.kill();
  await nginx?.closed;
  await stack.stop();
});

const TRANSPORTS = {
  gRPC: (options) => createGrpcTransport(options),
  "Connect over HTTP/2": (options) => createConnectTransport({ ...options, httpVersion: "2" }),
  "Connect over HTTP/1.1": (options) => createConnectTransport({ ...options, httpVersion: "1.1" }),
};

Object.entries(TRANSPORTS).forEach(([name, connect], index) => {
  const clientOf = (service, localAddress) =>
    createClient(
      registry.getService(`hap.v1.${service}`),
      connect({ baseUrl, nodeOptions: { ...tls, localAddress } }),
    );

  test(
    `${name} passes, and each message of a stream comes at once`,
    { timeout: 60_000 },
    async (t) => {
      const match = await stack.create();
      const headers = { authorization: `Bearer ${match.token("ann")}` };
      const options = { headers, signal: t.signal };
      const said = [];
      for await (const { events } of clientOf("MatchService").watch(
        { matchId: match.id },
        options,
      )) {
        if (events.some(({ params }) => params?.text === "third")) break;
        if (said.length && !events.some(({ kind }) => kind === "chat")) continue;
        said.push(["first", "second", "third"][said.length]);
        await clientOf("TableService").sendChat({ matchId: match.id, text: said.at(-1) }, options);
      }
      assert.deepEqual(said, ["first", "second", "third"]);
    },
  );

  test(`${name} brings the client's own address to the gateway`, async () => {
    const signIn = (from, claimed) =>
      clientOf("UserService", `127.0.${index + 1}.${from}`).signInGuest(
        { name: "Gus" },
        { headers: { "x-forwarded-for": claimed } },
      );
    await signIn(1, "192.0.2.1");
    await assert.rejects(signIn(1, "192.0.2.2"), /resource_exhausted/);
    await signIn(2, "192.0.2.1");
  });
});

test("one gRPC channel holds more watches than nginx allows by default", async (t) => {
  const match = await stack.create();
  const client = new GrpcClient(new URL(baseUrl).port, {
    ca: Buffer.from(tls.ca),
    "grpc.ssl_target_name_override": tls.servername,
  });
  t.after(() => client.close());
  const watches = Array.from({ length: 150 }, () =>
    client.watch(stack.apiKey, { matchId: match.id }),
  );
  await until("every watch's view", () => watches.every(({ view }) => view));
  assert.equal((await client.call("UserService/WhoAmI", stack.apiKey)).role, "ROLE_PLATFORM");
  watches.forEach((watch) => watch.close());
});

test("a page of the same origin opens the WebSocket, and another site's does not", async (t) => {
  const socket = await Socket.open(baseUrl, { ...tls, origin: baseUrl });
  t.after(() => socket.close());
  assert.equal((await socket.call("UserService/WhoAmI", stack.apiKey, {})).role, "ROLE_PLATFORM");
  await assert.rejects(Socket.open(baseUrl, { ...tls, origin: "https://other.example" }), /403/);
});
