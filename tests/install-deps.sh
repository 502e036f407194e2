#!/bin/sh
# Installs cmocka and the decompressors with the system's package manager, unless they are all there.
set -eu

as_root() {
    if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

has() {
    command -v "$1" > /dev/null
}

if printf '#include <stdarg.h>\n#include <stddef.h>\n#include <setjmp.h>\n#include <cmocka.h>\n' |
    ${CC:-cc} -E - > /dev/null 2>&1 && has gzip && has bzip2 && has xz && has zstd; then
    exit 0
fi

if has apt-get; then
    as_root apt-get update
    as_root apt-get install -y libcmocka-dev gzip bzip2 xz-utils zstd
elif has dnf; then
    as_root dnf install -y libcmocka-devel gzip bzip2 xz zstd
elif has zypper; then
    as_root zypper --non-interactive install libcmocka-devel gzip bzip2 xz zstd
elif has pacman; then
    as_root pacman -S --noconfirm --needed cmocka gzip bzip2 xz zstd
elif has apk; then
    as_root apk add cmocka-dev gzip bzip2 xz zstd
elif has brew; then
    brew install cmocka xz zstd
elif has pkg; then
    as_root pkg install -y cmocka
else
    echo "No known package manager: install cmocka, gzip, bzip2, xz and zstd, then run make test." >&2
    exit 1
fi
