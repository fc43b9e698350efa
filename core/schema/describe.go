package schema

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"a2adesk/core/human"
	"a2adesk/core/jsondoc"
)

// TypeName says in a few words what kind of value goes here, such as "list of Room" or "date or null".
func (s Shape) TypeName() string {
	name := s.plainTypeName()
	switch {
	case name == "list" && s.TupleLen() > 0:
		name = fmt.Sprintf("tuple of %d", s.TupleLen())
	case name == "list":
		item := s.Item(0)
		if itemName := item.plainTypeName(); itemName == "object" {
			name += " of " + cmp.Or(item.refName(), item.Annotation("title").Str(), "objects")
		} else if itemName != "any" {
			name += " of " + strings.Replace(itemName, "one of", "any of", 1)
		}
		name = strings.Replace(name, "list of any of", "any of", 1)
	case name == "object":
		if extra, invited := s.Extra(); invited && len(s.Names()) == 0 && extra.Types() != Any {
			name = "map of " + extra.plainTypeName()
		} else {
			name = cmp.Or(s.refName(), name)
		}
	}
	if s.Nullable() && name != "null" {
		name += " or null"
	}
	return name
}

func (s Shape) plainTypeName() string {
	types := s.Types()
	switch choices := s.Choices(); {
	case len(choices) == 1:
		return "constant"
	case len(choices) > 1:
		return fmt.Sprintf("one of %d", len(choices))
	case len(s.unions()) > 0 && s.Annotation("properties") == nil && types == Any:
		return "alternatives"
	case types == Any:
		return "any"
	case types == Null || types == 0:
		return types.String()
	}
	var names []string
	for _, single := range (types &^ Null).Each() {
		switch {
		case single == String && s.Base64():
			names = append(names, "file")
		case single == String:
			names = append(names, cmp.Or(s.Format(), "string"))
		case single == Array:
			names = append(names, "list")
		default:
			names = append(names, single.String())
		}
	}
	return human.Or(names)
}

// Rules words the limits on a value, such as "1–4, default 2".
func (s Shape) Rules() string {
	var rules []string
	choices := s.Choices()
	if s.Types()&^Null == Array {
		choices = s.Item(0).Choices()
	}
	for _, choice := range choices[:min(len(choices), 50)] {
		rules = append(rules, choice.Value.Text())
	}
	rules = append(rules, numberRange(s.lower(), s.upper()), s.Length().words("character"), s.span("minItems", "maxItems").words("item"))
	for _, step := range s.values("multipleOf") {
		rules = append(rules, "steps of "+step.Text())
	}
	for _, source := range s.values("pattern") {
		rules = append(rules, "matches "+source.Str())
	}
	if s.Unique() && len(choices) == 0 {
		rules = append(rules, "no repeats")
	}
	if fallback := s.Annotation("default"); fallback != nil {
		rules = append(rules, "default "+cmp.Or(fallback.Text(), `""`))
	}
	for _, flag := range [][2]string{{"readOnly", "read-only"}, {"deprecated", "deprecated"}} {
		if s.Annotation(flag[0]).IsTrue() {
			rules = append(rules, flag[1])
		}
	}
	return strings.Join(slices.DeleteFunc(rules, func(rule string) bool { return rule == "" }), ", ")
}

func numberRange(lower, upper bound) string {
	if lower.value != nil && upper.value != nil && !lower.exclusive && !upper.exclusive {
		if lower.value.Sign() < 0 {
			return decimal(lower.value) + " to " + decimal(upper.value)
		}
		return decimal(lower.value) + "–" + decimal(upper.value)
	}
	var ends []string
	if lower.value != nil {
		ends = append(ends, map[bool]string{false: "≥ ", true: "> "}[lower.exclusive]+decimal(lower.value))
	}
	if upper.value != nil {
		ends = append(ends, map[bool]string{false: "≤ ", true: "< "}[upper.exclusive]+decimal(upper.value))
	}
	return strings.Join(ends, ", ")
}

