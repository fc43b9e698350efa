package cardedit

import (
	"sync"

	"a2adesk/core/base/finding"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/check/static"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/schema"
)

// Review is the result of checking a card that is being written.
type Review struct {
	// Doc is nil if the text is not JSON.
	Doc *jsondoc.Value
	// Card is nil if the text cannot be read as a card. Err then says why.
	Card *card.Card
	Err  error
	// Findings have lines and columns, and are sorted with the most severe first.
	Findings []finding.Finding
	// Form is the schema of the version that the card claims. It is the same pointer for the same version.
	Form *schema.Schema
	// Outdated is set if that version is not 1.0.
	Outdated bool
}

// The form's fields for a skill's schemas.
const (
	inputSchemaField = `{
  "title": "Input schema",
  "description": "The JSON Schema of the data that it takes, from which callers get a form."
}`
	outputSchemaField = `{
  "title": "Output schema",
  "description": "The JSON Schema of the data that it gives, of which a mock sends a sample."
}`
)

// formLoaders maps the schema document of each version to a func() *schema.Schema, which compiles its form once.
var formLoaders sync.Map

// Check reviews a card's text.
func Check(text string) Review {
	var r Review
	r.Doc, _ = jsondoc.ParseFile([]byte(text)) // card.Read reports the same error.

	r.Card, r.Err = card.Read(card.Source{Data: []byte(text)})
	if r.Err == nil {
		for _, trial := range static.Check(r.Card) {
			r.Findings = append(r.Findings, trial.Findings...)
		}
		finding.Sort(r.Findings)
	}

	var noCard *card.Card // A nil card has the schema of 1.0.
	versionSchema := r.Card.SpecSchema()
	r.Form = formFor(versionSchema)
	r.Outdated = versionSchema != noCard.SpecSchema()
	return r
}

func formFor(versionSchema *jsondoc.Value) *schema.Schema {
	loader, _ := formLoaders.LoadOrStore(versionSchema, sync.OnceValue(func() *schema.Schema {
		form, _ := schema.Load(withSkillSchemaFields(versionSchema)) // The built-in schemas always load.
		return form
	}))

	load := loader.(func() *schema.Schema)
	return load()
}

// withSkillSchemaFields adds fields for a skill's input and output schemas. Those are a convention, so no version's
// schema has them.
func withSkillSchemaFields(versionSchema *jsondoc.Value) *jsondoc.Value {
	const pointer = "/definitions/skill/properties"

	fields := versionSchema.At(pointer).
		With("inputSchema", jsondoc.MustParse(inputSchemaField)).
		With("outputSchema", jsondoc.MustParse(outputSchemaField))
	return versionSchema.Edit(map[string]*jsondoc.Value{pointer: fields})
}

// EditableText returns a card's text for editing. It leaves out the signatures, which any edit would break.
func EditableText(c *card.Card) string {
	return c.Doc.With("signatures", nil).Indented()
}
