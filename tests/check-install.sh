#!/usr/bin/env bash
# Installs from the tarball and from a clone, removes the sources, and runs the main job from elsewhere.
set -euo pipefail

project=$PWD
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

check() {
    local sources=$1 prefix=$work/staged/opt/mrtool
    make -s -C "$sources" install DESTDIR="$work/staged" PREFIX=/opt/mrtool
    rm -rf "$sources"
    (cd / && "$prefix/bin/mrtool" sma -w 3 "$prefix/share/mrtool/gupiao.txt") | tail -n 1 | grep -x $'IBM\t2013-09-30\t187.44'
    for file in man/man1/mrtool.1 mrtool/mrtool_spark.py mrtool/mrtool_task.py bash-completion/completions/mrtool \
        zsh/site-functions/_mrtool fish/vendor_completions.d/mrtool.fish; do
        test -s "$prefix/share/$file"
    done
    make -s -C "$project" uninstall DESTDIR="$work/staged" PREFIX=/opt/mrtool
    test -z "$(find "$work/staged" -type f)"
}

make -s dist
tar -xzf "$(find . -maxdepth 1 -name 'mrtool-*.tar.gz' | sort -V | tail -n 1)" -C "$work"
check "$work"/mrtool-*

git clone -q "file://$project" "$work/clone"
check "$work/clone"
