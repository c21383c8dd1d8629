// An identity provider on loopback: oauth2-mock-server, behind a server whose answers a test may
// spoil.
import { once } from "node:events";
import { createServer } from "node:http";
import { createServer as createTlsServer } from "node:https";
import { OAuth2Server } from "oauth2-mock-server";

export const AUDIENCE = "https://hap.example.com";

class Provider {
  #mock = new OAuth2Server();
  issuer = this.#mock.issuer;
  /** How often the keys have been asked for. */
  fetches = 0;
  /** While it is set, `answer(request, response)` answers in the provider's place. */
  answer;
  #server;

  async start(tls) {
    const { requestHandler } = this.#mock.service;
    const handle = (request, response) => {
      this.fetches += request.url === "/jwks";
      (this.answer ?? requestHandler)(request, response);
    };
    this.#server = (tls ? createTlsServer(tls, handle) : createServer(handle)).unref();
    await once(this.#server.listen(0, "127.0.0.1"), "listening");
    this.issuer.url = `${tls ? "https" : "http"}://127.0.0.1:${this.#server.address().port}`;
    await this.rotate();
    return this;
  }

  /** The settings with which a stack takes its tokens. */
  get env() {
    const { url } = this.issuer;
    return { HAP_JWKS_URL: `${url}/jwks`, HAP_JWT_ISSUER: url, HAP_JWT_AUDIENCE: AUDIENCE };
  }

  /** Publishes another key, which signs from now on. */
  async rotate(algorithm = "ES256") {
    this.kid = (await this.issuer.keys.generate(algorithm)).kid;
  }

  /** A user's token. */
  token(sub, name = sub, claims = {}) {
    return this.issuer.buildToken({
      kid: this.kid,
      scopesOrTransform: (_, payload) =>
        Object.assign(payload, { sub, name, aud: AUDIENCE }, claims),
    });
  }

  close() {
    this.#server.close();
    this.#server.closeAllConnections();
  }
}

/** `tls` is a `key` and a `cert`, for HTTPS. Close it in the test's `after`. */
export function startProvider(tls) {
  return new Provider().start(tls);
}
