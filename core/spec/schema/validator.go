package schema

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/limit"
)

// ErrTooCostly reports a schema and value that would take longer to check than the limit allows.
var ErrTooCostly = fmt.Errorf("checking it would pass the limit of %s for one validation", limit.ValidationTimeout)

var errOversized = errors.New("it holds a number too large to check")

// QuickPatternTimeout is how long the quick validator may spend on matching one pattern.
const QuickPatternTimeout = 20 * time.Millisecond

// Validator checks values against the subschemas of one schema, within a budget of steps and a
// deadline. It is safe for concurrent use, but runs one check at a time.
type Validator struct {
	schema   *Schema
	compiled map[*Node]*jsonschema.Schema
	// dynamicKeyword is the keyword of a dynamic reference in the schema, if it has any.
	dynamicKeyword string

	mu        sync.Mutex
	stepsLeft int
	deadline  time.Time
}

// QuickValidator returns the validator that forms use on the UI thread. It is separate from the
// thorough one so that it never waits for a long validation. Keep calls to it short.
func (s *Schema) QuickValidator() *Validator { return s.quick }

// ThoroughValidator returns the validator that Validate uses, in which a pattern may take the whole
// time limit. The first call compiles it.
func (s *Schema) ThoroughValidator() (*Validator, error) { return s.thorough() }

// Passes reports whether a value passes a subschema. An error means that it could not be checked.
func (v *Validator) Passes(n *Node, value *jsondoc.Value, deadline time.Time) (bool, error) {
	failure, err := v.validate(v.compiled[n], value, deadline)
	return failure == nil && err == nil, err
}

// PassesOwnRules is like Passes, but may leave enum, oneOf and anyOf to the caller, and also the
// subschemas that a Shape includes through $ref and allOf.
func (v *Validator) PassesOwnRules(n *Node, value *jsondoc.Value, deadline time.Time) (bool, error) {
	own := *v.compiled[n]

	// What counts as evaluated depends on those subschemas.
	if own.UnevaluatedProperties == nil && own.UnevaluatedItems == nil {
		own.Enum = nil
		own.OneOf = nil
		own.AnyOf = nil
		own.AllOf = nil
		if len(n.Refs) > 0 {
			own.Ref = nil
		}
	}

	failure, err := v.validate(&own, value, deadline)
	return failure == nil && err == nil, err
}

// Problems lists how a value breaks a subschema. An error means that it could not be checked.
func (v *Validator) Problems(n *Node, value *jsondoc.Value, deadline time.Time) ([]Problem, error) {
	failure, err := v.validate(v.compiled[n], value, deadline)
	if failure == nil {
		return nil, err
	}
	return v.schema.explain(failure, value, nil), nil
}

// Matches is Shape.Matches with this validator.
func (v *Validator) Matches(shape Shape, value *jsondoc.Value, deadline time.Time) bool {
	if value.Kind() == jsondoc.Null && shape.unionNull {
		return true // The nodes include the union's other branch, which null would fail.
	}
	if shape.excluded.Allows(value) || !shape.hasTagsOf(value) {
		return false
	}

	for _, n := range shape.nodes {
		if !v.accepts(n, value, deadline) {
			return false
		}
	}

	return true
}

// accepts is like Passes, but treats a nil node, an error or a missed deadline as a failure.
func (v *Validator) accepts(n *Node, value *jsondoc.Value, deadline time.Time) bool {
	if n == nil || time.Now().After(deadline) {
		return false
	}

	passes, _ := v.Passes(n, value, deadline)
	return passes
}

// abort is the panic that unwinds the library, which cannot be cancelled in any other way.
type abort struct{ cause error }

func recoverAbort(err *error) {
	switch r := recover().(type) {
	case nil:
	case abort:
		*err = r.cause
	default: // The schema is untrusted, so a bug that it triggers in the library must not end the app.
		*err = fmt.Errorf("the validator failed: %v", r)
	}
}

var drafts = map[int]*jsonschema.Draft{
	4:    jsonschema.Draft4,
	6:    jsonschema.Draft6,
	7:    jsonschema.Draft7,
	2019: jsonschema.Draft2019,
	2020: jsonschema.Draft2020,
}

