#!/usr/bin/env bash
# Installs from the tarball and from a clone, removes the sources, and runs the documents' examples on what is left.
# usage: check-install.sh CASE_RUNNER EXAMPLES
set -euo pipefail

project=$PWD runner=$1 examples=$2
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

check() {
    local sources=$1 prefix=$work/staged/opt/mrtool
    make -s -C "$sources" install DESTDIR="$work/staged" PREFIX=/opt/mrtool
    rm -rf "$sources"
    rm -rf "$work/data" && cp -R "$prefix/share/mrtool" "$work/data"
    (cd / && ROOT=$work PATH=$prefix/bin:$PATH "$runner" "$examples")
    for file in man/man1/mrtool.1 mrtool/mrtool_spark.py bash-completion/completions/mrtool \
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
