// Package schema reads an agent's JSON Schema, of drafts 4 to 2020-12. It validates values and
// describes what the schema allows. A schema is untrusted, so all work on one is bounded and nothing
// that it refers to is ever loaded.
//
// Most callers need only Load, Validate and Shape. Node, Validator and the methods in shape_nodes.go
// are a lower level, for the subpackages sample, lint and compare, which read individual keywords.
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
	quick    *Validator
	thorough func() (*Validator, error)

	// namePatterns caches the compiled keys of patternProperties, by source.
	namePatterns sync.Map
	// patternMeanings caches the results of meaningOf.
	patternMeanings sync.Map
	// unionTags caches the results of tagOf, by union.
	unionTags sync.Map

	// written is the schema that this one was rewritten from, if any.
	written *Schema
	// input is the result of ForInput, or nil for this schema.
	input *Schema

	// isTagName is the result of tagNames.
	isTagName    map[string]bool
	tagNamesOnce sync.Once
}

// Load prepares a schema, leaving out the keywords that are broken. It fails only if nothing can be used.
func Load(doc *jsondoc.Value) (*Schema, error) {
	s, err := repairAndCompile(doc)
	if err != nil {
		return nil, err
	}

	s = s.withDiscriminators(time.Now().Add(limit.ValidationTimeout))
	s.input = s.rewritten(s.readOnlyRewrites())
	return s, nil
}

func repairAndCompile(doc *jsondoc.Value) (*Schema, error) {
	if !isSchema(doc) {
		return nil, fmt.Errorf("a schema is a JSON object, not a JSON %s", doc.Kind())
	}

	doc = doc.Tree() // Subschemas are told apart by their pointers.
	s := new(Schema)
	deadline := time.Now().Add(limit.ValidationTimeout)
	for time.Now().Before(deadline) {
		needed, err := s.tryLoad(doc)
		if err != nil {
			return nil, err
		}
		if len(needed.edits) == 0 {
			return s, nil
		}

		s.Findings = append(s.Findings, needed.findings...)
		doc = doc.Edit(needed.edits)
	}

	return nil, ErrTooCostly
}

// tryLoad indexes and compiles a document, or returns the repairs that it needs first.
func (s *Schema) tryLoad(doc *jsondoc.Value) (needed repairs, err error) {
	s.index = newIndex(doc, limit.Subschemas)
	if len(s.nodes) > limit.Subschemas {
		return repairs{}, fmt.Errorf("it has more than the limit of %s", human.Count(limit.Subschemas, "subschema"))
	}

	needed = s.inspect()
	if len(needed.edits) > 0 {
		return needed, nil
	}

	s.quick, err = compile(s, QuickPatternTimeout)
	if err == nil {
		s.thorough = sync.OnceValues(func() (*Validator, error) {
			return compile(s, limit.ValidationTimeout)
		})
		return repairs{}, nil
	}

	if invalid, ok := errors.AsType[*jsonschema.SchemaValidationError](err); ok {
		needed = s.dropInvalid(invalid)
	}
	if len(needed.edits) == 0 {
		return repairs{}, errors.New(hideBase.Replace(err.Error()))
	}

	return needed, nil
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

// UncheckedProblem turns a failure to validate into a problem, so that the value is not mistaken for valid.
func UncheckedProblem(err error) Problem {
	return Problem{Message: "Could not be checked: " + err.Error()}
}

// ChosenVariants holds the variants that the user chose at each pointer. A failed union is explained by them.
type ChosenVariants map[string][]Variant

// Validate lists what is wrong with a value. An error means that the value could not be checked.
func (s *Schema) Validate(value *jsondoc.Value, picks ChosenVariants) ([]Problem, error) {
	failure, err := s.validateRoot(value)
	if failure == nil {
		return nil, err
	}
	return s.explain(failure, value, picks), nil
}

func (s *Schema) validateRoot(value *jsondoc.Value) (*jsonschema.ValidationError, error) {
	validator, err := s.thorough()
	if err != nil {
		return nil, err
	}

	allowed := limit.ValidationTimeout * time.Duration(1+value.Count()/limit.ValuesPerValidation)
	return validator.validate(validator.compiled[s.root], value, time.Now().Add(allowed))
}

// Shape returns what the schema allows at its root.
func (s *Schema) Shape() Shape { return s.ExactShape(s.root).simplified() }
