#!/bin/sh
# Runs the loop in a scratch copy of this folder, then shows its audit.
# verdict must be on PATH.
set -eu
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cp -R "$(dirname "$0")" "$scratch/shop"
cd "$scratch/shop"
export XDG_STATE_HOME="$scratch/state"
unset VERDICT_CONFIG VERDICT_STORE

verdict run --task-id discount --task 'Fix the discount'
echo
verdict audit --task-id discount
