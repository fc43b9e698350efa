package schema

import (
	"encoding/json"
	"errors"
	"slices"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"

	"a2adesk/core/base/jsondoc"
)

// The library needs a value as maps and slices, which take up to 30 times the size of its text. So the keywords of
// a large array or object are applied here, and the library sees its small children one at a time. The failures are
// those that the library would report.

const (
	// maxWholeValues is how many values the library may be given at once, if a schema needs to see them together.
	maxWholeValues = 100_000
	// maxKnownScalars bounds the memory of the scalars that have passed.
	maxKnownScalars = 1024
)

// needsWholeError names a keyword that cannot be applied to one child at a time.
type needsWholeError struct{ keyword string }

func (e needsWholeError) Error() string {
	return "it has too many values for a schema that uses " + e.keyword
}

// largeCheck is one validation of a large value.
type largeCheck struct {
	validator *Validator
	// passed holds scalars that have passed a subschema, because the same ones tend to come again.
	passed map[passedScalar]bool
}

type passedScalar struct {
	schema *jsonschema.Schema
	kind   jsondoc.Kind
	text   string
}

// validateLarge is validate for a large value. The caller holds the lock.
func (v *Validator) validateLarge(s *jsonschema.Schema, value *jsondoc.Value) (*jsonschema.ValidationError, error) {
	steps := v.stepsLeft
	failure, err := v.validateByChild(s, value)

	_, needsWhole := errors.AsType[needsWholeError](err)
	if needsWhole && value.Count() <= maxWholeValues {
		v.stepsLeft = steps
		return validateWhole(s, value.Tree())
	}
	return failure, err
}

func (v *Validator) validateByChild(
	s *jsonschema.Schema, value *jsondoc.Value,
) (failure *jsonschema.ValidationError, err error) {
	defer recoverAbort(&err)

	if v.dynamicKeyword != "" { // Its target depends on the subschemas that led to it.
		return nil, needsWholeError{v.dynamicKeyword}
	}

	check := largeCheck{validator: v, passed: map[passedScalar]bool{}}
	return check.validate(s, value, nil, nil), nil
}

// validate returns why a large value breaks a subschema, or nil. Applying holds the subschemas that are being
// applied to this same value.
func (c *largeCheck) validate(
	s *jsonschema.Schema, value *jsondoc.Value, path []string, applying []*jsonschema.Schema,
) *jsonschema.ValidationError {
	c.validator.step()

	visit := largeVisit{check: c, schema: s, value: value, path: path, applying: append(slices.Clip(applying), s)}
	if slices.Contains(applying, s) {
		visit.fail(&kind.RefCycle{URL: s.Location})
	} else {
		visit.applyKeywords()
	}

	switch len(visit.failures) {
	case 0:
		return nil
	case 1:
		return visit.failures[0]
	default:
		return visit.newFailure(&kind.Group{}, visit.failures)
	}
}

// validateSmall has the library validate a small value. The failure's locations start at that value.
func (c *largeCheck) validateSmall(s *jsonschema.Schema, value *jsondoc.Value) *jsonschema.ValidationError {
	c.validator.step()

	isScalar := value.Kind() < jsondoc.Array
	var scalar passedScalar
	if isScalar {
		scalar = passedScalar{schema: s, kind: value.Kind(), text: value.Text()}
		if c.passed[scalar] {
			return nil
		}
	}

	failure, err := validateWhole(s, value)
	if err != nil {
		panic(abort{err})
	}

	if failure == nil && isScalar && len(c.passed) < maxKnownScalars {
		c.passed[scalar] = true
	}
	return failure
}

// largeVisit applies one subschema to one large value.
type largeVisit struct {
	check    *largeCheck
	schema   *jsonschema.Schema
	value    *jsondoc.Value
	path     []string
	applying []*jsonschema.Schema

	failures []*jsonschema.ValidationError
	// weight is about how many problems the failures of the children hold, or how much memory they keep.
	weight int
}

func (v *largeVisit) newFailure(
	why jsonschema.ErrorKind, causes []*jsonschema.ValidationError,
) *jsonschema.ValidationError {
	return &jsonschema.ValidationError{
		SchemaURL:        v.schema.Location,
		InstanceLocation: v.path,
		ErrorKind:        why,
		Causes:           causes,
	}
}

