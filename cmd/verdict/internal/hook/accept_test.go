package hook

import "testing"

func TestCutAccept(t *testing.T) {
	for prompt, want := range map[string]string{
		"verdict accept": "", " `Verdict accept`\r\n": "", "yes, verdict accept": "", "verdict accept and commit": "commit", "verdict accept\nNow add a flag": "Now add a flag",
	} {
		if rest, found := cutAccept(prompt); !found || rest != want {
			t.Errorf("%q: got %q, %v", prompt, rest, found)
		}
	}
	for _, prompt := range []string{"what does verdict accept do?", "verdict accept doesn't work", "verdict accept?", "don't run verdict accept", "verdict accepts this"} {
		if _, found := cutAccept(prompt); found {
			t.Errorf("%q accepts nothing", prompt)
		}
	}
}
