package tree

import "testing"

func TestPathsAreRelocatedOnlyAsWords(t *testing.T) {
	m := moves{{"/app", "/copy/app"}, {"/env", "/copy/env"}}
	for name, c := range map[string]struct{ text, want string }{
		"first line of a script": {"#!/app/.venv/bin/python\n", "#!/copy/app/.venv/bin/python\n"},
		"list of folders":        {"PATH=/env/bin:/usr/bin:/app", "PATH=/copy/env/bin:/usr/bin:/copy/app"},
		"file URL":               {`{"url": "file:///app"}`, `{"url": "file:///copy/app"}`},
		"longer name":            {"/application /app.js /app-old", "/application /app.js /app-old"},
		"inside another path":    {"/srv/app ./app", "/srv/app ./app"},
	} {
		if got := m.inText(c.text); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestLinksStayInTheCopy(t *testing.T) {
	m := moves{{"/work/app", "/state/copy/app"}}
	for name, c := range map[string]struct{ target, want string }{
		"relative":               {"../lib", "../lib"},
		"absolute":               {"/work/app/lib", "/state/copy/app/lib"},
		"out and back in":        {"../../../work/app/lib", "/state/copy/app/lib"},
		"relative and outside":   {"../../shared", "/work/shared"},
		"absolute and elsewhere": {"/usr/bin/no-such-python", "/usr/bin/no-such-python"},
	} {
		if got := m.linkTarget("/work/app/modules/link", c.target); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
