package cardedit

import (
	_ "embed"

	"a2adesk/core/base/jsondoc"
)

// Template is a clean 1.0 card to start from. Its addresses are under domains that are reserved for examples.
type Template struct {
	Name    string
	Summary string
	Doc     *jsondoc.Value
}

var (
	//go:embed templates/minimal.json
	minimalTemplate string
	//go:embed templates/schemas.json
	schemasTemplate string
	//go:embed templates/sign-in.json
	signInTemplate string
)

// Templates returns the templates, the simplest first.
func Templates() []Template {
	return []Template{
		{
			Name:    "Minimal",
			Summary: "Only what 1.0 requires: one skill that takes and gives text",
			Doc:     jsondoc.MustParse(minimalTemplate),
		},
		{
			Name:    "With schemas",
			Summary: "A skill with input and output schemas, from which callers get a form",
			Doc:     jsondoc.MustParse(schemasTemplate),
		},
		{
			Name:    "With sign-in",
			Summary: "An API key or OAuth, and a skill that needs a scope of its own",
			Doc:     jsondoc.MustParse(signInTemplate),
		},
	}
}
