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
var ErrTooCostly = fmt.Errorf("checking it would pass the limit of %s for one validation", limit.Validation)

var errOversized = errors.New("it holds a number too large to check")

const quickPatternTime = 20 * time.Millisecond

// validator is a compiled schema whose every step counts against a budget.
type validator struct {
	compiled map[*node]*jsonschema.Schema

	mu       sync.Mutex
	steps    int
	deadline time.Time
}

// stop is the panic that unwinds the library, which cannot be cancelled in any other way.
type stop struct{}

func recoverStop(err *error) {
	switch r := recover(); r {
	case nil:
	case stop{}:
		*err = ErrTooCostly
	default: // The schema is untrusted, so a fault that it finds in the library must not end the app.
		*err = fmt.Errorf("the validator failed: %v", r)
	}
}

var drafts = map[int]*jsonschema.Draft{
	4: jsonschema.Draft4, 6: jsonschema.Draft6, 7: jsonschema.Draft7,
	2019: jsonschema.Draft2019, 2020: jsonschema.Draft2020,
}

func compile(x *index, patternTime time.Duration) (v *validator, err error) {
	defer recoverStop(&err)

	compiler := jsonschema.NewCompiler()
	compiler.UseLoader(jsonschema.SchemeURLLoader{}) // The default one reads files.
	compiler.DefaultDraft(drafts[x.draft])
	compiler.AssertFormat()
	compiler.UseRegexpEngine(func(source string) (jsonschema.Regexp, error) { return compilePattern(source, patternTime) })
	if err := compiler.AddResource(baseURL, native(x.root.Value)); err != nil {
		return nil, err
	}

	v = &validator{compiled: make(map[*node]*jsonschema.Schema, len(x.nodes))}
	for _, n := range x.nodes {
		compiled, err := compiler.Compile(baseURL + "#" + (&url.URL{Fragment: n.at}).EscapedFragment())
		if err != nil {
			return nil, err
		}
		v.compiled[n] = compiled
		v.meter(compiled)
	}

	return v, nil
}

// meter charges each visit to a subschema. The format check is the one hook that runs before it recurses.
func (v *validator) meter(s *jsonschema.Schema) {
	format := jsonschema.Format{Validate: func(any) error { return nil }}
	if s.Format != nil {
		format = *s.Format
	}

	s.Format = &jsonschema.Format{Name: format.Name, Validate: func(value any) error {
		v.steps--
		if v.steps < 0 || time.Now().After(v.deadline) {
			panic(stop{})
		}
		return format.Validate(value)
	}}
}

// validate returns why a value breaks a subschema, or nil if it passes.
func (v *validator) validate(n *node, value *jsondoc.Value, deadline time.Time) (failure *jsonschema.ValidationError, err error) {
	if hasOversized(value) {
		return nil, errOversized
	}

	v.mu.Lock()
	defer v.mu.Unlock()
	defer recoverStop(&err)

	// An honest schema visits each pair of subschema and value about once. Counting visits stops
	// one that doubles at every level before its errors fill the memory.
	v.steps = 50_000 + 4*len(v.compiled)*value.Count()
	v.deadline = deadline
	failure, _ = errors.AsType[*jsonschema.ValidationError](v.compiled[n].Validate(native(value)))
	return failure, nil
}

// native converts a value to the untyped form that the library takes.
func native(v *jsondoc.Value) any {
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
			items[i] = native(item)
		}
		return items
	case jsondoc.Object:
		members := make(map[string]any, v.Len())
		for _, m := range v.Members() {
			members[m.Key] = native(m.Value)
		}
		return members
	default:
		return nil
	}
}

// pointerOf returns the JSON pointer in one of the library's schema locations.
func pointerOf(location string) string {
	_, fragment, _ := strings.Cut(location, "#")
	pointer, _ := url.PathUnescape(fragment)
	return pointer
}
