package contract

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"time"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/schema"
	"a2adesk/core/spec/schema/sample"
)

// model is a skill's valid inputs, reduced to slots and the choices that are worth trying in them.
type model struct {
	*validator
	sampler *sample.Generator
	seed    uint64

	slots []*slot
	// choices holds those that some valid input has, by their ids.
	choices []*choice
	// minimal has only what is required, and full has as many fields as can be set together.
	minimal row
	full    row

	// ordersRanges is set unless the skill's own example has what looks like a range that ends before it starts.
	ordersRanges bool
	// isConditional is set if some of the schema's rules depend on other values.
	isConditional bool
	omissions     []omission
}

// omission is something that a schema states and that is not tried.
type omission struct {
	title  string
	reason string
}

// newModel reads a schema, starting from a skill's own examples. The same seed and day give the same model.
// It fails if it can find no valid input.
func newModel(ctx context.Context, s *schema.Schema, examples []string, seed uint64, now time.Time) (*model, error) {
	s = s.ForInput()
	sampler, err := sample.NewGenerator(s, seed, now)
	if err != nil {
		return nil, err
	}

	v, err := newValidator(ctx, s)
	if err != nil {
		return nil, err
	}

	m := &model{validator: v, sampler: sampler, seed: seed}
	first, err := m.firstValid(examples, now)
	if err != nil {
		return nil, cmp.Or(m.err(), err)
	}
	m.ordersRanges = len(reversedRanges(first)) == 0

	b := &builder{model: m, random: rand.New(rand.NewPCG(seed, 1))}
	start := b.build(first)

	start, ok := m.repair(start, nil, nil)
	if !ok {
		return nil, cmp.Or(m.err(), errors.New("none was found that also names each union's alternative"))
	}

	m.minimal = m.withEach(start, func(s *slot) *choice { return s.absent })
	m.full = m.withEach(start, func(s *slot) *choice {
		if start[s.index] == s.absent {
			return s.ordinary
		}
		return nil
	})
	m.findContexts()

	return m, m.err()
}

// firstValid returns a valid input: one of the skill's examples if possible, and otherwise a sample.
func (m *model) firstValid(examples []string, now time.Time) (*jsondoc.Value, error) {
	for _, text := range examples {
		example, _ := jsondoc.Parse(text)
		m.timed(func(deadline time.Time) { example = m.schema.Shape().AsInput(example, deadline) })
		if len(example.Members()) > 0 && m.isValid(example) {
			return example, nil
		}
	}

	first := m.plausible(m.schema.Shape(), "text")
	if m.isValid(first) {
		return first, nil
	}

	first, err := sample.Generate(m.schema, 0, now) // Its error says which part of the schema could not be met.
	if err == nil && !m.isValid(first) {
		err = errors.New("even the smallest that passes is too large to send")
	}

	return first, err
}

// plausible returns a readable value of a shape, or nil.
func (m *model) plausible(shape schema.Shape, name string) (value *jsondoc.Value) {
	m.timed(func(time.Time) { value = m.sampler.Plausible(shape, cmp.Or(name, "text")) })

	if swaps := rangeSwaps(value); len(swaps) > 0 && m.matches(shape, value.Edit(swaps)) {
		return value.Edit(swaps)
	}

	return value
}

// random returns a value of a shape that is likely to differ from the last, or nil.
func (m *model) random(shape schema.Shape, name string) (value *jsondoc.Value) {
	m.timed(func(time.Time) { value = m.sampler.Random(shape, cmp.Or(name, "text")) })
	return value
}

// withEach changes as many of a valid row's slots as it can to the choices that pick returns, which may be nil.
func (m *model) withEach(r row, pick func(*slot) *choice) row {
	var wanted []*choice
	all := slices.Clone(r)
	for _, s := range m.slots {
		if c := pick(s); c != nil {
			wanted = append(wanted, c)
			all[s.index] = c
		}
	}

	if m.isSound(all, nil) {
		return all
	}

	for range 2 { // One change may have to wait for a later one.
		for _, c := range wanted {
			if changed := r.replacing(c); r[c.slot.index] != c && m.isSound(changed, nil) {
				r = changed
			}
		}
	}

	return r
}

// findContexts finds a small valid row for each choice, and drops the choices that have none.
func (m *model) findContexts() {
	for _, s := range m.slots {
		for _, c := range s.choices {
			c.context = m.findContext(c)

			switch {
			case c.context != nil:
				c.id = len(m.choices)
				m.choices = append(m.choices, c)
			case s.isRepeat:
			case c.inward != nil && !c.isExtra || c.kind == listed && c != s.absent:
				m.omit(c.describe(), "No valid input with it was found")
			}
		}
	}

	for _, s := range m.slots {
		s.choices = slices.DeleteFunc(s.choices, func(c *choice) bool { return c.context == nil })
	}
}

func (m *model) findContext(c *choice) row {
	starts := []row{m.minimal, m.full}
	if c.slot.ordinary.context != nil {
		starts[0] = c.slot.ordinary.context
	} else if c.slot.parent != nil && c.slot.holders[0].context != nil {
		starts[0] = c.slot.holders[0].context
	}

	for _, start := range starts {
		if found, ok := m.repair(start.with(c), []*choice{c}, nil); ok {
			return found
		}
	}

	return nil
}

func (m *model) omit(title, reason string) {
	omitted := omission{title: title, reason: reason}
	if !slices.Contains(m.omissions, omitted) {
		m.omissions = append(m.omissions, omitted)
	}
}
