package format

import (
	_ "embed"
	"html/template"
	"strings"

	"github.com/verdict/verdict/cmd/verdict/internal/screen"
)

//go:embed page.html
var sharedSource string

// page fills one of a source's templates. The result is safe to print on a terminal.
func page(source, name string, data any, funcs template.FuncMap) (string, error) {
	shared := template.FuncMap{"place": place, "contradiction": contradiction}
	t, err := template.New("").Funcs(shared).Funcs(funcs).Parse(sharedSource + source)
	if err != nil {
		return "", err
	}
	var text strings.Builder
	err = t.ExecuteTemplate(&text, name, data)
	return screen.Safe(text.String()), err
}
