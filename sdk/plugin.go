// Package sdk is what a verdict plugin imports.
//
// Plugins recognise; the host judges. A plugin is a pure function from text to
// what it spotted there. Decoding, markdown, number scales, screening, ranking
// and running commands are the host's work.
//
// Declare a [Pattern], an [Adapter], a [Linter], an [Envelope], an [Ecosystem] or a
// [Check], and pass it to Serve in main.
// Write these structs with field names: they gain fields over time.
// A plugin's function may be called from several goroutines at once, and must
// not change its argument, which other plugins share.
package sdk

// Kind says what a plugin reads.
type Kind string

// The first five are kinds of [Pattern].
const (
	Confidence    Kind = "confidence" // a stated confidence or score
	Decision      Kind = "decision"   // PROCEED, ITERATE, ABORT or an objection
	Feedback      Kind = "feedback"   // a review's findings and recommendations
	Stance        Kind = "stance"     // whether a review approves, or asks for changes
	Citation      Kind = "citation"   // the evidence that an implementer gives for a criterion
	Tests         Kind = "tests"      // the kind of every [Adapter]
	LintKind      Kind = "lint"       // the kind of every [Linter]
	EnvelopeKind  Kind = "envelope"   // the kind of every [Envelope]
	EcosystemKind Kind = "ecosystem"  // the kind of every [Ecosystem]
	CheckKind     Kind = "check"      // the kind of every [Check]
)

// Kinds returns every kind. Later versions may have more.
func Kinds() []Kind {
	return []Kind{Confidence, Decision, Feedback, Stance, Citation, Tests, LintKind, EnvelopeKind, EcosystemKind, CheckKind}
}

// Plugin is a *[Pattern], an *[Adapter], a *[Linter], an *[Envelope], an *[Ecosystem] or a *[Check].
type Plugin interface {
	Info() Info
	plugin()
}

// Info describes a plugin. A name is unique within its kind.
type Info struct {
	Kind Kind
	Name string
	Doc  string
}
