// Package contract tests whether an agent keeps to its skills' schemas: it makes valid, boundary and
// invalid inputs, sends them, and judges the answers.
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

// Kind says how an input stands to its schema.
type Kind string

// The kinds, in the order that they are sent. A boundary input is valid, but only just.
const (
	Valid    Kind = "valid"
	Boundary Kind = "boundary"
	Invalid  Kind = "invalid"
)

// Case is one input, which the validator has confirmed to be of its kind.
type Case struct {
	Kind Kind
	// Title is such as "nights = 0, below the minimum of 1". It shows no password.
	Title string
	// Pointer is to the value that the case is about, or to where that is missing.
	Pointer string
	// Keyword is the rule that it is about, such as "minimum".
	Keyword string
	Input   *jsondoc.Value
}

// DefaultLimit is how many cases a skill gets, unless the user says.
const DefaultLimit = 20

// An agent is sent nothing large enough to be a test of its capacity.
const (
	maxInputBytes = 64 << 10
	maxCharacters = 10_000
	maxItems      = 100
	maxNumber     = 1e9
)

type generator struct {
	schema  *schema.Schema
	sampler *sample.Generator
	random  *rand.Rand
	// deadline is only ever reached by a schema that is costly to validate.
	deadline time.Time
	// full has a value for as many fields as go together.
	full    *jsondoc.Value
	sites   int
	ideas   []idea
	settled map[string]bool // The inputs of the cases so far.
}

// generate makes inputs from a skill's own examples on, the valid ones first, or says why it can make
// none. The same seed and day give the same cases.
func generate(s *schema.Schema, examples []string, seed uint64, most int, now time.Time) ([]Case, error) {
	sampler, err := sample.NewGenerator(s, seed, now)
	if err != nil {
		return nil, err
	}

	g := &generator{
		schema: s, sampler: sampler, random: rand.New(rand.NewPCG(seed, 1)),
		deadline: time.Now().Add(2 * limit.Validation), settled: map[string]bool{},
	}

	first, err := g.firstInput(examples, now)
	if err != nil {
		return nil, err
	}

	whole := site{shape: s.Shape(), input: first}
	g.full = g.filled(whole)
	whole.input = g.pared(whole)
	if len(whole.input.String()) > maxInputBytes {
		return nil, errors.New("even the smallest that passes is too large to send")
	}

	title := "only what is required"
	if first.Kind() != jsondoc.Object {
		title = "a sample"
	}

	cases := []Case{{Kind: Valid, Title: title, Input: whole.input}}
	g.settled[whole.input.String()] = true
	if everything, ok := g.confirm(idea{Case: Case{Kind: Valid, Title: "with the optional fields"}}, g.full); ok {
		cases = append(cases, everything)
	}
	if most <= 0 {
		most = DefaultLimit
	}

	g.explore(whole)
	cases = append(cases, g.choose(most-len(cases))...)
	return cases[:min(len(cases), most)], nil
}

func (g *generator) firstInput(examples []string, now time.Time) (input *jsondoc.Value, err error) {
	for _, text := range examples {
		if example, _ := jsondoc.Parse(text); len(example.Members()) > 0 && g.passes(example) {
			return example, nil
		}
	}

	input = g.sampler.Plausible(g.schema.Shape(), "text")
	if g.passes(input) {
		return g.inOrder(input, ""), nil
	}

	return sample.Generate(g.schema, 0, now) // Its error names the place.
}

func (g *generator) spent() bool { return time.Now().After(g.deadline) }

func (g *generator) passes(input *jsondoc.Value) bool {
	if input == nil || g.spent() {
		return false
	}
	problems, err := g.schema.Validate(input, nil)
	return err == nil && len(problems) == 0
}

// alsoKnownAs gives the other keywords that state the same rule.
var alsoKnownAs = map[string][]string{
	"enum": {"const"}, "minimum": {"exclusiveMinimum"}, "maximum": {"exclusiveMaximum"}, "multipleOf": {"type"},
	"additionalProperties": {"false"}, "maxItems": {"false", "additionalItems"}, "required": {"dependentRequired", "dependency"},
}

// confirm makes a case of an input that is new, and that is what the idea claims.
func (g *generator) confirm(i idea, input *jsondoc.Value) (Case, bool) {
	text := input.String()
	if input == nil || g.settled[text] || len(text) > maxInputBytes {
		return Case{}, false
	}

	breach, err := g.schema.Breach(input)
	if err != nil || i.Kind == Invalid && !i.explains(breach) || i.Kind != Invalid && len(breach.Problems) > 0 {
		return Case{}, false
	}

	c := i.Case
	c.Input = input
	g.settled[text] = true
	if i.showsValue {
		shown := "a password"
		if len(g.schema.Secrets(input)) == 0 || jsondoc.Equal(g.schema.WithoutSecrets(input).At(c.Pointer), input.At(c.Pointer)) {
			shown = human.Line(input.At(c.Pointer).String(), 40)
		}
		c.Title = strings.TrimSuffix(nameOf(c.Pointer)+" = "+shown+", "+c.Title, ", ")
	}

	return c, true
}

// explains reports whether the rule that a case means to break is its one fault. A format is only a
// note to many validators, so no other case may lean on one.
func (c Case) explains(breach schema.Breach) bool {
	return len(breach.Problems) == 1 && slices.Contains(breach.Keywords, "format") == (c.Keyword == "format") &&
		slices.ContainsFunc(breach.Keywords, func(failed string) bool {
			return failed == c.Keyword || slices.Contains(alsoKnownAs[c.Keyword], failed)
		})
}

// nameOf words a pointer, such as "rooms/0/adults".
func nameOf(pointer string) string {
	return cmp.Or(human.Line(strings.Join(jsondoc.Keys(pointer), "/"), 80), "the input")
}
