# `docker compose up -d --build`, then https://localhost:8443. See docs/compose.md.

x-build: &build
  context: .
  dockerfile: deploy/Dockerfile
  args:
    BASE: ${BASE_IMAGE:-debian:12-slim}

x-confined: &confined
  user: "10001:10001"
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  restart: unless-stopped
  logging:
    driver: json-file
    options: { max-size: 20m, max-file: "5" }

x-health: &health
  interval: 10s
  timeout: 5s
  retries: 3
  start_period: 60s

x-after-secrets: &after-secrets
  secrets: { condition: service_completed_successfully }

x-service: &service
  <<: *confined
  build: { <<: *build, target: hap }
  volumes: ["secrets:/secrets:ro"]
  depends_on:
    <<: *after-secrets
    redis: { condition: service_healthy }
  healthcheck: { <<: *health, test: [CMD, hap, admin, ready] }
  stop_grace_period: 15s
  environment:
    HAP_SECRET_FILE: /secrets/secret
    HAP_API_KEY_FILE: /secrets/api-key
    HAP_REDIS_URL_FILE: /secrets/redis-url
    HAP_HOST: 0.0.0.0
    HAP_PORT: "8080"
    HAP_RPC_HOST: 0.0.0.0
    HAP_RPC_PORT: "7000"
    HAP_ADMIN_HOST: 0.0.0.0
    HAP_ADMIN_PORT: "9100"
    HAP_TRUSTED_PROXIES: ${HAP_TRUSTED_PROXIES:-1}
    # Taken from the shell or from a .env file beside this one. See docs/settings.md.
    HAP_ALLOWED_ORIGINS:
    HAP_BATCH_MS:
    HAP_BUFFER_MEGABYTES:
    HAP_CACHE_MEGABYTES:
    HAP_CHAT:
    HAP_CONNECTIONS_MAX:
    HAP_DISCORD_HOSTS:
    HAP_DRAIN_SECONDS:
    HAP_FIXED_NAMES:
    HAP_GUESTS:
    HAP_GUESTS_PER_MINUTE:
    HAP_GUEST_MATCHES:
    HAP_IDLE_SECONDS:
    HAP_JWKS_CA_FILE:
    HAP_JWKS_FILE:
    HAP_JWKS_REFRESH_SECONDS:
    HAP_JWKS_URL:
    HAP_JWT_AUDIENCE:
    HAP_JWT_ISSUER:
    HAP_JWT_NAME_CLAIM:
    HAP_JWT_SECRET:
    HAP_KEEPALIVE_SECONDS:
    HAP_KEY_CALLS_PER_SECOND:
    HAP_LEADERBOARD_GUESTS:
    HAP_LOG_LEVEL:
    HAP_MODERATOR_KEY:
    HAP_NAMESPACE:
    HAP_PUBLIC_URL:
    HAP_QUEUE_SECONDS:
    HAP_QUICK_MATCH:
    HAP_REDIS_CA_FILE:
    HAP_REDIS_CERT_FILE:
    HAP_REDIS_KEY_FILE:
    HAP_REMATCH:
    HAP_RETENTION_SECONDS:
    HAP_SLOW_CLIENT_SECONDS:
    HAP_TOKEN_CALLS_PER_SECOND:
    HAP_TOKEN_STREAMS_MAX:
    HAP_USER_MATCHES:
    HAP_WAIT_REPLICAS:
    HAP_WEBHOOK_CA_FILE:
    HAP_WEBHOOK_HOSTS:
    HAP_WEBHOOK_SECRET:
    HAP_WEBHOOK_TYPES:
    HAP_WEBHOOK_URL:

services:
  # Makes the secrets at the first start, and ends.
  secrets:
    <<: *confined
    build: { <<: *build, target: proxy }
    entrypoint: [hap-secrets]
    command: [init]
    restart: "no"
    environment:
      HAP_API_KEY:
      HAP_NAMESPACE:
      HAP_REDIS_URL:
      HAP_SECRET:
    volumes: ["secrets:/secrets", "tls:/tls"]

  redis:
    <<: *confined
    build: { <<: *build, target: redis }
    volumes: ["redis:/data", "secrets:/secrets:ro"]
    depends_on: *after-secrets
    healthcheck: { <<: *health, test: [CMD, hap-redis, ping], interval: 3s, start_period: 10m }

  gateway: { <<: *service, command: [hap-gateway] }
  lobby: { <<: *service, command: [hap-lobby] }
  timer: { <<: *service, command: [hap-timer] }
  resolver: { <<: *service, command: [hap-resolver] }
  scoring: { <<: *service, command: [hap-scoring] }

  proxy:
    <<: *confined
    build: { <<: *build, target: proxy }
    volumes: ["tls:/tls:ro"]
    environment:
      HAP_IDLE_SECONDS: ${HAP_IDLE_SECONDS:-75}
    ports:
      - ${HTTPS_PORT:-8443}:8443
      # Without TLS, so for this machine only.
      - 127.0.0.1:${HTTP_PORT:-8080}:8080
    depends_on:
      <<: *after-secrets
      gateway: { condition: service_started }
    healthcheck: { <<: *health, test: [CMD, bash, -c, ": </dev/tcp/127.0.0.1/8080"] }

  prometheus:
    <<: *confined
    profiles: [metrics]
    build: { <<: *build, target: prometheus }
    volumes: ["prometheus:/data"]
    healthcheck: { <<: *health, test: [CMD, promtool, query, instant, "http://127.0.0.1:9090", "1"] }

volumes:
  secrets:
  tls:
  redis:
  prometheus:
