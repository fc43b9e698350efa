// Package contract tests whether an agent follows its skills' schemas. It generates valid, boundary and
// invalid inputs, sends them, and judges the responses.
package contract

import (
	"cmp"
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/limit"
	"a2adesk/core/spec/schema"
	"a2adesk/core/spec/schema/sample"
)

// Kind says whether an input passes its schema.
type Kind string

// The kinds. A boundary input is valid, but only just.
const (
	Valid    Kind = "valid"
	Boundary Kind = "boundary"
	Invalid  Kind = "invalid"
)

var kindsInSendOrder = []Kind{Valid, Boundary, Invalid}

// Case is one input, which the validator has confirmed to be of its kind.
type Case struct {
	Kind Kind
	// Title describes the input, as in "nights = 0, below the minimum of 1". It never shows a password.
	Title string
	// Pointer points to the value that the case is about, or to where that value is missing.
	Pointer string
	// Keyword is the schema keyword that the case is about, such as "minimum".
	Keyword string
	Input   *jsondoc.Value
}

// These keep inputs small enough not to be a test of the agent's capacity.
const (
	maxInputBytes = 64 << 10
	maxCharacters = 10_000
	maxItems      = 100
	maxNumber     = 1e9
)

// generator makes the cases for one schema, in three steps. It walks the schema (explore.go), proposes
// candidates for each node (propose.go), and turns an even spread of those into cases (choose.go).
type generator struct {
	inputs *inputBuilder
	random *rand.Rand

	candidates []candidate
	// usedInputs holds the text of every case so far.
	usedInputs map[string]bool
}

// generate makes up to maxCases cases, valid ones first, starting from a skill's own examples. The same
// seed and day give the same cases. It fails if it can find no valid input.
func generate(s *schema.Schema, examples []string, seed uint64, maxCases int, now time.Time) ([]Case, error) {
	if maxCases <= 0 {
		maxCases = DefaultCasesPerSkill
	}

	s = s.ForInput()
	sampler, err := sample.NewGenerator(s, seed, now)
	if err != nil {
		return nil, err
	}

	inputs := &inputBuilder{schema: s, sampler: sampler, deadline: time.Now().Add(2 * limit.ValidationTimeout)}
	first, err := inputs.firstValid(examples, now)
	if err != nil {
		return nil, err
	}

	root := node{shape: s.Shape(), input: first}
	inputs.full = inputs.withOptionalFields(root)
	root.input = inputs.minimize(root)

	minimalText := root.input.String()
	if len(minimalText) > maxInputBytes {
		return nil, errors.New("even the smallest that passes is too large to send")
	}

	g := &generator{
		inputs:     inputs,
		random:     rand.New(rand.NewPCG(seed, 1)),
		usedInputs: map[string]bool{minimalText: true},
	}

	minimal := Case{Kind: Valid, Title: "only what is required", Input: root.input}
	if first.Kind() != jsondoc.Object {
		minimal.Title = "a sample"
	}
	cases := []Case{minimal}

	withOptional := candidate{Case: Case{Kind: Valid, Title: "with the optional fields"}}
	if full, ok := g.confirm(withOptional, inputs.full); ok {
		cases = append(cases, full)
	}

	g.explore(root)
	cases = append(cases, g.choose(maxCases-len(cases))...)

	return firstN(cases, maxCases), nil
}

// confirm makes a case of an input, if the input is new and is what the candidate claims it to be.
func (g *generator) confirm(proposed candidate, input *jsondoc.Value) (Case, bool) {
	text := input.String()
	if input == nil || g.usedInputs[text] || len(text) > maxInputBytes {
		return Case{}, false
	}

	breach, err := g.inputs.schema.Breach(input)
	if err != nil || !proposed.agreesWith(breach) {
		return Case{}, false
	}

	g.usedInputs[text] = true

	c := proposed.Case
	c.Input = input
	if proposed.showsValue {
		c.Title = g.titleWithValue(c)
	}

	return c, true
}

// titleWithValue puts the field and its value before the case's title, which may be empty.
func (g *generator) titleWithValue(c Case) string {
	s := g.inputs.schema
	value := c.Input.At(c.Pointer)

	hasSecrets := len(s.Secrets(c.Input)) > 0
	isSecret := hasSecrets && !jsondoc.Equal(s.WithoutSecrets(c.Input).At(c.Pointer), value)

	shown := "a password"
	if !isSecret {
		shown = human.Line(value.String(), 40)
	}

	assignment := describePointer(c.Pointer) + " = " + shown
	if c.Title == "" {
		return assignment
	}

	return assignment + ", " + c.Title
}

// equivalentKeywords gives the other keywords under which the validator may report the same constraint.
var equivalentKeywords = map[string][]string{
	"enum":                 {"const"},
	"minimum":              {"exclusiveMinimum"},
	"maximum":              {"exclusiveMaximum"},
	"multipleOf":           {"type"},
	"additionalProperties": {"false"},
	"maxItems":             {"false", "additionalItems"},
	"required":             {"dependentRequired", "dependency"},
}

// agreesWith reports whether the validator found what the case intends: nothing for a valid case, and for
// an invalid one, only the constraint that it means to break.
func (c Case) agreesWith(breach schema.Breach) bool {
	if c.Kind != Invalid {
		return len(breach.Problems) == 0
	}
	if len(breach.Problems) != 1 {
		return false
	}

	// Many validators ignore formats, so only a case about a format may break one.
	breaksFormat := slices.Contains(breach.Keywords, "format")
	isAboutFormat := c.Keyword == "format"
	if breaksFormat != isAboutFormat {
		return false
	}

	return slices.ContainsFunc(breach.Keywords, func(broken string) bool {
		return broken == c.Keyword || slices.Contains(equivalentKeywords[c.Keyword], broken)
	})
}

// describePointer returns a pointer as a title shows it, such as "rooms/0/adults".
func describePointer(pointer string) string {
	path := strings.Join(jsondoc.SplitPointer(pointer), "/")
	return cmp.Or(human.Line(path, 80), "the input")
}

// firstN returns at most n items from the start of a slice.
func firstN[T any](items []T, n int) []T {
	return items[:min(len(items), n)]
}
