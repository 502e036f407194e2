#!/bin/sh
# Installs cmocka with the system's package manager, unless the compiler already finds it.
set -eu

if printf '#include <stdarg.h>\n#include <stddef.h>\n#include <setjmp.h>\n#include <cmocka.h>\n' |
    ${CC:-cc} -E - > /dev/null 2>&1; then
    exit 0
fi

as_root() {
    if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

has() {
    command -v "$1" > /dev/null
}

if has apt-get; then
    as_root apt-get update
    as_root apt-get install -y libcmocka-dev
elif has dnf; then
    as_root dnf install -y libcmocka-devel
elif has zypper; then
    as_root zypper --non-interactive install libcmocka-devel
elif has pacman; then
    as_root pacman -S --noconfirm --needed cmocka
elif has apk; then
    as_root apk add cmocka-dev
else
    echo "No known package manager: install cmocka's headers and library, then run make test." >&2
    exit 1
fi
