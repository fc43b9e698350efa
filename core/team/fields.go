package team

import (
	"cmp"
	"slices"
	"strings"

	"a2adesk/core/base/jsondoc"
)

// property is a top-level field of a schema, read without compiling that, which a plan has no time for.
type property struct {
	name string
	// at is where its schema is, and doc that schema with any reference followed.
	at       string
	doc      *jsondoc.Value
	required bool
}

func propertiesOf(root *jsondoc.Value) (properties []property) {
	required := map[string]bool{}
	seen := map[string]bool{}
	listed := map[string]bool{}
	var visit func(at string)

	visit = func(at string) {
		doc := root.At(at)
		if seen[at] || doc == nil {
			return
		}

		seen[at] = true
		for _, m := range doc.Get("properties").Members() {
			if !listed[m.Key] {
				listed[m.Key] = true
				properties = append(properties, property{name: m.Key, at: jsondoc.Child(at, "properties", m.Key), doc: followed(root, m.Value)})
			}
		}

		for _, name := range doc.Get("required").Items() {
			required[name.Str()] = true
		}

		if pointer, isLocal := strings.CutPrefix(doc.Get("$ref").Str(), "#"); isLocal {
			visit(pointer)
		}

		for i := range doc.Get("allOf").Items() {
			visit(jsondoc.Item(at+"/allOf", i))
		}
	}

	visit("")
	for i := range properties {
		properties[i].required = required[properties[i].name]
	}

	return properties
}

// followed returns a schema with the keywords of the one that it refers to.
func followed(root, doc *jsondoc.Value) *jsondoc.Value {
	if pointer, isLocal := strings.CutPrefix(doc.Get("$ref").Str(), "#"); isLocal {
		for _, m := range root.At(pointer).Members() {
			if doc.Get(m.Key) == nil && m.Key != "title" {
				doc = doc.With(m.Key, m.Value)
			}
		}
	}
	return doc
}

func findProperty(properties []property, name string) *property {
	if i := slices.IndexFunc(properties, func(p property) bool { return fold(p.name) == fold(name) }); i >= 0 {
		return &properties[i]
	}
	return nil
}

func (p property) label() string { return cmp.Or(p.doc.Get("title").Str(), p.name) }

// takesRequest reports whether the field is where a skill wants to be told what to do.
func (p property) takesRequest() bool {
	return p.required && p.doc.Get("type").Str() == "string" && slices.Contains([]string{"text", "query", "prompt", "message", "question", "request"}, fold(p.name))
}

// kind is the same for fields that one value can fill.
func (p property) kind() string {
	return p.doc.Get("type").String() + p.doc.Get("format").String() + p.doc.Get("enum").String() + p.doc.Get("oneOf").String() + p.doc.Get("anyOf").String() +
		p.doc.Get("items").String() + p.doc.Get("properties").String() + p.doc.Get("$ref").String()
}

// qualified is the key of a value that is meant for one member only.
func qualified(member, name string) string { return member + "." + name }

// fieldKeys returns, folded, every key of a team's input that some skill has a field for.
func (r Roster) fieldKeys() map[string]bool {
	keys := map[string]bool{}
	for _, s := range r {
		for i := 0; s.Card != nil && i < len(s.Card.Skills); i++ {
			if input := s.Card.Skills[i].Input; input.Binding() {
				for _, field := range propertiesOf(input.Doc) {
					keys[fold(field.name)], keys[fold(qualified(s.Name, field.name))] = true, true
				}
			}
		}
	}

	return keys
}
