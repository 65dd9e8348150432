package change

import (
	"slices"
	"strings"

	"github.com/verdict/verdict/internal/scan"
	"github.com/verdict/verdict/sdk"
)

// Placeholder is a function that stands in for one that is still to be written.
type Placeholder struct {
	sdk.Function
	Admitted bool // it says so, rather than only doing nothing
}

// These match a body's tokens, joined by spaces.
var (
	admission = scan.Regexp(`(?i)\b(?:todo|fixme|stub|placeholder|unimplemented|not ?(?:yet )?implemented(?:error|exception)?|implement me)\b`)
	failure   = scan.Regexp(`^(?:raise|throw|panic|todo !|unimplemented !|return (?:\S+ , )*(?:errors \. New|fmt \. Errorf))(?: |$)`)
	nothing   = scan.Regexp(`^(?:pass|\. \. \.|(?:return ?)?(?:(?:None|nil|null|undefined|0|0\.0|""|''|[fF]alse|\[ \]|\{ \}|Ok \( \( \) \))(?: , )?)*)$`)
)

// Placeholders returns those that a change to source has added or edited.
func Placeholders(f sdk.ChangedFile) []Placeholder {
	if f.Role != sdk.SourceRole {
		return nil
	}
	added := Added(f)
	return slices.DeleteFunc(placeholdersIn(f.New), func(p Placeholder) bool { return !Touches(added, p.Span) })
}

func placeholdersIn(v *sdk.Version) []Placeholder {
	var found []Placeholder
	tokens := Tokens(v)
	for _, function := range OutlineOf(v).Functions {
		body := Within(tokens, function.Body)
		if len(body) > 1 && body[0].Is("{") && body[len(body)-1].Is("}") {
			body = body[1 : len(body)-1]
		}
		signature := v.Text[function.Span.Start:function.Body.Start]
		if len(ByLine(body)) > 1 || strings.Contains(signature, "abstract") {
			continue
		}
		statement := strings.TrimSuffix(Join(body), " ;")
		// A comment after the body's last token belongs to it too.
		rest, _, _ := strings.Cut(v.Text[function.Body.End:], "\n")
		admitted := admission().MatchString(v.Text[function.Body.Start:function.Body.End] + rest)
		// A method may do nothing to fit an interface, and a function without parameters may give a constant.
		needless := !strings.Contains(function.Name, ".") && (!strings.Contains(signature, "()") || statement == "" || statement == "pass")
		isIdle := nothing().MatchString(statement) && (admitted || needless)
		if isIdle || admitted && failure().MatchString(statement) {
			found = append(found, Placeholder{function, admitted})
		}
	}
	return found
}
