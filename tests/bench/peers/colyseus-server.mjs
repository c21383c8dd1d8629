// The toy game on Colyseus, made durable: each order is appended to Redis before it is acknowledged,
// and a snapshot is written each round. Players get whole views as messages, which costs Colyseus
// less than its filtered state patches do. It reads PORT, REDIS_PORT and NOTICES.
import { Room, Server } from "@colyseus/core";
import { WebSocketTransport } from "@colyseus/ws-transport";
import Redis from "ioredis";
import { PLAYERS, isValid, newGame, noOrders, resolve, viewOf } from "./game.mjs";

const HOST = "127.0.0.1";
const tellsWhoSubmitted = process.env.NOTICES === "on";
const redis = new Redis({
  host: HOST,
  port: Number(process.env.REDIS_PORT),
  enableAutoPipelining: true,
});

class MatchRoom extends Room {
  maxClients = PLAYERS;
  orders = noOrders();
  /** The seats whose orders are on their way to Redis. */
  writing = new Set();

  async onCreate({ matchId }) {
    this.roomId = matchId;
    // There is no state to patch, and null would make the room tick faster still.
    this.patchRate = 1000;
    await this.restore();
    this.onMessage("order", (client, order) => this.onOrder(client, order));
  }

  /** A room that is made under the id of a stored match goes on with that match. */
  async restore() {
    const snapshot = await redis.get(`${this.roomId}:snapshot`);
    this.game = snapshot ? JSON.parse(snapshot) : newGame();
    const first = (this.game.round - 1) * PLAYERS;
    for (const entry of await redis.lrange(`${this.roomId}:orders`, first, -1)) {
      const { seat, order } = JSON.parse(entry);
      this.orders[seat] = order;
      if (this.orders.every(Boolean)) this.resolveRound();
    }
  }

  onJoin(client, { seat }) {
    client.userData = { seat };
    this.sendView(client);
  }

  onDrop(client) {
    this.allowReconnection(client, 30);
  }

  async onOrder(client, order) {
    const { seat } = client.userData;
    if (!isValid(this.game, order) || this.orders[seat] || this.writing.has(seat)) {
      client.send("refused");
      return;
    }
    this.writing.add(seat);
    await redis.rpush(`${this.roomId}:orders`, JSON.stringify({ seat, order }));
    this.writing.delete(seat);
    this.orders[seat] = order;
    client.send("ack", order.round);
    if (this.orders.every(Boolean)) this.endRound();
    else if (tellsWhoSubmitted) this.broadcast("submitted", seat, { except: client });
  }

  resolveRound() {
    resolve(this.game, this.orders);
    this.orders = noOrders();
  }

  endRound() {
    this.resolveRound();
    for (const client of this.clients) this.sendView(client);
    // Nobody waits for this, since the log of orders already covers the round.
    redis.set(`${this.roomId}:snapshot`, JSON.stringify(this.game));
  }

  sendView(client) {
    client.send("view", viewOf(this.game, client.userData.seat));
  }
}

await redis.ping();
// The driver holds thousands of sockets in one thread, so its pongs may be slow.
const transport = new WebSocketTransport({ pingMaxRetries: 10 });
const server = new Server({ transport, greet: false });
server.define("match", MatchRoom);
await server.listen(Number(process.env.PORT), HOST);
