#!/usr/bin/env bash
# The Redis of a compose deployment. Its password never appears among a process's arguments.
set -euo pipefail

# Tests keep the volume elsewhere.
secrets=${VOLUMES_DIR-}/secrets

# A deployment that uses another Redis leaves this one empty, or with matches of long ago.
refuse_unless_in_use() {
    [[ ! $(<"$secrets/redis-url") =~ @redis(:6379)?(/[0-9]*)?$ ]] || return 0
    echo "hap-redis: the services use another Redis (HAP_REDIS_URL), and this one does not hold" \
        "their matches; use \`hap admin $1\`" >&2
    exit 1
}

client() {
    REDISCLI_AUTH=$(<"$secrets/redis-password") redis-cli "$@"
}

case ${1-} in
serve)
    # Held for as long as Redis runs, so that a restore cannot pull its files away.
    exec 9>/data/lock
    flock 9
    hap admin trim-aof /data
    exec redis-server /etc/hap/redis.conf - <<<"requirepass $(<"$secrets/redis-password")"
    ;;
ping) [[ $(client ping) == PONG ]] ;;
cli) client "${@:2}" ;;
backup)
    refuse_unless_in_use backup
    client --rdb -
    ;;
restore)
    refuse_unless_in_use restore
    exec 9>/data/lock
    flock --nonblock 9 || {
        echo "hap-redis: Redis is running; stop it with \`docker compose down\` first" >&2
        exit 1
    }
    cat >/data/restoring.rdb
    redis-check-rdb /data/restoring.rdb >&2 || {
        rm /data/restoring.rdb
        echo "hap-redis: that is not a whole backup; nothing was changed" >&2
        exit 1
    }
    # With appendonly on, Redis ignores dump.rdb, but it reads a snapshot under this name.
    rm -rf /data/appendonlydir
    mv /data/restoring.rdb /data/appendonly.aof
    sync /data/appendonly.aof /data
    ;;
*)
    echo "Usage: hap-redis serve | ping | cli [ARGUMENT...] | backup >FILE | restore <FILE" >&2
    exit 2
    ;;
esac