func compile(s *Schema, patternTimeout time.Duration) (v *Validator, err error) {
	defer recoverAbort(&err)

	compiler := jsonschema.NewCompiler()
	compiler.UseLoader(jsonschema.SchemeURLLoader{}) // The default one reads files.
	compiler.DefaultDraft(drafts[s.draft])
	compiler.AssertFormat()
	compiler.UseRegexpEngine(func(source string) (jsonschema.Regexp, error) {
		return compilePattern(source, patternTimeout)
	})

	if err := compiler.AddResource(baseURL, toAny(s.root.Value)); err != nil {
		return nil, err
	}

	v = &Validator{schema: s, compiled: make(map[*Node]*jsonschema.Schema, len(s.nodes))}
	for _, n := range s.nodes {
		location := url.URL{Fragment: n.Pointer}
		compiled, err := compiler.Compile(baseURL + "#" + location.EscapedFragment())
		if err != nil {
			return nil, err
		}

		v.compiled[n] = compiled
		v.countVisits(compiled)

		if compiled.DynamicRef != nil {
			v.dynamicKeyword = "$dynamicRef"
		}
		if compiled.RecursiveRef != nil {
			v.dynamicKeyword = "$recursiveRef"
		}
	}

	return v, nil
}

// countVisits makes each visit to a subschema cost a step. It wraps the format check, which is the
// only hook that the library runs before it recurses.
func (v *Validator) countVisits(s *jsonschema.Schema) {
	format := jsonschema.Format{Validate: func(any) error { return nil }}
	if s.Format != nil {
		format = *s.Format
	}

	s.Format = &jsonschema.Format{
		Name: format.Name,
		Validate: func(value any) error {
			v.step()
			return format.Validate(value)
		},
	}
}

// step aborts the validation if it is out of steps or time.
func (v *Validator) step() {
	v.stepsLeft--
	if v.stepsLeft < 0 || time.Until(v.deadline) < 0 {
		panic(abort{ErrTooCostly})
	}
}

// validate returns why a value breaks a subschema, or nil if it passes.
func (v *Validator) validate(
	subschema *jsonschema.Schema, value *jsondoc.Value, deadline time.Time,
) (failure *jsonschema.ValidationError, err error) {
	v.mu.Lock()
	defer v.mu.Unlock()
	defer recoverAbort(&err)

	// An ordinary schema visits each pair of subschema and value about once. Counting visits stops
	// a schema that doubles the work at every level, before its errors fill the memory.
	v.stepsLeft = 50_000 + 4*len(v.compiled)*value.Count()
	v.deadline = deadline

	if value.IsLarge() {
		return v.validateLarge(subschema, value)
	}
	return validateWhole(subschema, value)
}

// validateWhole gives the library all of a value.
func validateWhole(s *jsonschema.Schema, value *jsondoc.Value) (*jsonschema.ValidationError, error) {
	if hasOversized(value) {
		return nil, errOversized
	}

	failure, _ := errors.AsType[*jsonschema.ValidationError](s.Validate(toAny(value)))
	return failure, nil
}

// toAny converts a value to the untyped form that the library takes.
func toAny(v *jsondoc.Value) any {
	switch v.Kind() {
	case jsondoc.Bool:
		return v.IsTrue()
	case jsondoc.Number:
		return json.Number(v.Text())
	case jsondoc.String:
		return v.Str()
	case jsondoc.Array:
		items := make([]any, v.Len())
		for i, item := range v.Items() {
			items[i] = toAny(item)
		}
		return items
	case jsondoc.Object:
		members := make(map[string]any, v.Len())
		for _, m := range v.Members() {
			members[m.Key] = toAny(m.Value)
		}
		return members
	default:
		return nil
	}
}

// pointerOf returns the JSON Pointer in one of the library's schema locations.
func pointerOf(location string) string {
	_, fragment, _ := strings.Cut(location, "#")
	pointer, _ := url.PathUnescape(fragment)
	return pointer
}
