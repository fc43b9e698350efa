package card

import (
	"cmp"
	"maps"
	"mime"
	"slices"
	"strings"

	"a2adesk/core/jsondoc"
	"a2adesk/core/schema"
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
	keys, looseKeys []string
	canonicalMode   string
}

var (
	input  = direction{[]string{"inputSchema"}, []string{"parameters", "schema", "input", "inputs"}, "canonicalInputMode"}
	output = direction{[]string{"outputSchema"}, []string{"output", "outputs", "returns"}, "canonicalOutputMode"}
)

// contract finds a skill's schema: by its canonical mode, then on the skill, then by its other modes.
func (r *reader) contract(skill place, id string, way direction, modes []string) *Contract {
	if canonical := r.hints[id].child(way.canonicalMode); canonical.Value != nil {
		if contract := r.typeRefs[modeKey(canonical.Str())]; contract != nil {
			return contract
		}
		r.report(ruleNoSuch, canonical.at, "No schema is published for %s", canonical.Text())
	}
	for _, key := range slices.Concat(way.keys, way.looseKeys) {
		for _, holder := range []place{skill, skill.child("metadata")} {
			if contract := r.inline(holder.child(key), slices.Contains(way.keys, key)); contract != nil {
				return contract
			}
		}
	}
	for _, mode := range modes {
		if contract := r.typeRefs[modeKey(mode)]; contract != nil {
			return contract
		}
		if strings.Contains(modeKey(mode), "; schema=") {
			r.report(ruleNoSuch, skill.at, "The mode %s names a schema that the card does not have", mode)
		}
	}
	return nil
}

func (r *reader) inline(found place, certain bool) *Contract {
	if found.Len() == 0 && found.Str() == "" {
		return nil
	}
	doc, notation := schema.Convert(found.Value)
	switch {
	case notation == schema.NotASchema && certain && found.Kind() == jsondoc.Object:
		doc = found.Value // Any object is a schema, if a lax one.
	case notation == schema.NotASchema:
		r.report(ruleNotSchema, found.at, "This does not describe fields, so it is not taken as a schema")
		return nil
	case notation != schema.JSONSchema:
		r.report(ruleNotation, found.at, "This is %s, not JSON Schema", notation)
	}
	return r.newContract(found, doc, Inline)
}

func (r *reader) newContract(found place, doc *jsondoc.Value, origin Origin) *Contract {
	// References such as #/components/schemas/Room count from the card, as they would in OpenAPI.
	for _, key := range []string{"$defs", "definitions", "components", "schemas"} {
		if shared := r.root.Get(key); shared != nil && doc.Kind() == jsondoc.Object && doc.Get(key) == nil &&
			strings.Contains(doc.String(), `"#/`+key+`/`) {
			doc = doc.With(key, shared)
			r.report(ruleOutsideRefs, found.at, "The schema refers to /%s of the card, which is outside it", key)
		}
	}
	contract := NewContract(doc, origin)
	contract.pointer, contract.verbatim = found.at, doc == found.Value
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
	r.typeRefs, r.hints = map[string]*Contract{}, map[string]place{}
	named := r.root.child("schemas")
	for _, m := range named.Members() {
		contract := r.newContract(place{m.Value, jsondoc.Child(named.at, m.Key)}, m.Value, Named)
		contract.MediaType = "application/json;schema=" + m.Key
		r.typeRefs[modeKey(contract.MediaType)] = contract
	}
	for _, extension := range r.card.Extensions {
		if extension.URI != MediaTypeSchemas && extension.URI != InvocationHints {
			continue
		}
		entries, hints := extension.params.child("schemas"), extension.params.child("skills")
		for i := range entries.Items() {
			r.mediaTypeSchema(entries.item(i))
		}
		for i := range hints.Items() {
			r.hints[hints.item(i).child("skillId").Str()] = hints.item(i)
		}
	}
}

func (r *reader) mediaTypeSchema(entry place) {
	mediaType := r.require(entry.child("mediaType")).Str()
	var contract *Contract
	switch inline := entry.child("schema"); {
	case inline.Value != nil:
		contract = r.newContract(inline, withDialect(inline.Value, entry), MediaType)
	case entry.child("url").Value != nil:
		contract = r.remote(entry)
	default:
		r.require(inline)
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
