package main

import "testing"

func TestPageHasTheDiffWithoutSecrets(t *testing.T) {
	const steps = `export SHOP_TOKEN=made-up-0123456789; begin; bulk; check; add $CODE "exports.token = '$SHOP_TOKEN';"
judge --output html=page.html >"$HOME/json"
grep -q 'exports.bulk = (n) =&gt; n - 1;' page.html
grep -q 'exports.token = &#39;.masked SHOP_TOKEN.&#39;;' page.html
test "$(grep -c made-up page.html)" = 0
cat "$HOME/json"`
	scenario{steps: steps, want: "PROCEED", warns: "tests_edited", proof: "proven"}.playGreen(t, "node")
}
