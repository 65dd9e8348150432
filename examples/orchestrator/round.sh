#!/usr/bin/env bash
# One round of a CFN Loop script, on verdict's drop-in commands and jq.
#
#   round.sh DIR
#
# DIR holds what the round produced: implementer.md, tests.log, review-*.md and owner.md.
# Exit 0 PROCEED, 1 ITERATE, 2 ABORT, 3 error.
set -Eeuo pipefail
trap 'exit 3' ERR
dir=${1:-}
[[ -d $dir ]] || { echo "usage: round.sh DIR" >&2; exit 3; }

iterate() {
  echo "ITERATE: $1"
  exit 1
}

# What the implementer says is shown, and never gated on.
verdict process-loop3 --agent-id coder --output-file "$dir/implementer.md" |
  jq -r '"implementer: confidence \(.confidence)"'

tests=$(verdict parse-test-results auto - <"$dir/tests.log")
jq -r '"tests: \(.passed) of \(.total) passed"' <<<"$tests"
verdict gate-check --mode standard --pass-rate "$(jq .passRate <<<"$tests")" >/dev/null ||
  iterate "$(jq -r '"the gate failed: \(.failedTestNames | join(", "))"' <<<"$tests")"

results=
for review in "$dir"/review-*.md; do
  results+=$(verdict process-loop2 --validator-id "$(basename "$review" .md)" --output-file "$review")
done
consensus=$(verdict process-loop2 --consensus --threshold 0.9 <<<"$results")
jq -r '"reviews: \(.summary)"' <<<"$consensus"
jq -e .passed <<<"$consensus" >/dev/null || iterate "the reviewers do not agree"

code=0
decision=$(verdict parse-decision --json "$dir/owner.md") || code=$?
jq -r '"\(.decision): \(.reasoning)"' <<<"$decision"
exit "$code"
