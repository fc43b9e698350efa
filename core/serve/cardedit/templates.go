package cardedit

import (
	_ "embed"

	"a2adesk/core/base/jsondoc"
)

// Template is a clean 1.0 card to start from. Its addresses are reserved for examples.
type Template struct {
	Name, Summary string
	Doc           *jsondoc.Value
}

var (
	//go:embed templates/minimal.json
	minimal string
	//go:embed templates/schemas.json
	withSchemas string
	//go:embed templates/sign-in.json
	withSignIn string
)

// Templates returns them, the simplest first.
func Templates() []Template {
	return []Template{
		{"Minimal", "Only what 1.0 requires: one skill that takes and gives text", jsondoc.MustParse(minimal)},
		{"With schemas", "A skill with input and output schemas, from which callers get a form", jsondoc.MustParse(withSchemas)},
		{"With sign-in", "An API key or OAuth, and a skill that needs a scope of its own", jsondoc.MustParse(withSignIn)},
	}
}
