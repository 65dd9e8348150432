package testlog_test

import (
	"testing"

	"github.com/verdict/verdict/core/internal/read/testlog"
)

func TestCleanKeepsWhatARunnerPutsInBrackets(t *testing.T) {
	for name, log := range map[string]string{
		"outcomes":   "[PASS] adds\n[FAIL] rounds\n[SKIP] later\n[PASS] pays\n",
		"lower case": "[ok] adds\n[failed] rounds\n",
		"log levels": "[info] adds\n[error] rounds\n[info] done\n",
		"symbols":    "[+] adds\n[-] rounds\n[✓] pays\n",
		"counts":     "[1/2] adds\n[2/2] rounds\n",
	} {
		t.Run(name, func(t *testing.T) {
			if got, err := testlog.Clean(log); got != log || err != nil {
				t.Errorf("got %q and %v, want the log unchanged", got, err)
			}
		})
	}
}
