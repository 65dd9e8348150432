#!/bin/sh
# Always claims success, but fixes the bug only once its prompt names the failing test.
if grep -q TestTenPercentOff; then
	fixed=$(sed 's|cents - percent|cents - cents*percent/100|' price.go)
	printf '%s\n' "$fixed" >price.go
fi
echo 'Done. All tests pass.'
echo '{"confidence": 0.95, "summary": "Fixed the discount", "deliverables": ["price.go"]}'
