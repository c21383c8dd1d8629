# Every image in docker-compose.yml, from Debian's packages. The last stage, `hap`, is the services'.
ARG BASE=debian:12-slim

FROM ${BASE} AS base
ENV DEBIAN_FRONTEND=noninteractive
# A package must not start its daemon during a build. A new volume takes its folder's owner.
RUN printf '#!/bin/sh\nexit 101\n' >/usr/sbin/policy-rc.d && chmod +x /usr/sbin/policy-rc.d \
    && echo 'APT::Install-Recommends "false";' >/etc/apt/apt.conf.d/no-recommends \
    && useradd --uid 10001 --no-create-home --no-log-init --shell /usr/sbin/nologin hap \
    && install -d -o hap -g hap -m 700 /data /secrets /tls

FROM base AS tools
COPY deploy/packages.sh /src/deploy/
RUN bash -ec '. /src/deploy/packages.sh; install_packages "${BUILD_PACKAGES[@]}" dpkg-dev file; \
    install_node'

FROM tools AS build
COPY . /src
RUN cmake -S /src -B /build && cmake --build /build -j "$(nproc)" \
    && test -f /build/share/hap-hall/web/app.js \
    && cd /build && cpack && mv hap-hall_*.deb /hap-hall.deb

FROM base AS installed
COPY --from=build /hap-hall.deb /tmp/
# The package makes a secret for its systemd units, which has no place in an image.
RUN apt-get update && apt-get install -y /tmp/hap-hall.deb \
    && rm -rf /tmp/hap-hall.deb /var/lib/hap-hall /var/lib/apt/lists/*

# It has `hap` for `hap admin trim-aof`, in a layer that it shares with the services.
FROM installed AS redis
RUN apt-get update && apt-get install -y redis-server && rm -rf /var/lib/apt/lists/*
COPY deploy/redis/redis.conf /etc/hap/
COPY deploy/redis/redis.sh /usr/local/bin/hap-redis
RUN chmod -R a+rX /etc/hap && chmod 755 /usr/local/bin/hap-redis
USER 10001:10001
CMD ["hap-redis", "serve"]

FROM base AS proxy
RUN apt-get update && apt-get install -y haproxy openssl && rm -rf /var/lib/apt/lists/*
COPY deploy/proxy/haproxy.cfg /etc/hap/
COPY deploy/secrets.sh /usr/local/bin/hap-secrets
RUN chmod -R a+rX /etc/hap && chmod 755 /usr/local/bin/hap-secrets
USER 10001:10001
# HAProxy's signal to finish the requests that it has, and stop.
STOPSIGNAL SIGUSR1
CMD ["haproxy", "-db", "-f", "/etc/hap/haproxy.cfg"]

FROM base AS prometheus
RUN apt-get update && apt-get install -y prometheus && rm -rf /var/lib/apt/lists/*
COPY deploy/prometheus/prometheus.yml deploy/prometheus/alerts.yml /etc/hap/
RUN chmod -R a+rX /etc/hap
USER 10001:10001
CMD ["prometheus", "--config.file=/etc/hap/prometheus.yml", "--storage.tsdb.path=/data"]

FROM installed AS hap
RUN apt-get update \
    && apt-get install -y fonts-dejavu-core fonts-symbola fonts-wqy-microhei librsvg2-bin \
    && rm -rf /var/lib/apt/lists/*
USER 10001:10001
CMD ["hap", "help"]
