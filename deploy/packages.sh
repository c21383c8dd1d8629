# shellcheck shell=bash
# The Debian packages that the project needs, and the function that installs those missing.
# shellcheck disable=SC2034 # The scripts that source this file use the lists.

BUILD_PACKAGES=(
    ca-certificates cmake curl gcc jq libc6-dev libcsv-dev libcurl4-openssl-dev
    libhiredis-dev libhttp-parser-dev libicu-dev libjansson-dev libmd-dev libnghttp2-dev
    libprotobuf-c-dev libprotobuf-dev libsodium-dev libssl-dev libuv1-dev libzmq3-dev make
    pkg-config protobuf-c-compiler protobuf-compiler redis-server redis-tools tzdata zlib1g-dev
)

# What draws PNGs, and fonts for names in Latin letters, in Hangul or Chinese, and with emoji.
PICTURE_PACKAGES=(fonts-dejavu-core fonts-symbola fonts-wqy-microhei librsvg2-bin)

TEST_PACKAGES=(
    chromium-headless-shell clang clang-format clang-tidy docker-compose dpkg-dev fakeroot file
    flake8 fonts-dejavu-core fonts-nanum git haproxy libclang-rt-dev libcmocka-dev mypy
    nghttp2-client nginx openssl procps prometheus protobuf-compiler-grpc python3-grpcio
    python3-protobuf redis-sentinel shellcheck systemd
)

# For `tests/run --long`, which builds and runs the images, gets a test certificate, plays in
# Firefox, and builds release 0.1.0, which used libjwt.
LONG_PACKAGES=(buildah certbot firefox-esr iproute2 libjwt-dev mmdebstrap pebble)

# install_packages NAME...: installs those that are missing, with sudo unless run as root.
install_packages() {
    local missing=() name as_root=()
    for name in "$@"; do
        if [[ $(dpkg-query -W -f '${db:Status-Status}' "$name" 2>/dev/null) != installed ]]; then
            missing+=("$name")
        fi
    done
    ((${#missing[@]})) || return 0
    if ! command -v apt-get >/dev/null; then
        echo "This is not Debian; going on in the hope that these are here: ${missing[*]}" >&2
        return 0
    fi
    echo "Installing ${missing[*]}"
    ((EUID == 0)) || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

# Debian's Node.js and npm, unless some are already on the path.
install_node() {
    command -v npm >/dev/null || install_packages nodejs npm
}