func (v *largeVisit) fail(why jsonschema.ErrorKind, causes ...*jsonschema.ValidationError) {
	v.failures = append(v.failures, v.newFailure(why, causes))
}

// try applies another subschema to the same value.
func (v *largeVisit) try(s *jsonschema.Schema) *jsonschema.ValidationError {
	return v.check.validate(s, v.value, v.path, v.applying)
}

// require applies another subschema, which may be nil, to the same value, and keeps its failure.
func (v *largeVisit) require(s *jsonschema.Schema) {
	if s == nil {
		return
	}
	if failure := v.try(s); failure != nil {
		v.failures = append(v.failures, failure)
	}
}

func (v *largeVisit) applyKeywords() {
	s := v.schema
	if why := v.mismatch(); why != nil {
		v.fail(why)
		return
	}

	if s.Ref != nil {
		if failure := v.try(s.Ref); failure != nil {
			v.fail(&kind.Reference{Keyword: "$ref", URL: s.Ref.Location}, failure)
		}
		if s.DraftVersion < 2019 { // Until then, the keywords beside a reference are ignored.
			return
		}
	}

	if v.value.Kind() == jsondoc.Array {
		v.applyArrayKeywords()
	} else {
		v.applyObjectKeywords()
	}

	v.applyUnions()
	v.applyConditions()
}

// mismatch returns why the value is ruled out whatever its children are, or nil.
func (v *largeVisit) mismatch() jsonschema.ErrorKind {
	s := v.schema
	typeName := v.value.Kind().String()

	switch {
	case s.Bool != nil && !*s.Bool:
		return &kind.FalseSchema{}
	case s.Types != nil && !s.Types.IsEmpty() && !slices.Contains(s.Types.ToStrings(), typeName):
		return &kind.Type{Got: typeName, Want: s.Types.ToStrings()}
	case s.Const != nil && !v.equals(*s.Const):
		return &kind.Const{Want: *s.Const}
	case s.Enum != nil && !slices.ContainsFunc(s.Enum.Values, v.equals):
		return &kind.Enum{Want: s.Enum.Values}
	default:
		return nil
	}
}

// equals compares the value with a constant, which is in the library's form.
func (v *largeVisit) equals(constant any) bool {
	text, _ := json.Marshal(constant) // It came from JSON.
	parsed, _ := jsondoc.Parse(string(text))
	return jsondoc.Equal(v.value, parsed)
}

func (v *largeVisit) applyUnions() {
	s := v.schema
	if failures, _ := v.tryUntil(s.AllOf, len(s.AllOf)); len(failures) > 0 {
		v.fail(&kind.AllOf{}, failures...)
	}

	if failures, matches := v.tryUntil(s.AnyOf, 1); len(s.AnyOf) > 0 && len(matches) == 0 {
		v.fail(&kind.AnyOf{}, failures...)
	}

	failures, matches := v.tryUntil(s.OneOf, 2)
	switch {
	case len(matches) > 1:
		v.fail(&kind.OneOf{Subschemas: matches})
	case len(matches) == 0 && len(s.OneOf) > 0:
		v.fail(&kind.OneOf{}, failures...)
	}
}

// tryUntil tries branches until enough of them match, and returns the indexes of those.
func (v *largeVisit) tryUntil(
	branches []*jsonschema.Schema, enough int,
) (failures []*jsonschema.ValidationError, matches []int) {
	for i := 0; i < len(branches) && len(matches) < enough; i++ {
		if failure := v.try(branches[i]); failure != nil {
			failures = append(failures, failure)
		} else {
			matches = append(matches, i)
		}
	}
	return failures, matches
}

func (v *largeVisit) applyConditions() {
	s := v.schema
	if s.Not != nil && v.try(s.Not) == nil {
		v.fail(&kind.Not{})
	}

	switch {
	case s.If == nil:
	case v.try(s.If) == nil:
		v.require(s.Then)
	default:
		v.require(s.Else)
	}
}
