package cardedit

import (
	"sync"

	"a2adesk/core/base/finding"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/check/static"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/schema"
)

// Review is what is known of a card that is being written.
type Review struct {
	// Doc is nil unless the text is JSON, and Card unless that has anything of a card. Err then says why.
	Doc  *jsondoc.Value
	Card *card.Card
	Err  error
	// Findings have their lines and columns, and the worst come first.
	Findings []finding.Finding
	// Form is the schema of the version that it claims. It is the same pointer for the same version.
	Form *schema.Schema
	// Outdated is set unless that version is 1.0.
	Outdated bool
}

// forms holds the compiled schemas by their documents.
var forms sync.Map

// Check reviews a card's text.
func Check(text string) (r Review) {
	r.Doc, _ = jsondoc.ParseFile([]byte(text)) // Reading it as a card says why not.
	r.Card, r.Err = card.Read(card.Source{Data: []byte(text)})
	if r.Err == nil {
		for _, trial := range static.Check(r.Card) {
			r.Findings = append(r.Findings, trial.Findings...)
		}
		finding.Sort(r.Findings)
	}

	own := r.Card.OwnSchema()
	load, _ := forms.LoadOrStore(own, sync.OnceValues(func() (*schema.Schema, error) { return schema.Load(withSkillSchemas(own)) }))
	r.Form, _ = load.(func() (*schema.Schema, error))() // Our own schemas load.
	r.Outdated = own != (*card.Card)(nil).OwnSchema()
	return r
}

// withSkillSchemas gives each skill a box for its schemas, which are a convention and so in no version's schema.
func withSkillSchemas(own *jsondoc.Value) *jsondoc.Value {
	const at = "/definitions/skill/properties"
	fields := own.At(at).
		With("inputSchema", jsondoc.MustParse(`{"title":"Input schema","description":"The JSON Schema of the data that it takes, from which callers get a form."}`)).
		With("outputSchema", jsondoc.MustParse(`{"title":"Output schema","description":"The JSON Schema of the data that it gives, of which a mock sends a sample."}`))
	return own.Edit(map[string]*jsondoc.Value{at: fields})
}

// Copy returns a card to edit. A signature would not survive that.
func Copy(c *card.Card) string { return c.Doc.With("signatures", nil).Indented() }
