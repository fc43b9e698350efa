package card

import (
	"cmp"
	"maps"
	"mime"
	"slices"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/schema"
)

// The extensions that tie schemas to skills or to questions.
const (
	MediaTypeSchemas = "https://a2a-protocol.org/extensions/media-type-schemas/v1"
	InvocationHints  = "https://a2a-protocol.org/extensions/skill-invocation-hints/v1"
	NamedSchemas     = "https://raw.githubusercontent.com/facultyai/a2a-extension-object-schemas/refs/heads/main/v1"
	StructuredInput  = "https://github.com/a2aproject/experimental-ext-structured-input/tree/main/v1"
)

// Understood lists the card's extensions that A2A Desk follows, and so may ask the agent to use.
func (c *Card) Understood() []string {
	var uris []string
	for _, extension := range c.Extensions {
		if slices.Contains([]string{MediaTypeSchemas, InvocationHints, NamedSchemas, StructuredInput}, extension.URI) {
			uris = append(uris, extension.URI)
		}
	}
	return uris
}

// direction says under which names a skill keeps its input schema, or its output schema.
type direction struct {
	// keys always mean a schema. Under looseKeys some cards keep settings instead.
	keys, looseKeys      []string
	canonicalMode, modes string
}

var (
	input  = direction{[]string{"inputSchema"}, []string{"parameters", "schema", "input", "inputs"}, "canonicalInputMode", "inputModes"}
	output = direction{[]string{"outputSchema"}, []string{"output", "outputs", "returns"}, "canonicalOutputMode", "outputModes"}
)

// maxModes bounds the modes that are looked through for each skill, since all skills may share one long list.
const maxModes = 32

// contracts finds a skill's schemas. The main one is that of its canonical mode, or else the one on
// the skill, or else that of its first mode with a schema.
func (r *reader) contracts(skill place, id string, way direction, modes []string) (main *Contract, others []*Contract) {
	if canonical := r.hints[id].child(way.canonicalMode); canonical.Value != nil {
		main = r.typeRefs[modeKey(canonical.Str())]
	}

	holders := []place{skill, skill.child("metadata")}
	for _, key := range slices.Concat(way.keys, way.looseKeys) {
		for _, holder := range holders {
			if main != nil || holder.Len() == 0 {
				continue
			}
			if found := holder.child(key); found.Len() > 0 || found.Str() != "" {
				main = r.converted(found, slices.Contains(way.keys, key), Inline)
			}
		}
	}

	for _, mode := range modes[:min(len(modes), maxModes)] {
		switch contract := r.typeRefs[modeKey(mode)]; {
		case main == nil:
			main = contract
		case contract != nil && contract != main && !slices.Contains(others, contract):
			others = append(others, contract)
		}
	}

	return main, others
}

// converted reads a schema in any notation. It is nil for something else.
func (r *reader) converted(found place, certain bool, origin Origin) *Contract {
	doc, notation := schema.Convert(found.Value, certain)
	r.try(ruleNotSchema, ruleNotation)
	if notation == schema.NotASchema {
		r.report(ruleNotSchema, found.at, "This does not describe fields, so it is not taken as a schema")
		return nil
	}

	if notation != schema.JSONSchema {
		r.report(ruleNotation, found.at, "This is %s, not JSON Schema", notation)
	}

	return r.newContract(found, doc, origin)
}

func (r *reader) newContract(found place, doc *jsondoc.Value, origin Origin) *Contract {
	r.try(ruleOutsideRefs)
	if whole := r.withBorrowed(doc); whole != doc {
		doc = whole
		r.report(ruleOutsideRefs, found.at, "The schema refers to parts of the card that are outside it")
	}

	contract := NewContract(doc, origin)
	r.published = append(r.published, publishedSchema{found, contract})
	return contract
}

// modeKey spells a media type so that equal ones compare equal.
func modeKey(mode string) string {
	name, params, err := mime.ParseMediaType(mode)
	if err != nil {
		return mode
	}
	maps.DeleteFunc(params, func(key, _ string) bool { return key == "charset" })
	return mime.FormatMediaType(name, params)
}

// SameMode reports whether two media types name the same thing.
func SameMode(a, b string) bool { return modeKey(a) == modeKey(b) }

// sharedSchemas reads the schemas that skills name by media type.
func (r *reader) sharedSchemas() {
	r.typeRefs = map[string]*Contract{}
	r.hints = map[string]place{}
	r.named = r.root.child("schemas")

	for name, found := range r.named.members {
		if contract := r.converted(found, true, Named); contract != nil {
			contract.MediaType = "application/json;schema=" + name
			r.typeRefs[modeKey(contract.MediaType)] = contract
		}
	}

	for _, extension := range r.card.Extensions {
		if extension.URI != MediaTypeSchemas && extension.URI != InvocationHints {
			continue
		}

		entries := extension.entry.path("params/schemas")
		hints := extension.entry.path("params/skills")
		for i := range entries.Items() {
			r.mediaTypeSchema(entries.item(i))
		}

		for i := range hints.Items() {
			r.hints[hints.item(i).child("skillId").Str()] = hints.item(i)
		}
	}
}

func (r *reader) mediaTypeSchema(entry place) {
	mediaType := entry.child("mediaType").Str()
	var contract *Contract
	switch inline := entry.child("schema"); {
	case inline.Kind() == jsondoc.Object || inline.Kind() == jsondoc.Bool:
		contract = r.newContract(inline, withDialect(inline.Value, entry), MediaType)
	case entry.child("url").Str() != "":
		contract = r.remote(entry)
	default:
		return
	}

	contract.MediaType = mediaType
	r.typeRefs[modeKey(mediaType)] = contract
}

func withDialect(doc *jsondoc.Value, entry place) *jsondoc.Value {
	if dialect := entry.child("dialect"); dialect.Value != nil && doc.Kind() == jsondoc.Object {
		return doc.With("$schema", cmp.Or(doc.Get("$schema"), dialect.Value))
	}
	return doc
}
