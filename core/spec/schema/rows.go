package schema

import (
	"fmt"
	"slices"
	"strings"

	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
)

// Row is one line of a schema's table of fields.
type Row struct {
	Depth       int
	Name        string
	Type        string
	Rules       string
	Description string
	Required    bool
}

func (r *Row) addRule(rule string) {
	r.Rules = strings.TrimPrefix(r.Rules+", "+rule, ", ")
}

const (
	// maxRows bounds the table, since references can multiply a small schema's fields.
	maxRows     = 5000
	maxRowDepth = 16
)

// Rows lists the schema's fields, each followed by those inside it.
func (s *Schema) Rows() []Row {
	var t table
	root := s.Shape()
	if root.Types()&^Null == Object || root.Variants() != nil {
		t.addChildren(root, nil)
	}

	if len(t.rows) == 0 {
		t.addField("(value)", root, false, nil)
	}
	if t.isFull() {
		t.rows = append(t.rows, Row{Name: "…", Description: "The rest is in the JSON Schema"})
	}

	return t.rows
}

type table struct {
	rows []Row
}

func (t *table) isFull() bool { return len(t.rows) >= maxRows }

// addField adds a field's row, and then the rows of the fields inside it.
func (t *table) addField(name string, shape Shape, required bool, ancestors []Shape) {
	if t.isFull() {
		return
	}

	row := Row{
		Depth:       len(ancestors),
		Name:        name,
		Type:        shape.TypeName(),
		Rules:       shape.Rules(),
		Description: fieldDescription(name, shape),
		Required:    required,
	}

	if shape.Types()&^Null == Array && shape.TupleLen() == 0 {
		shape = shape.Item(0) // The item's fields go directly under the list.
	}

	recurs := slices.ContainsFunc(ancestors, shape.Recurs)
	if recurs {
		row.addRule("recursive")
	}

	t.rows = append(t.rows, row)
	if !recurs && len(ancestors) < maxRowDepth {
		t.addChildren(shape, append(slices.Clip(ancestors), shape))
	}
}

// fieldDescription returns a field's description, or else its title unless that only repeats its name.
func fieldDescription(name string, shape Shape) string {
	if description := shape.Annotation("description").Str(); description != "" {
		return description
	}

	title := shape.OwnTitle()
	if strings.EqualFold(title, human.Label(name)) || strings.EqualFold(title, name) {
		return ""
	}
	return title
}

func (t *table) addChildren(shape Shape, ancestors []Shape) {
	required := shape.Required()
	names := shape.Names()
	for _, name := range names {
		if t.isFull() {
			break
		}
		t.addField(name, shape.Property(name), required[name], ancestors)
	}

	if extra, expected := shape.Extra(); expected && extra.Types() != Any {
		t.addField("(any key)", extra, false, ancestors)
	}

	for i := range min(shape.TupleLen(), maxRows) {
		isRequired := i < shape.ItemCount().Min
		t.addField(fmt.Sprintf("[%d]", i), shape.Item(i), isRequired, ancestors)
	}

	for _, variant := range shape.Variants() {
		if variant.branch != nil {
			t.addField("as "+variant.Title, shape.schema.ShapeOf(variant.branch.Value), false, ancestors)
		}
	}

	for _, subschema := range conditionalSubschemas(shape) {
		t.addConditionalFields(shape.schema.ShapeOf(subschema), names, ancestors)
	}
}

// conditionalSubschemas returns the outcomes of a shape's conditions, and then its dependent schemas.
func conditionalSubschemas(shape Shape) []*jsondoc.Value {
	subschemas := append(shape.Values("then"), shape.Values("else")...)
	for _, dependencies := range slices.Concat(shape.Values("dependentSchemas"), shape.Values("dependencies")) {
		for _, m := range dependencies.Members() {
			if m.Value.Kind() == jsondoc.Object {
				subschemas = append(subschemas, m.Value)
			}
		}
	}

	return subschemas
}

// addConditionalFields adds those of a shape's fields that are not listed already.
func (t *table) addConditionalFields(shape Shape, listed []string, ancestors []Shape) {
	for _, name := range shape.Names() {
		if t.isFull() || slices.Contains(listed, name) {
			continue
		}

		index := len(t.rows)
		t.addField(name, shape.Property(name), false, ancestors)
		t.rows[index].addRule("conditional")
	}
}
