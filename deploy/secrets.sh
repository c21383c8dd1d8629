#!/usr/bin/env bash
# The secrets of a compose deployment: /secrets for the services and Redis, /tls for the proxy.
set -euo pipefail
umask 077

# Tests keep the two volumes elsewhere.
volumes=${VOLUMES_DIR-}
secrets=$volumes/secrets
tls=$volumes/tls

ALWAYS_KEPT=(secrets/{secret,api-key,redis-password,redis-url} tls/site.pem)
SOMETIMES_KEPT=(secrets/{namespace,redis-ca.pem,redis-client.pem,webhook-ca.pem})

usage() {
    cat <<END
Usage: hap-secrets ACTION

  init               Makes whatever is missing. The first time, it takes HAP_SECRET, HAP_API_KEY,
                     HAP_REDIS_URL and HAP_NAMESPACE; later it refuses other values for them.
  change VARIABLE    Takes a new HAP_API_KEY, HAP_REDIS_URL or HAP_NAMESPACE from that variable.
                     An empty one means the bundled Redis, or no namespace.
  api-key            Prints the newest API key
  add-key            Makes and prints another API key; the older ones go on working
  drop-old-keys      Keeps only the newest API key
  certificate        Takes the proxy's certificate chain and private key, as PEM on standard input
  redis-ca           Takes the authorities of another Redis likewise, as /secrets/redis-ca.pem
  redis-certificate  Takes a client certificate and its key likewise, as /secrets/redis-client.pem
  webhook-ca         Takes the authorities of webhooks' receivers likewise, as /secrets/webhook-ca.pem
  backup             Writes all of it to standard output, as a tar file
  restore            Reads such a file from standard input
END
}

fail() {
    echo "hap-secrets: $*" >&2
    exit 1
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

# Standard input, without what a Windows editor adds and with the line end that `cat` may lack.
read_pem() {
    tr -d '\r' | sed 's/^\xEF\xBB\xBF//; s/----------/-----\n-----/'
}

# The input, once it is known to hold a certificate and that certificate's key.
checked_certificate() {
    local pem of_certificate of_key
    pem=$(read_pem)
    if of_certificate=$(openssl x509 -noout -pubkey <<<"$pem" 2>/dev/null) &&
        of_key=$(openssl pkey -pubout -passin pass: <<<"$pem" 2>/dev/null) &&
        [[ $of_certificate == "$of_key" ]]; then
        echo "$pem"
    else
        fail "give a PEM certificate chain and its own unencrypted private key"
    fi
}

checked_authorities() {
    local pem
    pem=$(read_pem)
    openssl x509 -noout <<<"$pem" 2>/dev/null || fail "give one or more PEM certificates"
    echo "$pem"
}

# The keys of a list with commas, one a line.
lines_of() {
    tr , '\n' <<<"$1" | sed -E 's/^\s+|\s+$//g; /^$/d'
}

# Prints a file of the secrets, or nothing if there is none.
kept() {
    [[ ! -e $secrets/$1 ]] || cat "$secrets/$1"
}

# store VARIABLE: keeps its value.
store() {
    case $1 in
    HAP_API_KEY)
        [[ -n $given_keys ]] || fail "HAP_API_KEY is empty; set it to the new key or keys"
        keep "$secrets/api-key" echo "$given_keys"
        ;;
    HAP_REDIS_URL)
        keep "$secrets/redis-url" echo "${HAP_REDIS_URL:-redis://:$(kept redis-password)@redis:6379}"
        ;;
    HAP_NAMESPACE) keep "$secrets/namespace" echo "${HAP_NAMESPACE-}" ;;
    *) fail "only HAP_API_KEY, HAP_REDIS_URL and HAP_NAMESPACE can be changed" ;;
    esac
}

# refuse_change VARIABLE REMEDY
refuse_change() {
    fail "$1 is not what this deployment has, and nothing was changed. To go on as before, $2." \
        "To change it: docker compose run --rm secrets change $1"
}

