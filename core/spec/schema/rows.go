package schema

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
)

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
	required := shape.Required()
	names := shape.Names()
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
			t.add("as "+variant.Title, shape.schema.ShapeOf(variant.branch.Value), false, outer)
		}
	}

	for _, keyword := range []string{"then", "else"} {
		for _, outcome := range shape.Values(keyword) {
			t.addConditional(shape.schema.ShapeOf(outcome), names, outer)
		}
	}

	for _, dependencies := range append(shape.Values("dependentSchemas"), shape.Values("dependencies")...) {
		for _, m := range dependencies.Members() {
			if m.Value.Kind() == jsondoc.Object {
				t.addConditional(shape.schema.ShapeOf(m.Value), names, outer)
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
