// The dashboard, the alerts and the manual's metrics, on a real Prometheus that scrapes a real server.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { Deployment } from "../chaos/rig/deployment.mjs";
import { Program } from "../chaos/rig/program.mjs";
import { ROOT, freePort, scratch, startReceiver, startStack, until } from "./harness/index.mjs";
import { startProvider } from "./harness/provider.mjs";

const ALERTS = join(ROOT, "deploy/prometheus/alerts.yml");
const read = (path) => readFileSync(join(ROOT, path), "utf8");
const dashboard = JSON.parse(read("deploy/grafana/dashboard.json"));
const env = { HAP_WEBHOOK_HOSTS: "127.0.0.1" };

/** Prometheus has a job for each: separate copies, and `hap up` with its one admin port. */
const servers = {};
let provider, prometheus;

async function startPrometheus(jobs) {
  const dir = scratch();
  const config = {
    global: { scrape_interval: "1s", evaluation_interval: "1s" },
    rule_files: [ALERTS],
    scrape_configs: Object.entries(jobs).map(([name, groups]) => ({
      job_name: name,
      static_configs: groups,
    })),
  };
  writeFileSync(join(dir, "prometheus.yml"), JSON.stringify(config));
  const address = `127.0.0.1:${await freePort()}`;
  const flags = [
    `--config.file=${dir}/prometheus.yml`,
    `--storage.tsdb.path=${dir}/data`,
    `--web.listen-address=${address}`,
  ];
  return Object.assign(new Program("prometheus", "prometheus", flags).start(), { address });
}

async function api(path, params) {
  const response = await fetch(
    `http://${prometheus.address}/api/v1/${path}?${new URLSearchParams(params)}`,
  );
  const { status, error, data } = await response.json();
  assert.equal(status, "success", error);
  return data;
}

const query = async (expression) => (await api("query", { query: expression })).result;
const eventually = (what, probe) => until(what, probe, { everyMs: 250 });

before(async () => {
  provider = await startProvider();
  Object.assign(env, provider.env);
  const upPort = await freePort();
  servers.copies = await Deployment.start({ copies: 1, env });
  servers.up = await startStack({ env: { ...env, HAP_ADMIN_PORT: upPort } });
  prometheus = await startPrometheus({
    copies: servers.copies.copies.map(({ service, env }) => ({
      targets: [`127.0.0.1:${env.HAP_ADMIN_PORT}`],
      labels: { service },
    })),
    up: [{ targets: [`127.0.0.1:${upPort}`] }],
  });
  await eventually("the first scrapes", async () => (await query("hap_ready == 1")).length >= 10);
});
after(async () => {
  await Promise.all([prometheus?.kill(), ...Object.values(servers).map((server) => server.stop())]);
  provider.close();
});

test("each query of the dashboard gives data, for separate copies and for hap up", async (t) => {
  const receiver = await startReceiver(t);
  const panels = dashboard.panels.filter(({ type }) => type !== "row");
  assert.ok(panels.length > 0 && panels.every(({ targets }) => targets.length > 0));
  const jobs = dashboard.templating.list.find(({ name }) => name === "job");
  const [, metric, label] = /^label_values\((\w+), (\w+)\)$/.exec(jobs.query);
  assert.deepEqual(await api(`label/${label}/values`, { "match[]": metric }), Object.keys(servers));

  for (const [job, server] of Object.entries(servers)) {
    // Its phases run out, so this makes calls, commits, webhooks and deadlines.
    const play = () =>
      server.create({ game: "gyul-hap", phaseSeconds: 1, webhook: { url: receiver.url } });
    const variables = { $job: job, $__rate_interval: "5m", $__range: "1h" };
    for (const { title, targets } of panels) {
      for (const { expr, legendFormat = "" } of targets) {
        const result = await eventually(`${title}: ${expr}`, async () => {
          const series = await query(expr.replace(/\$\w+/g, (name) => variables[name]));
          if (series.length > 0 && series.every(({ value }) => Number.isFinite(Number(value[1]))))
            return series;
          await play();
        });
        for (const [, name] of legendFormat.matchAll(/{{(\w+)}}/g)) {
          assert.ok(
            result.every(({ metric }) => metric[name]),
            `${title} has no label ${name}`,
          );
        }
      }
    }
  }
});

test("each metric that an alert or the manual names has data, and the manual has every alert", async () => {
  const guide = read("docs/monitoring.md");
  const rules = (await api("rules")).groups.flatMap((group) => group.rules);
  assert.deepEqual(
    guide.match(/(?<=^\| `)Hap\w+/gm),
    rules.map(({ name }) => name),
  );
  const names = new Set(
    [guide, ...rules.map((rule) => rule.query)].join(" ").match(/\bhap_[a-z_]+/g),
  );
  for (const [job, server] of Object.entries(servers)) {
    await server.create();
    for (const name of names) {
      await eventually(
        name,
        async () => (await query(`{__name__=~"${name}(_count)?",job="${job}"}`)).length,
      );
    }
  }
});

test("a full Redis, an unsafe one and a webhook that is given up each raise their alert", async (t) => {
  const server = servers.copies;
  const raised = async () => (await api("alerts")).alerts.map(({ labels }) => labels);
  const raises = (name) =>
    eventually(name, async () => (await raised()).find(({ alertname }) => alertname === name));
  const names = ["HapWebhooksGivenUp", "HapRedisUnsafe", "HapRedisRefusingWrites"];
  assert.deepEqual(
    (await raised()).filter(({ alertname }) => names.includes(alertname)),
    [],
  );

  const receiver = await startReceiver(t);
  receiver.answer = (_, response) => response.writeHead(410).end();
  await server.create({ webhook: { url: receiver.url } });
  assert.equal((await raises("HapWebhooksGivenUp")).reason, "gone");

  await server.redis.ask("CONFIG", "SET", "appendonly", "no");
  await server.of("lobby")[0].restart("SIGTERM");
  assert.equal((await raises("HapRedisUnsafe")).setting, "appendonly");

  await server.redis.ask("CONFIG", "SET", "maxmemory", 1);
  await raises("HapRedisRefusingWrites");
});
