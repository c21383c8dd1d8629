// docs/compose.md, followed as it is written, under HAP_LONG=1 and where a Docker engine answers.
import assert from "node:assert/strict";
import { X509Certificate, createHash } from "node:crypto";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { connect } from "node:tls";
import { chromium } from "playwright-core";
import { click, findChromium, reaches, sees } from "../browser/harness.mjs";
import { startAuthority } from "./containers/authority.mjs";
import { makeCertificate } from "./containers/certificate.mjs";
import { DockerCompose, hasEngine, imageOf } from "./containers/docker.mjs";
import { LONG, followManual, scratch } from "./harness/index.mjs";

// curl and Chromium take any name under localhost to be this machine.
const NAME = "hap.localhost";
const REDIS = "own-redis";

/** A service that stands for the operator's own Redis, which speaks only TLS. */
function ownRedis({ certificate, key }) {
  const flags = [
    "--port 0 --tls-port 6380 --tls-cert-file pem --tls-key-file pem --tls-auth-clients no",
    "--requirepass PASSWORD --appendonly yes --appendfsync always",
  ];
  const script = `cd /data && printenv PEM >pem && exec redis-server ${flags.join(" ")}`;
  const service = { command: ["sh", "-c", script], environment: { PEM: certificate + key } };
  return { [REDIS]: { ...imageOf("redis"), ...service } };
}

/** The proxy's certificate, once it is verified against `ca`. */
async function verifiedCertificate(port, ca) {
  const socket = connect({ host: "127.0.0.1", port, servername: NAME, ca });
  await once(socket, "secureConnect");
  const certificate = socket.getPeerX509Certificate();
  socket.destroy();
  return certificate;
}

/** Chromium takes no file of authorities, so it is told to trust this certificate's key. */
async function openBrowser(t, { publicKey }) {
  const der = publicKey.export({ type: "spki", format: "der" });
  const pin = createHash("sha256").update(der).digest("base64");
  const args = ["--disable-gpu", `--ignore-certificate-errors-spki-list=${pin}`];
  const browser = await chromium.launch({ executablePath: findChromium(), args });
  t.after(() => browser.close());
  return browser.newPage();
}

test(
  "the Compose page leads to a player's seat under a name with TLS",
  { skip: !LONG },
  async (t) => {
    if (process.getuid() !== 0 || !(await hasEngine())) return t.skip("it needs root and Docker");
    const authority = await startAuthority(t);
    const redis = await makeCertificate(REDIS);
    const compose = await DockerCompose.open(ownRedis(redis));
    t.after(() => compose.command("down -v"));
    await compose.command("build");

    const roots = join(scratch(), "roots.pem");
    writeFileSync(roots, authority.root);
    const PATH = `${authority.folder}:${process.env.PATH}`;
    const { outputs, ports } = await followManual(t, "docs/compose.md", {
      ports: [443],
      env: { ...compose.env, HTTPS_PORT: undefined, PATH, CURL_CA_BUNDLE: roots, no_proxy: "*" },
      replace: {
        "https://hap.example.com": `https://${NAME}:443`,
        "hap.example.com": NAME,
        "redis.example.com": REDIS,
        "/root/redis-ca.pem": redis.path,
        "/var/backups": scratch(),
      },
    });
    const output = outputs.join("");
    const site = `https://${NAME}:${ports[443]}`;

    const served = await verifiedCertificate(ports[443], authority.root);
    const renewed = readFileSync(join(authority.folder, "archive", NAME, "cert2.pem"));
    assert.equal(served.serialNumber, new X509Certificate(renewed).serialNumber);

    const page = await openBrowser(t, served);
    await page.goto(site);
    await reaches(page, "This hall is by invitation.");
    const [, link] = output.match(/Ann: (\S+)/);
    assert.ok(link.startsWith(`${site}/#/claim/`), link);
    await page.goto(link);
    await click(page, "Take my seat");
    await click(page, "I'm ready");
    await sees(page, "Waiting for Bob to say ready.");

    // The last `up` came from a shell without HAP_REDIS_URL, and left the services where they were.
    await assert.rejects(compose.command("exec -T redis hap-redis backup"), /use another Redis/);
    await compose.command("stop redis");
    await compose.command("exec -T lobby hap admin doctor");
    assert.match(`${await compose.command("exec -T lobby hap admin running")}`, /pregame/);
  },
);
