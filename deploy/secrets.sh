#!/usr/bin/env bash
# The secrets of a compose deployment: /secrets for the services and Redis, /tls for the proxy.
set -euo pipefail
umask 077

usage() {
    cat <<END
Usage: hap-secrets ACTION

  init           Makes whatever is missing, or takes HAP_SECRET, HAP_API_KEY and HAP_REDIS_URL
  api-key        Prints the newest API key
  add-key        Makes and prints another API key; the older ones go on working
  drop-old-keys  Keeps only the newest API key
  certificate    Takes the proxy's certificate chain and private key, as PEM on standard input
  backup         Writes all of it to standard output, as a tar file
  restore        Reads such a file from standard input
END
}

random() {
    openssl rand -hex 32
}

# keep FILE COMMAND...: replaces the file by the command's output, in one step and only on success.
keep() {
    "${@:2}" >"$1.new"
    sync "$1.new"
    mv "$1.new" "$1"
}

keep_if_missing() {
    [[ -s $1 ]] || keep "$@"
}

self_signed() {
    openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -noenc -days 825 \
        -subj /CN=localhost -addext subjectAltName=DNS:localhost,IP:127.0.0.1 \
        -keyout - 2>/dev/null
}

# The input, once it is known to hold a certificate and that certificate's key.
checked_certificate() {
    local pem of_certificate of_key
    pem=$(tr -d '\r' | sed 's/^\xEF\xBB\xBF//; s/----------/-----\n-----/')
    if of_certificate=$(openssl x509 -noout -pubkey <<<"$pem" 2>/dev/null) &&
        of_key=$(openssl pkey -pubout -passin pass: <<<"$pem" 2>/dev/null) &&
        [[ $of_certificate == "$of_key" ]]; then
        echo "$pem"
    else
        echo "hap-secrets: give a PEM certificate chain and its own unencrypted private key" >&2
        return 1
    fi
}

case ${1-} in
init)
    # A stray variable must not replace the secret: every token that was handed out rests on it.
    [[ -z ${HAP_SECRET-} ]] || keep_if_missing /secrets/secret echo "$HAP_SECRET"
    keep_if_missing /secrets/secret random
    if [[ -n ${HAP_SECRET-} && $HAP_SECRET != "$(</secrets/secret)" ]]; then
        echo "hap-secrets: HAP_SECRET is not the secret of this deployment; unset it" >&2
        exit 1
    fi
    [[ -z ${HAP_API_KEY-} ]] || keep /secrets/api-key tr , '\n' <<<"$HAP_API_KEY"
    keep_if_missing /secrets/api-key random
    keep_if_missing /secrets/redis-password random
    own_redis="redis://:$(</secrets/redis-password)@redis:6379"
    keep /secrets/redis-url echo "${HAP_REDIS_URL:-$own_redis}"
    keep_if_missing /tls/site.pem self_signed
    echo "The secrets are ready. To read the API key: docker compose run --rm secrets api-key"
    ;;
api-key) head -n 1 /secrets/api-key ;;
add-key)
    keep /secrets/api-key printf '%s\n%s\n' "$(random)" "$(</secrets/api-key)"
    head -n 1 /secrets/api-key
    ;;
drop-old-keys) keep /secrets/api-key head -n 1 /secrets/api-key ;;
certificate) keep /tls/site.pem checked_certificate ;;
backup) tar -c -C / secrets/{secret,api-key,redis-password,redis-url} tls/site.pem ;;
restore) tar -x -C / secrets/{secret,api-key,redis-password,redis-url} tls/site.pem ;;
--help) usage ;;
*)
    usage >&2
    exit 2
    ;;
esac
