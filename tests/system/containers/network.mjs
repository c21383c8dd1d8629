// What a container engine's network gives: a bridge, an address for each container, and DNS.
// For a process that has a network namespace to itself.
import { execFileSync, spawn } from "node:child_process";
import { createSocket } from "node:dgram";
import { once } from "node:events";

const SUBNET = "192.0.2";
const HEADER_SIZE = 12;
const TYPE_A = 1;

export const NAME_SERVER = `${SUBNET}.1`;

const ip = (commands, prefix = []) => {
  const [program, ...args] = [...prefix, "ip", "-batch", "-"];
  execFileSync(program, args, { input: commands.join("\n") });
};

function answer(query, addressesOf) {
  const labels = [];
  let end = HEADER_SIZE;
  for (; query[end]; end += query[end] + 1) {
    labels.push(query.toString("latin1", end + 1, end + 1 + query[end]));
  }
  const addresses = addressesOf(labels.join("."));
  const records = (query.readUInt16BE(end + 1) === TYPE_A ? addresses : []).map((address) =>
    // A pointer to the question's name, type A, class IN, 600 s to live, and four bytes.
    Buffer.from([0xc0, HEADER_SIZE, 0, 1, 0, 1, 0, 0, 2, 88, 0, 4, ...address.split(".")]),
  );
  const flags = [0x81, addresses.length ? 0x80 : 0x83];
  const header = Buffer.from([query[0], query[1], ...flags, 0, 1, 0, records.length, 0, 0, 0, 0]);
  return Buffer.concat([header, query.subarray(HEADER_SIZE, end + 5), ...records]);
}

export class Network {
  #hosts = new Set();
  #last = 1;

  constructor() {
    ip(["link set lo up", "link add hall type bridge", `address add ${NAME_SERVER}/24 dev hall`]);
    ip(["link set hall up"]);
    const server = createSocket("udp4").bind(53, NAME_SERVER).unref();
    const addressesOf = (name) =>
      [...this.#hosts].filter((host) => host.name === name).map(({ address }) => address);
    server.on("message", (query, from) => {
      server.send(answer(query, addressesOf), from.port, from.address);
    });
  }

  /** A new namespace on the bridge. A command that starts with `enter` runs in it. */
  async join(name) {
    const number = ++this.#last;
    // It holds the namespace until its input ends, which it does if this process dies.
    const holder = spawn("unshare", ["--net", "sh", "-c", "echo; exec cat"]);
    await once(holder.stdout, "data");
    const address = `${SUBNET}.${number}`;
    const enter = ["nsenter", "--net", "--target", `${holder.pid}`];
    ip([`link add port${number} master hall up type veth peer name eth0 netns ${holder.pid}`]);
    ip(["link set lo up", `address add ${address}/24 dev eth0`, "link set eth0 up"], enter);
    const leave = () => {
      this.#hosts.delete(host);
      holder.stdin.end();
    };
    const host = { name, address, enter, leave };
    this.#hosts.add(host);
    return host;
  }
}
