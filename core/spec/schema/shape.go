package schema

import (
	"slices"
	"strings"
	"time"

	"a2adesk/core/base/jsondoc"
)

// Shape is what a schema allows at one position in a value: every subschema that applies there, with
// references and allOf followed. Forms, tables and samples all read schemas through it.
type Shape struct {
	schema *Schema
	// nodes are the subschemas that apply, the outermost first.
	nodes []*Node
	// settled holds the unions (oneOf and anyOf lists) in which no branch is left to choose.
	settled []*jsondoc.Value
	// unionChoices comes from a union that only lists constants.
	unionChoices []Choice
	// unionNull is set by a union that has null as a branch.
	unionNull bool
	// excluded holds the types that are ruled out whatever the nodes say.
	excluded Types
	// alsoRequired holds the names that are required because another property is present.
	alsoRequired []string
	// tags are those of the chosen variants. Each is required, whether or not the schema says so.
	tags []Tag
}

// Annotation returns the outermost value of a keyword such as title or default.
func (s Shape) Annotation(keyword string) *jsondoc.Value {
	for _, n := range s.nodes {
		if value := n.Get(keyword); value != nil {
			return value
		}
	}
	return nil
}

// OwnTitle returns the title of the outermost subschema. It ignores the title of a shared
// definition, which names a type and not a field.
func (s Shape) OwnTitle() string {
	if len(s.nodes) == 0 {
		return ""
	}
	return s.nodes[0].Get("title").Str()
}

// Format returns the format of a string, or "". A pattern alone may imply a time or a date-time.
func (s Shape) Format() string {
	format := s.declaredFormat()
	if pattern := s.Annotation("pattern"); format == "" && pattern != nil {
		return s.schema.meaningOf(pattern.Str(), "").format
	}
	return format
}

func (s Shape) declaredFormat() string {
	format := s.Annotation("format").Str()
	if strings.TrimRight(format, "1234567") == "uuid" { // Pydantic adds the version.
		return "uuid"
	}
	return format
}

// Patterns returns the patterns that a string here must match.
func (s Shape) Patterns() []string {
	var sources []string
	for _, source := range s.Values("pattern") {
		sources = append(sources, source.Str())
	}
	return sources
}

// Secret reports whether values here are to be hidden and never stored.
func (s Shape) Secret() bool {
	return s.Format() == "password" || slices.ContainsFunc(s.nodes, isWriteOnly)
}

var base64Formats = []string{"byte", "base64", "binary"}

// Base64 reports whether a string here holds a file.
func (s Shape) Base64() bool {
	return s.Annotation("contentEncoding").Str() == "base64" || slices.Contains(base64Formats, s.Format())
}

// Types returns the types allowed. If the schema names none, it returns those that keywords such as
// properties imply.
func (s Shape) Types() Types {
	types := s.DeclaredTypes()
	if types == Any {
		types = s.impliedTypes()
	}

	if s.unionNull {
		types |= Null
	}

	return types
}

// impliedTypes returns Any if no keyword implies a type.
func (s Shape) impliedTypes() Types {
	var implied Types
	for _, n := range s.nodes {
		for _, m := range n.Members() {
			implied |= ImpliedType(m.Key)
		}
	}

	if implied == 0 {
		return Any
	}
	return implied
}

// Nullable reports whether the schema explicitly offers null. One that allows anything does not.
func (s Shape) Nullable() bool {
	if s.unionNull {
		return true
	}
	if choices, isEnum := s.Enum(); isEnum {
		return slices.ContainsFunc(choices, Choice.isNull)
	}

	types := s.Types()
	return types&Null != 0 && types != Any
}

// Same reports whether two shapes are made of the same subschemas.
func (s Shape) Same(other Shape) bool {
	return slices.Equal(s.nodes, other.nodes) && s.excluded == other.excluded && slices.Equal(s.tags, other.tags)
}

// Recurs reports whether the shape repeats the structure of a shape that encloses it.
func (s Shape) Recurs(outer Shape) bool {
	for _, n := range s.nodes {
		hasStructure := n.Get("properties") != nil || n.Get("items") != nil
		if hasStructure && slices.Contains(outer.nodes, n) {
			return true
		}
	}
	return false
}

// Matches reports whether a value passes. One that cannot be checked by the deadline does not.
func (s Shape) Matches(value *jsondoc.Value, deadline time.Time) bool {
	return s.schema.quick.Matches(s, value, deadline)
}
