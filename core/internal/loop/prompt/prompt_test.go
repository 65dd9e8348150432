package prompt

import (
	"encoding/json"
	"strings"
	"testing"
)

func TestCheck(t *testing.T) {
	for template, want := range map[string]string{
		`{{.Task}} {{join .Changes ", "}} {{quote .Feedback}} {{.Format}}`: "",

		`{{.Task`:                                "unclosed action",
		`{{shout .Task}}`:                        `"shout" not defined`,
		`{{.Tsak}}`:                              "Tsak",
		`{{if .Feedback}}{{.Fedback}}{{end}}`:    "Fedback",
		`{{if not .Feedback}}{{.Taks}}{{end}}`:   "Taks",
		`{{range .Changes}}{{.Filename}}{{end}}`: "Filename",
	} {
		if err := Check(template); (err == nil) != (want == "") || (err != nil && !strings.Contains(err.Error(), want)) {
			t.Errorf("Check(%s) = %v, want %q", template, err, want)
		}
	}
}

func TestAgainQuotesTheAnswer(t *testing.T) {
	got, err := Again("reviewer", "Review it.\n", "Fine.\nReally.", "it states no clear score")
	for _, want := range []string{"Review it.\n", "no clear score", "> Fine.\n> Really.\n", `"confidence"`} {
		if err != nil || !strings.Contains(got, want) {
			t.Errorf("got %q, %v; want %q in it", got, err, want)
		}
	}
}

func TestAnImplementersSchemaHasCriteriaOnlyWhereThereAreSome(t *testing.T) {
	for _, cites := range []bool{false, true} {
		schema, err := Schema("implementer", cites)
		if err != nil || !json.Valid([]byte(schema)) || strings.Contains(schema, `"criteria"`) != cites {
			t.Errorf("with criteria %t: %v\n%s", cites, err, schema)
		}
	}
}