# Compose passes on whatever the shell exports, so a variable alone must never change a deployment.
refuse_changes() {
    if [[ -n ${HAP_SECRET-} && $HAP_SECRET != "$(kept secret)" ]]; then
        fail "HAP_SECRET is not the secret of this deployment; unset it"
    fi
    if [[ -n $given_keys && $(sort <<<"$given_keys") != "$(lines_of "$(kept api-key)" | sort)" ]]; then
        refuse_change HAP_API_KEY "unset it in the shell and in .env"
    fi
    if [[ -n ${HAP_REDIS_URL-} && $HAP_REDIS_URL != "$(kept redis-url)" ]]; then
        refuse_change HAP_REDIS_URL "unset it in the shell and in .env"
    fi
    # The services read this one from their own environment, so it must not go missing either.
    if [[ ${HAP_NAMESPACE-} != "$(kept namespace)" ]]; then
        refuse_change HAP_NAMESPACE "set it to \"$(kept namespace)\""
    fi
}

# Redis's address is written last, and so marks a deployment that has been set up.
set_up() {
    [[ -z ${HAP_SECRET-} ]] || keep_if_missing "$secrets/secret" echo "$HAP_SECRET"
    keep_if_missing "$secrets/secret" random
    [[ -z $given_keys ]] || store HAP_API_KEY
    keep_if_missing "$secrets/api-key" random
    keep_if_missing "$secrets/redis-password" random
    store HAP_NAMESPACE
    store HAP_REDIS_URL
}

backup() {
    local names=() name
    for name in "${SOMETIMES_KEPT[@]}"; do
        [[ ! -e $volumes/$name ]] || names+=("$name")
    done
    # What a restore insists on comes last, so that it notices a file that was cut short.
    tar -c -C "$volumes/" "${names[@]}" "${ALWAYS_KEPT[@]}"
}

# The file is unpacked beside the secrets first, so that a damaged one replaces none of them.
restore() {
    local name
    unpacked=$(mktemp -d "$secrets/restoring.XXXXXX")
    trap 'rm -rf "$unpacked"' EXIT
    tar -x -C "$unpacked" || fail "that is not a whole backup; nothing was changed"
    for name in "${ALWAYS_KEPT[@]}"; do
        [[ -s $unpacked/$name ]] || fail "that backup lacks $name; nothing was changed"
    done
    for name in "${ALWAYS_KEPT[@]}" "${SOMETIMES_KEPT[@]}"; do
        if [[ -e $unpacked/$name ]]; then
            keep "$volumes/$name" cat "$unpacked/$name"
        else
            rm -f "$volumes/$name"
        fi
    done
}

given_keys=$(lines_of "${HAP_API_KEY-}")

case ${1-} in
init)
    [[ -s $secrets/redis-url ]] || set_up
    refuse_changes
    keep_if_missing "$tls/site.pem" self_signed
    echo "The secrets are ready. To read the API key: docker compose run --rm secrets api-key"
    ;;
change)
    [[ -s $secrets/redis-url ]] || fail "there is nothing to change before the first start"
    store "${2-}"
    echo "$2 is changed. It counts from the services' next start."
    ;;
api-key) head -n 1 "$secrets/api-key" ;;
add-key)
    keep "$secrets/api-key" printf '%s\n%s\n' "$(random)" "$(<"$secrets/api-key")"
    head -n 1 "$secrets/api-key"
    ;;
drop-old-keys) keep "$secrets/api-key" head -n 1 "$secrets/api-key" ;;
certificate) keep "$tls/site.pem" checked_certificate ;;
redis-ca) keep "$secrets/redis-ca.pem" checked_authorities ;;
redis-certificate) keep "$secrets/redis-client.pem" checked_certificate ;;
webhook-ca) keep "$secrets/webhook-ca.pem" checked_authorities ;;
backup) backup ;;
restore) restore ;;
--help) usage ;;
*)
    usage >&2
    exit 2
    ;;
esac
