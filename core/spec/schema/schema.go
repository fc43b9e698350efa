// Package schema reads an agent's JSON Schema, of drafts 4 to 2020-12: it validates values,
// describes what the schema allows, and makes samples. A schema is untrusted, so all work on one is
// bounded and nothing that it refers to is ever loaded.
package schema

import (
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"a2adesk/core/base/finding"
	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/limit"
)

// Schema is a loaded schema. It is safe for concurrent use.
type Schema struct {
	// Findings lists what had to be ignored to make the schema usable. Pointers are into the schema.
	Findings []finding.Finding

	*index
	// quick answers a form's questions on the UI thread, so it must never queue behind a validation.
	quick    *validator
	thorough func() (*validator, error)

	namePatterns sync.Map // By source.
}

// Load prepares a schema, leaving out the keywords that are broken. It fails only if nothing can be used.
func Load(doc *jsondoc.Value) (*Schema, error) {
	if !isSchema(doc) {
		return nil, fmt.Errorf("a schema is a JSON object, not a JSON %s", doc.Kind())
	}

	s := new(Schema)
	for deadline := time.Now().Add(limit.Validation); time.Now().Before(deadline); {
		s.index = newIndex(doc)
		if len(s.nodes) > limit.Subschemas {
			return nil, fmt.Errorf("it has more than the limit of %s", human.Count(limit.Subschemas, "subschema"))
		}

		fixes := s.inspect()
		if len(fixes.edits) == 0 {
			var err error
			s.quick, err = compile(s.index, quickPatternTime)
			if err == nil {
				s.thorough = sync.OnceValues(func() (*validator, error) { return compile(s.index, limit.Validation) })
				return s, nil
			}

			if invalid, ok := errors.AsType[*jsonschema.SchemaValidationError](err); ok {
				fixes = s.dropInvalid(invalid)
			}
			if len(fixes.edits) == 0 {
				return nil, errors.New(hideBase.Replace(err.Error()))
			}
		}

		s.Findings = append(s.Findings, fixes.findings...)
		doc = doc.Edit(fixes.edits)
	}

	return nil, ErrTooCostly
}

// Problem is one way in which a value breaks a schema.
type Problem struct {
	Pointer string // Into the value.
	Message string // In plain words, such as "Must be at least 0".
}

func (p Problem) String() string {
	if p.Pointer == "" {
		return p.Message
	}
	return p.Pointer + ": " + p.Message
}

// Unchecked words a failure to validate as a problem, so that the value is not taken for valid.
func Unchecked(err error) Problem { return Problem{Message: "Could not be checked: " + err.Error()} }

// Picks says which alternative the user chose at each pointer, so that problems speak of that one.
type Picks map[string][]Variant

// Validate lists what is wrong with a value. The error is for a value that could not be checked.
func (s *Schema) Validate(value *jsondoc.Value, picks Picks) ([]Problem, error) {
	validator, err := s.thorough()
	if err != nil {
		return nil, err
	}

	failure, err := validator.validate(s.root, value, time.Now().Add(limit.Validation))
	if failure == nil {
		return nil, err
	}
	return explain(failure, value, picks), nil
}

// Shape returns what the schema allows at its root.
func (s *Schema) Shape() Shape { return Shape{schema: s}.and(s.root) }
