#!/bin/sh
# Fails if a file includes a header from a layer above its own, or from the one beside it.
set -eu

status=0
check() {
    if grep -rnE "#include \"mrtool/($2)/" "src/$1" "include/mrtool/$1"; then status=1; fi
}

check jobs 'cli'
check engine 'cli|jobs'
check input 'cli|jobs|engine|output'
check output 'cli|jobs|engine|input'
check value 'cli|jobs|engine|input|output'
check base 'cli|jobs|engine|input|output|value'
exit $status
