#!/bin/sh
# Fails if a file includes a header from a layer above its own, or from the one beside it.
set -eu

status=0
check() {
    if grep -rnE "#include \"mrtool/($2)/" "src/$1" "include/mrtool/$1"; then status=1; fi
}

above=cli
for layer in jobs plan engine functions; do
    check "$layer" "$above"
    above="$above|$layer"
done
check functions 'input|output'
check input "$above|output"
check output "$above|input"
check value "$above|input|output"
check base "$above|input|output|value"

# The engine knows functions only by their interface, and formats only by theirs.
check engine 'input/(delimited|xml|jsonl|access_log)|output/chart'
if grep -rn 'functions/functions.h' src/engine include/mrtool/engine; then status=1; fi
exit $status
