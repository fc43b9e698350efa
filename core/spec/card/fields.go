package card

import (
	"strings"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/schema"
)

// Fields locates the fields that Read takes from an object, for code that rewrites a card.
// Each pointer is relative to the object, and is "" for a field that is not there.
type Fields struct {
	Object *jsondoc.Value
	scopes []node
}

// FieldsOf returns the fields of an object within a card, such as a skill.
func FieldsOf(object *jsondoc.Value) Fields {
	return Fields{Object: object, scopes: []node{{Value: object}}}
}

// Fields returns the card's own fields, without any wrapper around them.
func (c *Card) Fields() Fields {
	body := findRoot(c.Doc).Value
	return Fields{Object: body, scopes: scopesOf(node{Value: body})}
}

// FindStandard finds a field under its standard name, in camelCase or snake_case.
func (f Fields) FindStandard(name string) string {
	return pointerIfExists(f.scopes[0].child(name))
}

// Find finds a field of a kind under any of its aliases, or else whatever is under its standard name.
func (f Fields) Find(name string, kind jsondoc.Kind) string {
	return f.findField(name, hasKind(kind))
}

// Skills finds the list of skills.
func (f Fields) Skills() string { return f.findField("skills", isSkillList) }

// IsSkill reports whether an item of the list of skills is read as a skill.
func IsSkill(item *jsondoc.Value) bool {
	return item.Kind() == jsondoc.Object || strings.TrimSpace(item.Str()) != ""
}

// Authentication finds the field in which 0.1 and site agents name their schemes.
func (f Fields) Authentication() string { return f.findField("authentication", acceptAny) }

// InputSchema finds a skill's inline input schema.
func (f Fields) InputSchema() string { return f.findSchema(input) }

// OutputSchema finds a skill's inline output schema.
func (f Fields) OutputSchema() string { return f.findSchema(output) }

func (f Fields) findField(name string, accept func(*jsondoc.Value) bool) string {
	found := newFieldFinder().find(f.scopes, name, accept)
	return pointerIfExists(found)
}

func (f Fields) findSchema(dir *direction) string {
	for candidate, isCertain := range dir.inlineCandidates(f.scopes[0]) {
		if _, notation := schema.Convert(candidate.Value, isCertain); notation != schema.NotASchema {
			return candidate.pointer
		}
	}
	return ""
}

func pointerIfExists(n node) string {
	if !n.exists() {
		return ""
	}
	return n.pointer
}
