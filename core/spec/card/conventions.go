package card

import (
	"iter"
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

var supportedExtensions = []string{MediaTypeSchemas, InvocationHints, NamedSchemas, StructuredInput}

// SupportedExtensions lists the card's extensions that A2A Desk supports, and so may ask the agent to use.
func (c *Card) SupportedExtensions() []string {
	var uris []string
	for _, extension := range c.Extensions {
		if slices.Contains(supportedExtensions, extension.URI) {
			uris = append(uris, extension.URI)
		}
	}
	return uris
}

// publishesSchemas reports whether an extension's params may hold schemas or invocation hints.
func (e Extension) publishesSchemas() bool {
	return e.URI == MediaTypeSchemas || e.URI == InvocationHints
}

// direction holds the keys that describe a skill's input, or those that describe its output.
type direction struct {
	// schemaKey always holds a schema.
	schemaKey string
	// looseKeys hold a schema in some cards, and settings in others.
	looseKeys        []string
	canonicalModeKey string
	modesKey         string
	defaultModesKey  string
}

var (
	input = &direction{
		schemaKey:        "inputSchema",
		looseKeys:        []string{"parameters", "schema", "input", "inputs"},
		canonicalModeKey: "canonicalInputMode",
		modesKey:         "inputModes",
		defaultModesKey:  "defaultInputModes",
	}
	output = &direction{
		schemaKey:        "outputSchema",
		looseKeys:        []string{"output", "outputs", "returns"},
		canonicalModeKey: "canonicalOutputMode",
		modesKey:         "outputModes",
		defaultModesKey:  "defaultOutputModes",
	}
)

// inlineCandidates yields the values on a skill that may be its schema, the most likely first.
// With each it yields whether its key always means a schema.
func (d *direction) inlineCandidates(skill node) iter.Seq2[node, bool] {
	return func(yield func(node, bool) bool) {
		parents := []node{skill, skill.child("metadata")}
		keys := append([]string{d.schemaKey}, d.looseKeys...)
		for _, key := range keys {
			for _, parent := range parents {
				if parent.Len() == 0 {
					continue
				}

				found := parent.child(key)
				hasContent := found.Len() > 0 || found.Str() != ""
				if hasContent && !yield(found, key == d.schemaKey) {
					return
				}
			}
		}
	}
}

// ModeKey normalizes a media type, so that equivalent ones compare equal.
func ModeKey(mode string) string {
	name, params, err := mime.ParseMediaType(mode)
	if err != nil {
		return mode
	}

	delete(params, "charset")
	return mime.FormatMediaType(name, params)
}

// SameMode reports whether two media types are equivalent.
func SameMode(a, b string) bool { return ModeKey(a) == ModeKey(b) }

// maxModes bounds the modes that are searched for each skill, since all skills may share one long list.
const maxModes = 32

// schemaReader finds a card's schemas, by any of the conventions for publishing them.
type schemaReader struct {
	*findingSet
	root node
	// fetched holds the remote schemas, by URL.
	fetched map[string][]byte

	// named is the card's "schemas" object.
	named node
	// byMode holds the schemas that skills share, by ModeKey.
	byMode map[string]*Contract
	// hints holds the invocation hints, by skill id.
	hints     map[string]node
	published []publishedSchema
	// copiedValues counts the values that were copied into schemas from elsewhere in the card.
	copiedValues int
}

// publishedSchema is a schema with the node in the card that holds it, or that holds its URL.
type publishedSchema struct {
	node
	contract *Contract
}

func newSchemaReader(findings *findingSet, root node, fetched map[string][]byte) *schemaReader {
	return &schemaReader{
		findingSet: findings,
		root:       root,
		fetched:    fetched,
		named:      root.child("schemas"),
		byMode:     map[string]*Contract{},
		hints:      map[string]node{},
	}
}

// readShared reads the schemas that skills refer to by media type, and the invocation hints.
func (r *schemaReader) readShared(extensions []Extension) {
	for name, found := range r.named.members {
		if contract := r.convert(found, true, Named); contract != nil {
			contract.MediaType = "application/json;schema=" + name
			r.byMode[ModeKey(contract.MediaType)] = contract
		}
	}

	for _, extension := range extensions {
		if !extension.publishesSchemas() {
			continue
		}

		for entry := range extension.entry.path("params/schemas").items {
			r.readMediaTypeSchema(entry)
		}
		for hint := range extension.entry.path("params/skills").items {
			r.hints[hint.child("skillId").Str()] = hint
		}
	}
}

func (r *schemaReader) readMediaTypeSchema(entry node) {
	inline := entry.child("schema")

	var contract *Contract
	switch {
	case inline.Kind() == jsondoc.Object || inline.Kind() == jsondoc.Bool:
		contract = r.publish(inline, withDialect(inline.Value, entry), MediaType)
	case entry.child("url").Str() != "":
		contract = r.readRemote(entry)
	default:
		return
	}

	contract.MediaType = entry.child("mediaType").Str()
	r.byMode[ModeKey(contract.MediaType)] = contract
}

// withDialect gives a schema that names no dialect the one that its entry names.
func withDialect(doc *jsondoc.Value, entry node) *jsondoc.Value {
	dialect := entry.child("dialect")
	if !dialect.exists() || doc.Kind() != jsondoc.Object || doc.Get("$schema") != nil {
		return doc
	}
	return doc.With("$schema", dialect.Value)
}

// skillContracts finds a skill's input or output schemas. The main one is that of its canonical mode, or else
// the one on the skill, or else that of its first mode with a schema.
func (r *schemaReader) skillContracts(
	skill node, id string, dir *direction, modes []string,
) (main *Contract, others []*Contract) {
	if canonical := r.hints[id].child(dir.canonicalModeKey); canonical.exists() {
		main = r.byMode[ModeKey(canonical.Str())]
	}
	if main == nil {
		main = r.readInline(skill, dir)
	}

	for _, mode := range modes[:min(len(modes), maxModes)] {
		contract := r.byMode[ModeKey(mode)]
		switch {
		case main == nil:
			main = contract
		case contract != nil && contract != main && !slices.Contains(others, contract):
			others = append(others, contract)
		}
	}

	return main, others
}

func (r *schemaReader) readInline(skill node, dir *direction) *Contract {
	for candidate, isCertain := range dir.inlineCandidates(skill) {
		if contract := r.convert(candidate, isCertain, Inline); contract != nil {
			return contract
		}
	}
	return nil
}

// convert reads a schema in any notation. It returns nil if the value is not a schema.
func (r *schemaReader) convert(found node, isCertain bool, origin SchemaOrigin) *Contract {
	r.markChecked(ruleNotSchema, ruleNotation)

	doc, notation := schema.Convert(found.Value, isCertain)
	if notation == schema.NotASchema {
		r.report(ruleNotSchema, found.pointer, "This does not describe fields, so it is not taken as a schema")
		return nil
	}
	if notation != schema.JSONSchema {
		r.report(ruleNotation, found.pointer, "This is %s, not JSON Schema", notation)
	}

	return r.publish(found, doc, origin)
}

// publish makes a contract of a schema in the card, and records it for checking.
func (r *schemaReader) publish(found node, doc *jsondoc.Value, origin SchemaOrigin) *Contract {
	r.markChecked(ruleOutsideRefs)

	complete := r.withExternalRefs(doc)
	if complete != doc {
		r.report(ruleOutsideRefs, found.pointer, "The schema refers to parts of the card that are outside it")
	}

	contract := NewContract(complete, origin)
	r.published = append(r.published, publishedSchema{node: found, contract: contract})
	return contract
}
