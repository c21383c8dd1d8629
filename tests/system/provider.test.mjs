// Tokens from an identity provider: fetching its keys, and what is made of tokens.
import assert from "node:assert/strict";
import { createHmac, generateKeyPairSync, sign } from "node:crypto";
import { readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { GrpcClient } from "./harness/grpc.mjs";
import {
  BIN,
  JWT_SECRET,
  hap,
  jwt,
  many,
  refused,
  run,
  scratch,
  sleep,
  startStack,
  until,
} from "./harness/index.mjs";
import { AUDIENCE, startProvider } from "./harness/provider.mjs";
import { Socket } from "./harness/socket.mjs";

const WHO = "UserService/WhoAmI";
const DENIED = "unauthenticated";

describe("keys from a URL", () => {
  let provider, stack, metric;
  const nameOf = async (token) => (await stack.call(WHO, await token)).name;

  before(async () => {
    const [key, cert] = [join(scratch(), "key.pem"), join(scratch(), "cert.pem")];
    const request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -noenc -subj /CN=login";
    const names = ["-addext", "subjectAltName=IP:127.0.0.1"];
    await run("openssl", [...request.split(" "), ...names, "-keyout", key, "-out", cert]);
    provider = await startProvider({ key: readFileSync(key), cert: readFileSync(cert) });
    provider.answer = (_, response) => response.writeHead(503).end();
    const env = { ...provider.env, HAP_JWKS_CA_FILE: cert, HAP_JWT_SECRET: JWT_SECRET };
    stack = await startStack({ env: { ...env, HAP_KEEPALIVE_SECONDS: "1" } });
    metric = await stack.gatewayMetrics();
  });

  after(async () => {
    provider.close();
    await stack.stop();
  });

  /** What the doctor says of the provider: its exit code, and the severity of each finding. */
  async function diagnosis() {
    const { code, stdout } = await hap(["admin", "doctor", "--json", "--data", stack.dir]);
    const found = JSON.parse(stdout).findings.filter(({ check }) => check === "provider");
    return [code, ...found.map(({ severity }) => severity)];
  }

  /** A gateway that has just started, and so may fetch the keys three times at once. */
  async function restartGateway() {
    await stack.kill("gateway", 1, "SIGTERM");
    stack.close();
    await stack.retry(WHO, stack.apiKey);
  }

  test("the gateway starts while the provider is down, and takes tokens once it is up", async () => {
    const token = await provider.token("auth0|123", "Ann");
    await refused(nameOf(token), "unavailable", /HTTP 503/);
    assert.equal(await nameOf(jwt("7", "Uma")), "Uma");
    assert.ok((await metric('jwks_reads_total{result="failed"}')) > 0);
    assert.match(stack.output, /HAP_JWKS_URL cannot be read: HTTP 503/);
    assert.deepEqual(await diagnosis(), [1, "problem"]);
    provider.answer = undefined;
    assert.equal(await nameOf(token), "Ann");
    assert.equal(await metric("jwks_keys"), 1);
    assert.deepEqual(await diagnosis(), [0]);

    const match = await stack.create({ seats: [{ name: "ann", userId: "auth0|123" }, "bob"] });
    assert.equal(
      (await match.read(token, "LobbyService/EnterMatch")).seatToken,
      match.token("ann"),
    );
  });

  test("hap up leaves guests off", async () => {
    await refused(stack.call("UserService/SignInGuest", "", { name: "Gus" }), "permission_denied");
    assert.doesNotMatch(stack.output, /HAP_GUESTS is on/);
  });

  test("the first calls with a new key wait for one fetch, on every transport", async (t) => {
    const linked = await stack.create({ links: true });
    const [own, shared, quiet, gone] = await Promise.all(many(4, () => Socket.open(stack.url)));
    const grpc = new GrpcClient(stack.port);
    t.after(() => [own, shared, quiet, grpc].forEach((client) => client.close()));
    await provider.rotate("RS256");
    const token = await provider.token("bob");
    const fetches = provider.fetches;
    const asked = new Promise((resolve) => (provider.answer = (_, response) => resolve(response)));

    gone.send({ token, calls: [gone.make(WHO)] });
    shared.send({ token });
    quiet.send({ token });
    const hasty = own.make(WHO, {}, { token, timeoutMs: 1 });
    own.send({ calls: [hasty] });
    const calls = Promise.all([
      stack.call(WHO, token),
      grpc.call(WHO, token),
      own.call(WHO, token),
      shared.call(WHO),
      stack.call("LobbyService/ClaimSeat", linked.created.seats[1].claimCode, {
        matchId: linked.id,
        userToken: token,
      }),
    ]);
    const response = await asked;
    gone.close();
    // Other callers are served meanwhile, on the same connections too.
    await Promise.all([own, shared, grpc].map((client) => client.call(WHO, stack.apiKey)));
    await until("the answer to a frame with no call", () => quiet.frames.length);
    await sleep(2);
    response.end(JSON.stringify({ keys: provider.issuer.keys.toJSON() }));
    assert.deepEqual(
      (await calls).map(({ name }) => name),
      Array(5).fill("bob"),
    );
    assert.equal((await shared.call(WHO)).name, "bob");
    assert.equal((await own.reply(hasty.id)).error.code, "deadline_exceeded");
    assert.equal(provider.fetches, fetches + 1);
    // A socket that has sent only its token is kept alive, and not closed for the lack of one.
    await until("a keepalive or the close", () => quiet.frames.length > 1 || quiet.closeCode);
    assert.equal(quiet.closeCode, undefined);
    assert.equal((await quiet.call(WHO)).name, "bob");
  });

  test("a caller is not told to try again while the address is a discovery document's", async () => {
    provider.answer = (_, response) => response.end(JSON.stringify({ jwks_uri: "elsewhere" }));
    await restartGateway();
    const token = await provider.token("ann");
    await refused(nameOf(token), "unavailable", /operator corrects .* "jwks_uri" in it\.$/);
    provider.answer = (_, response) => response.writeHead(503).end();
    await refused(nameOf(token), "unavailable", /HTTP 503\. Try again shortly\.$/);
  });

  test("known keys outlast rubbish, and unknown ones cause few fetches", async () => {
    provider.answer = undefined;
    await restartGateway();
    const known = await provider.token("ann");
    assert.equal(await nameOf(known), "ann");
    const stranger = await startProvider();
    stranger.close();
    const unknown = await stranger.token("eve", "eve", { iss: provider.issuer.url });
    const socket = await Socket.open(stack.url);
    socket.send({ token: unknown });
    assert.equal((await socket.reply(0)).error.code, DENIED);
    await socket.closed();

    for (const [body, cause] of [
      ["<html>", /not JSON/],
      [" ".repeat(300_000), /too long/],
    ]) {
      provider.answer = (_, response) => response.end(body);
      await refused(nameOf(unknown), "unavailable", cause);
      assert.equal(await nameOf(provider.token("cat")), "cat");
    }

    assert.deepEqual(await diagnosis(), [0, "warning"]);

    const [fetches, startMs] = [provider.fetches, Date.now()];
    for (let i = 0; i < 30; i++) await refused(nameOf(unknown), "unavailable");
    // One is allowed for unknown keys every five seconds, and as many follow a failure.
    assert.ok(provider.fetches - fetches <= 2 * Math.ceil((Date.now() - startMs) / 5000) + 1);
  });
});

describe("keys from a file", () => {
  const ISSUER = "https://login.example.com/";
  // Each holds a comma of its own.
  const SECRETS = ["new", "old"].map((age) => `${age}, and of thirty-two characters or more`);
  const file = join(scratch(), "jwks.json");
  const rsa = generateKeyPairSync("rsa", { modulusLength: 2048 });
  const short = generateKeyPairSync("rsa", { modulusLength: 1024 });
  const [ec, other] = [1, 2].map(() => generateKeyPairSync("ec", { namedCurve: "P-256" }));
  const jwk = ({ publicKey }, kid, more) => ({
    ...publicKey.export({ format: "jwk" }),
    kid,
    ...more,
  });
  const env = { HAP_JWKS_FILE: file, HAP_JWT_ISSUER: ISSUER, HAP_JWT_AUDIENCE: AUDIENCE };
  let stack;

  function publish(...keys) {
    writeFileSync(`${file}.new`, JSON.stringify({ keys }));
    renameSync(`${file}.new`, file);
  }

  const now = () => Math.floor(Date.now() / 1000);
  const by =
    ({ privateKey: key }) =>
    (text) =>
      sign("sha256", Buffer.from(text), { key, dsaEncoding: "ieee-p1363" });
  function token(header = {}, claims = {}, signer = by(ec)) {
    const text = [
      { alg: "ES256", kid: "ec", ...header },
      { iss: ISSUER, aud: AUDIENCE, sub: "7", nick: "Uma", exp: now() + 600, ...claims },
    ]
      .map((part) => Buffer.from(JSON.stringify(part)).toString("base64url"))
      .join(".");
    return `${text}.${signer(text).toString("base64url")}`;
  }
  const nameOf = async (bearer) => (await stack.call(WHO, bearer)).name;

  before(async () => {
    publish(
      { kty: "oct", kid: "oct", k: "c2VjcmV0" },
      jwk(ec, "off the curve", { x: jwk(other).x }),
      jwk(short, "short"),
      jwk(other, "enc", { use: "enc" }),
      jwk(other, "wrap", { key_ops: ["wrapKey"] }),
      jwk(other, "ecdh", { alg: "ECDH-ES" }),
      jwk(rsa, "rsa"),
      jwk(ec, "ec", { use: "sig", alg: "ES256" }),
    );
    const more = { HAP_JWT_SECRET: SECRETS.join(" , "), HAP_JWT_NAME_CLAIM: "nick, given_name" };
    stack = await startStack({
      env: { ...env, ...more, HAP_JWKS_REFRESH_SECONDS: "1", HAP_GUESTS: "on" },
    });
  });

  after(() => stack.stop());

  test("guests can be turned on beside a provider, and the gateway says what that allows", async () => {
    assert.ok((await stack.call("UserService/SignInGuest", "", { name: "Gus" })).token);
    assert.match(stack.output, /HAP_GUESTS is on beside an identity provider.*banned user/);
  });

  test("what real providers send is taken", async () => {
    const groups = Array.from({ length: 200 }, (_, i) => `${i}`.padEnd(36, "g"));
    for (const good of [
      token(),
      token({ alg: "RS256", kid: "rsa", typ: "at+jwt" }, {}, by(rsa)),
      token({ kid: undefined, typ: "application/AT+JWT" }),
      token({}, { aud: ["account", AUDIENCE], nbf: now() + 30, groups }),
      token({}, { nick: "", given_name: "Uma" }),
    ]) {
      assert.deepEqual([await nameOf(good), await nameOf(good)], ["Uma", "Uma"]);
    }
  });

  test("no name locks a user out, and none is made of a claim that was not chosen", async () => {
    assert.equal(
      await nameOf(token({}, { nick: `a\n${"결".repeat(99)}` })),
      `a ${"결".repeat(42)}`,
    );
    const nameless = await stack.call(WHO, token({}, { nick: undefined, name: "Uma Real" }));
    assert.equal(nameless.name, `Player ${nameless.playerId.slice(0, 4)}`);
  });

  test("every other token is refused with the reason", async () => {
    const pem = rsa.publicKey.export({ type: "spki", format: "pem" });
    const withPublicKey = (text) => createHmac("sha256", pem).update(text).digest();
    const good = token();
    await nameOf(good);
    const [head, , signature] = good.split(".");
    for (const [bad, reason] of [
      [[head, token({}, { sub: "8" }).split(".")[1], signature].join("."), /its signature/],
      [token({}, {}, by(other)), /its signature/],
      [token({}, {}, () => Buffer.alloc(64)), /its signature/],
      [token({ kid: "rsa" }, {}, by(rsa)), /its signature/],
      [token({ alg: "RS256" }), /its signature/],
      [token({ alg: "HS256", kid: "rsa" }, {}, withPublicKey), /HAP_JWT_SECRET/],
      [token({ alg: "none" }, {}, () => Buffer.alloc(0)), /HS256, RS256 or ES256/],
      [token({ crit: ["exp"] }), /"crit"/],
      [token({ typ: "logout+jwt" }), /"typ"/],
      [token({ alg: "RS256", kid: "short" }, {}, by(short)), /not signed with a key/],
      ...["enc", "wrap", "ecdh", "off the curve", undefined].map((kid) => [
        token({ kid, jwk: jwk(other) }, {}, by(other)),
        /not signed with a key/,
      ]),
      [token({}, { iss: ISSUER.slice(0, -1) }), /"iss" must be exactly https:\S+\.com\/$/],
      [token({}, { iss: undefined }), /"iss"/],
      [token({}, { aud: ["account"] }), /"aud"/],
      [token({}, { aud: undefined }), /"aud"/],
      [token({}, { exp: now() - 1 }), /expired/],
      [token({}, { exp: undefined }), /"exp"/],
      [token({}, { nbf: now() + 300 }), /not valid yet/],
      [token({}, { sub: undefined }), /"sub"/],
      [token({}, { groups: "g".repeat(9500) }), /at most 12,?288/],
    ]) {
      await refused(nameOf(bad), DENIED, reason);
    }
  });

  test("HS256 takes each listed secret and the whole text, and no other audience", async () => {
    for (const secret of [...SECRETS, SECRETS.join(" , ")]) {
      assert.equal(await nameOf(jwt("7", "Uma", {}, secret)), "Uma");
    }
    assert.equal(await nameOf(jwt("7", "Uma", { aud: AUDIENCE }, SECRETS[0])), "Uma");
    await refused(nameOf(jwt("7", "Uma", { aud: "forum" }, SECRETS[0])), DENIED, /"aud"/);
  });

  test("a withdrawn key stops working, on an open socket too", async (t) => {
    const kept = token({ alg: "RS256", kid: "rsa" }, {}, by(rsa));
    const withdrawn = token();
    const sockets = await Promise.all([1, 2].map(() => Socket.open(stack.url)));
    t.after(() => sockets.forEach((socket) => socket.close()));
    [kept, withdrawn].forEach((bearer, i) => sockets[i].send({ token: bearer }));
    await Promise.all(sockets.map((socket) => socket.call(WHO)));
    publish(jwk(rsa, "rsa"));
    await until("the key to go", () =>
      nameOf(withdrawn).then(
        () => false,
        () => true,
      ),
    );
    await refused(nameOf(withdrawn), DENIED, /not signed with a key/);
    await refused(sockets[1].call(WHO), DENIED, /withdrawn/);
    assert.equal((await sockets[0].call(WHO)).name, "Uma");
  });

  test("a gateway does not start with unsafe settings", async () => {
    const url = (text) => ({ HAP_JWKS_FILE: "", HAP_JWKS_URL: text, HAP_JWT_AUDIENCE: "" });
    const store = {
      HAP_SECRET_FILE: join(stack.dir, "secret"),
      HAP_REDIS_URL_FILE: join(stack.dir, "redis-url"),
    };
    const discovery = join(scratch(), "openid-configuration");
    writeFileSync(discovery, JSON.stringify({ issuer: ISSUER, jwks_uri: `${ISSUER}jwks` }));
    const key = "sixteen-letters!";
    const cases = [
      [{ HAP_JWKS_FILE: discovery }, /a discovery document; set HAP_JWKS_URL to the .*jwks_uri/],
      [{ HAP_JWT_ISSUER: "" }, /HAP_JWT_ISSUER is required/],
      [url("http://127.0.0.1:1/jwks"), /HAP_JWT_AUDIENCE is required/],
      [url("http://login.invalid/jwks"), /only for localhost/],
      [url("http://127.0.0.1.invalid/jwks"), /only for localhost/],
      [url("http://127.0.0.1:1@login.invalid/"), /with no user/],
      [{ HAP_JWKS_FILE: "" }, /set HAP_JWKS_URL or HAP_JWKS_FILE/],
      [{ HAP_JWKS_FILE: `${file}.lost` }, /HAP_JWKS_FILE.*No such file/],
      [{ HAP_API_KEY: `one,${key}`, HAP_MODERATOR_KEY: key }, /HAP_MODERATOR_KEY.*must differ/],
    ];
    const tries = cases.map(async ([changed, reason]) => {
      const settings = { ...store, ...env, HAP_PORT: "0", ...changed };
      const { code, stderr } = await run(join(BIN, "hap-gateway"), [], { env: settings });
      assert.notEqual(code, 0);
      assert.match(stderr, reason);
    });
    await Promise.all(tries);
  });
});
