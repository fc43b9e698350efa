package contract

import (
	"cmp"
	"slices"
	"strings"

	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/schema"
)

// These bound the search in a large or recursive schema.
const (
	maxSites        = 400
	maxDepth        = 5
	maxAlternatives = 12
)

// site is a place in an input, with a valid input that has a value there and little else.
type site struct {
	pointer string
	shape   schema.Shape
	input   *jsondoc.Value
}

func (s site) value() *jsondoc.Value { return s.input.At(s.pointer) }

func (s site) name() string {
	return cmp.Or(s.pointer[strings.LastIndexByte(s.pointer, '/')+1:], "text")
}

func (s site) with(value *jsondoc.Value) site {
	s.input = put(s.input, s.pointer, value)
	return s
}

func (s site) member(name string) site {
	return site{jsondoc.Child(s.pointer, name), s.shape.Property(name), s.input}
}

func (s site) item(index int) site {
	return site{jsondoc.Item(s.pointer, index), s.shape.Item(index), s.input}
}

// put is Edit that can also add a member or a last item.
func put(input *jsondoc.Value, pointer string, value *jsondoc.Value) *jsondoc.Value {
	if pointer != "" && input.At(pointer) == nil {
		cut := strings.LastIndexByte(pointer, '/')
		if parent := input.At(pointer[:cut]); parent.Kind() == jsondoc.Array {
			value = jsondoc.NewArray(append(slices.Clip(parent.Items()), value)...)
		} else {
			value = parent.With(jsondoc.Keys(pointer[cut:])[0], value)
		}

		pointer = pointer[:cut]
	}

	return input.Edit(map[string]*jsondoc.Value{pointer: value})
}

// explore gathers ideas level by level, so that the bound on sites cuts the deepest.
func (g *generator) explore(whole site) {
	typed := map[string]bool{} // The branches of a union share their pointer.
	for queue := []site{whole}; len(queue) > 0 && !g.spent(); queue = queue[1:] {
		s := queue[0]
		s.shape = s.shape.Given(s.value(), g.deadline)
		variants := s.shape.Variants()
		if s.pointer != "" && !typed[s.pointer] { // Before 1.0 a data part can only hold an object.
			typed[s.pointer] = true
			g.proposeTypes(s, variants)
		}

		if len(variants) > 0 {
			queue = append(queue, g.alternatives(s, variants)...)
			continue
		}

		g.proposeValues(s)
		if strings.Count(s.pointer, "/") < maxDepth && s.shape.Choices() == nil {
			queue = append(queue, g.children(s)...)
		}
	}
}

func (g *generator) alternatives(s site, variants []schema.Variant) (sites []site) {
	for _, variant := range variants[:min(len(variants), maxAlternatives)] {
		s.shape = variant.Shape
		if branch, ok := g.occupy(s); ok {
			g.propose(branch, Valid, "anyOf", nameOf(s.pointer)+" as "+human.Line(variant.Title, 60), only(branch.value()))
			sites = append(sites, branch)
		}
	}
	return sites
}

func (g *generator) children(s site) (sites []site) {
	var places []site
	switch s.value().Kind() {
	case jsondoc.Object:
		for _, name := range fieldsOf(s) {
			places = append(places, s.member(name))
		}
	case jsondoc.Array:
		for i := range min(max(s.shape.TupleLen(), 1), s.value().Len()+1, maxAlternatives) {
			places = append(places, s.item(i))
		}
	default:
	}

	for _, place := range places {
		if child, ok := g.occupy(place); ok {
			sites = append(sites, child)
		}
	}

	return sites
}

// fieldsOf names the members of an object that a caller may set, and one of a map's.
func fieldsOf(s site) []string {
	names := s.shape.Names()
	if members := s.value().Members(); len(names) == 0 && len(members) > 0 {
		return []string{members[0].Key}
	}

	return slices.DeleteFunc(names[:min(len(names), maxSites)], func(name string) bool {
		field := s.shape.Property(name)
		return s.value().Get(name) == nil && (field.Annotation("readOnly").IsTrue() || field.Annotation("deprecated").IsTrue())
	})
}

// occupy gives a site a value of its shape: the one that is there, the full input's, or a new one.
func (g *generator) occupy(s site) (site, bool) {
	g.sites++
	if g.sites > maxSites || g.spent() {
		return s, false
	}

	fits := func(value *jsondoc.Value) bool {
		return value.Kind() > jsondoc.Null && s.shape.Matches(value, g.deadline)
	}
	if fits(s.value()) {
		return s, true
	}

	value := g.full.At(s.pointer)
	if !fits(value) {
		value = g.sampler.Plausible(s.shape, s.name())
	}
	if value == nil {
		return s, false
	}

	s = s.with(value)
	if !g.passes(s.input) { // It may need other fields beside it.
		s.input = g.full
		if !fits(s.value()) {
			return s, false
		}
	}

	s.input = g.inOrder(g.pared(s), s.pointer)
	return s, true
}

// filled returns the input with the fields that an example left out.
func (g *generator) filled(whole site) *jsondoc.Value {
	if whole.value().Kind() != jsondoc.Object {
		return whole.input
	}

	for _, name := range fieldsOf(whole) {
		if field := whole.member(name); field.value() == nil && !g.spent() {
			if more := field.with(g.sampler.Plausible(field.shape, name)).input; g.passes(more) {
				whole.input = g.inOrder(more, field.pointer)
			}
		}
	}

	return whole.input
}

// pared returns the input without the members that it can do without, at a site and below.
func (g *generator) pared(s site) *jsondoc.Value {
	required := s.shape.Required()
	bare := s.value().MapChildren(func(name string, member *jsondoc.Value) *jsondoc.Value {
		if s.value().Kind() == jsondoc.Object && !required[name] {
			return nil
		}
		return member
	})

	if bare.Len() < s.value().Len() && g.passes(s.with(bare).input) {
		s = s.with(bare)
	}

	for _, m := range s.value().Members() {
		if g.spent() {
			break
		}

		if member := s.member(m.Key); !required[m.Key] && g.passes(member.with(nil).input) {
			s.input = member.with(nil).input
		} else if m.Value.Len() > 0 {
			s.input = g.pared(member)
		}
	}

	for i := range min(len(s.value().Items()), maxItems) {
		s.input = g.pared(s.item(i))
	}

	return s.input
}
