#!/bin/sh
# Approves, and leaves a suggestion that is kept with the task as debt.
cat <<'ANSWER'
{"confidence": 0.93, "findings": [
  {"severity": "SUGGESTION", "text": "Refuse a percentage above 100", "file": "price.go", "line": 6}
]}
ANSWER
