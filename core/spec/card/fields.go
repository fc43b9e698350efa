package card

import (
	"slices"
	"strings"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/schema"
)

// Fields tells where an object keeps the fields that Read takes from it, for those who rewrite a card.
// Each pointer is from the object, and is "" for a field that is not there.
type Fields struct {
	Object *jsondoc.Value
	scopes []place
}

// FieldsOf returns the fields of an object within a card, such as a skill.
func FieldsOf(object *jsondoc.Value) Fields { return Fields{object, []place{{Value: object}}} }

// Fields returns the card's own, without any wrapper around them.
func (c *Card) Fields() Fields {
	body := unwrap(c.Doc).Value
	return Fields{body, scopesOf(place{Value: body})}
}

// Own finds a field under its own name, in either spelling.
func (f Fields) Own(name string) string { return pointerOf(f.scopes[0].child(name)) }

// Find finds a field of a kind under any of its names, or else whatever is under its own.
func (f Fields) Find(name string, kind jsondoc.Kind) string { return f.search(name, ofKind(kind)) }

// Skills finds the list of skills.
func (f Fields) Skills() string { return f.search("skills", isSkillList) }

// IsSkill reports whether an item of that list is read as a skill.
func IsSkill(item *jsondoc.Value) bool {
	return item.Kind() == jsondoc.Object || strings.TrimSpace(item.Str()) != ""
}

// Authentication finds where 0.1 and site agents name their schemes.
func (f Fields) Authentication() string { return f.search("authentication", isAnything) }

// InputSchema finds the input schema that is on a skill.
func (f Fields) InputSchema() string { return f.schema(input) }

// OutputSchema finds the output schema that is on a skill.
func (f Fields) OutputSchema() string { return f.schema(output) }

func (f Fields) search(name string, wanted func(*jsondoc.Value) bool) string {
	r := new(reader)
	r.moved = map[string]place{}
	return pointerOf(r.find(f.scopes, name, wanted))
}

func (f Fields) schema(way direction) string {
	for _, key := range slices.Concat(way.keys, way.looseKeys) {
		for _, holder := range []place{f.scopes[0], f.scopes[0].child("metadata")} {
			found := holder.child(key)
			if _, notation := schema.Convert(found.Value, slices.Contains(way.keys, key)); (found.Len() > 0 || found.Str() != "") && notation != schema.NotASchema {
				return found.at
			}
		}
	}
	return ""
}

func pointerOf(found place) string {
	if found.Value == nil {
		return ""
	}
	return found.at
}
