package schema

import (
	"a2adesk/core/base/jsondoc"
)

// rewrites holds changes to the values of a document. Unlike edits by pointer, they may be nested.
type rewrites map[*jsondoc.Value][]func(*jsondoc.Value) *jsondoc.Value

func (r rewrites) add(value *jsondoc.Value, change func(*jsondoc.Value) *jsondoc.Value) {
	r[value] = append(r[value], change)
}

// apply returns the changed document. A change is given its value with those inside it already changed.
func (r rewrites) apply(value *jsondoc.Value) *jsondoc.Value {
	changed := value.MapChildren(func(_ string, child *jsondoc.Value) *jsondoc.Value { return r.apply(child) })
	for _, change := range r[value] {
		changed = change(changed)
	}
	return changed
}

// rewritten returns the schema with some changes. It returns the schema itself if there are none, or if they would
// take it past a limit.
func (s *Schema) rewritten(changes rewrites) *Schema {
	if len(changes) == 0 {
		return s
	}

	// A change may put one value in two places, and subschemas are told apart by their values.
	doc, err := jsondoc.ParseTree(changes.apply(s.root.Value).String())
	if err != nil {
		return s
	}

	changed, err := repairAndCompile(doc)
	if err != nil {
		return s
	}

	changed.Findings = s.Findings
	changed.written = s.AsWritten()
	return changed
}

// AsWritten returns the schema as a validator that knows only JSON Schema reads it, after the repairs in Findings.
func (s *Schema) AsWritten() *Schema {
	if s.written != nil {
		return s.written
	}
	return s
}