func (s Span) words(noun string) string {
	switch {
	case s.Min == s.Max:
		return human.Count(s.Min, noun)
	case s.Max == Unbounded && s.Min == 0:
		return ""
	case s.Max == Unbounded:
		return "at least " + human.Count(s.Min, noun)
	case s.Min == 0:
		return "up to " + human.Count(s.Max, noun)
	}
	return fmt.Sprintf("%d–%s", s.Min, human.Count(s.Max, noun))
}

// Row is one line of a schema's table of fields.
type Row struct {
	Depth                          int
	Name, Type, Rules, Description string
	Required                       bool
}

// maxRows ends the table of a schema whose references multiply.
const maxRows = 5000

// Rows lists the schema's fields, each followed by those inside it.
func (s *Schema) Rows() []Row {
	var t table
	root := s.Shape()
	if root.Types()&^Null == Object || root.Variants() != nil {
		t.children(root, nil)
	}
	if len(t.rows) == 0 {
		t.add("(value)", root, false, nil)
	}
	if len(t.rows) >= maxRows {
		t.rows = append(t.rows, Row{Name: "…", Description: "The rest is in the JSON Schema"})
	}
	return t.rows
}

type table struct{ rows []Row }

func (t *table) add(name string, shape Shape, required bool, outer []Shape) {
	if len(t.rows) >= maxRows {
		return
	}
	row := Row{
		Depth: len(outer), Name: name, Type: shape.TypeName(), Rules: shape.Rules(), Required: required,
		Description: shape.Annotation("description").Str(),
	}
	if title := shape.OwnTitle(); !strings.EqualFold(title, human.Label(name)) && !strings.EqualFold(title, name) {
		row.Description = cmp.Or(row.Description, title)
	}
	if shape.Types()&^Null == Array && shape.TupleLen() == 0 {
		shape = shape.Item(0)
	}
	recurs := slices.ContainsFunc(outer, shape.Recurs)
	if recurs {
		row.Rules = strings.TrimPrefix(row.Rules+", recursive", ", ")
	}
	t.rows = append(t.rows, row)
	if !recurs && len(outer) < 16 {
		t.children(shape, append(slices.Clip(outer), shape))
	}
}

func (t *table) children(shape Shape, outer []Shape) {
	required, names := shape.Required(), shape.Names()
	for _, name := range names {
		if len(t.rows) < maxRows {
			t.add(name, shape.Property(name), required[name], outer)
		}
	}
	if extra, invited := shape.Extra(); invited && extra.Types() != Any {
		t.add("(any key)", extra, false, outer)
	}
	for i := range min(shape.TupleLen(), maxRows) {
		t.add(fmt.Sprintf("[%d]", i), shape.Item(i), i < shape.ItemCount().Min, outer)
	}
	for _, variant := range shape.Variants() {
		if variant.branch != nil {
			t.add("as "+variant.Title, shape.of(variant.branch.Value), false, outer)
		}
	}
	for _, keyword := range []string{"then", "else"} {
		for _, outcome := range shape.values(keyword) {
			t.addConditional(shape.of(outcome), names, outer)
		}
	}
	for _, dependencies := range append(shape.values("dependentSchemas"), shape.values("dependencies")...) {
		for _, m := range dependencies.Members() {
			if m.Value.Kind() == jsondoc.Object {
				t.addConditional(shape.of(m.Value), names, outer)
			}
		}
	}
}

func (t *table) addConditional(shape Shape, listed []string, outer []Shape) {
	for _, name := range shape.Names() {
		if at := len(t.rows); at < maxRows && !slices.Contains(listed, name) {
			t.add(name, shape.Property(name), false, outer)
			t.rows[at].Rules = strings.TrimPrefix(t.rows[at].Rules+", conditional", ", ")
		}
	}
}
