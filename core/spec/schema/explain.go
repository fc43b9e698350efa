package schema

import (
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"

	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
)

// Required is the message for a missing value.
const Required = "Required"

const maxProblems = 1000

// explain turns the library's tree of failures into problems, in the order of the value.
func explain(failure *jsonschema.ValidationError, value *jsondoc.Value, picks Picks) []Problem {
	problems := flatten(failure, picks, nil)
	slices.SortStableFunc(problems, func(a, b Problem) int { return strings.Compare(a.Pointer, b.Pointer) })
	problems = slices.Compact(problems)
	positions := make(map[string][]int, len(problems))
	for _, p := range problems {
		positions[p.Pointer] = position(value, p.Pointer)
	}

	slices.SortStableFunc(problems, func(a, b Problem) int { return slices.Compare(positions[a.Pointer], positions[b.Pointer]) })
	return problems
}

// position gives a pointer's place in the document, with missing keys last.
func position(value *jsondoc.Value, pointer string) []int {
	var path []int
	for _, key := range jsondoc.Keys(pointer) {
		child := value.At(jsondoc.Child("", key))
		i := max(slices.Index(value.Items(), child),
			slices.IndexFunc(value.Members(), func(m jsondoc.Member) bool { return m.Key == key }))
		if child == nil {
			i = value.Len()
		}

		path = append(path, i)
		value = child
	}

	return path
}

func flatten(e *jsonschema.ValidationError, picks Picks, out []Problem) []Problem {
	if len(out) >= maxProblems {
		return out
	}

	at := jsondoc.Child("", e.InstanceLocation...)
	each := func(keys []string, message string) []Problem {
		for _, key := range keys[:min(len(keys), maxProblems)] {
			out = append(out, Problem{jsondoc.Child(at, key), message})
		}
		return out
	}

	switch k := e.ErrorKind.(type) {
	case *kind.Schema, *kind.Group, *kind.Reference, *kind.AllOf:
		for _, cause := range e.Causes {
			out = flatten(cause, picks, out)
		}
		return out
	case *kind.AnyOf, *kind.OneOf:
		if len(e.Causes) == 0 {
			return append(out, Problem{at, "Fits more than one alternative, but must fit exactly one"})
		}
		return append(out, closestBranch(e, at, picks)...)
	case *kind.Required:
		return each(k.Missing, Required)
	case *kind.Dependency:
		return each(k.Missing, Required+" when "+k.Prop+" is set")
	case *kind.DependentRequired:
		return each(k.Missing, Required+" when "+k.Prop+" is set")
	case *kind.AdditionalProperties:
		return each(k.Properties, "The schema has no such field")
	case *kind.PropertyNames:
		return each([]string{k.Property}, "This name is not allowed")
	}

	return append(out, Problem{at, plainWords(e.ErrorKind)})
}

// closestBranch explains a failed union by the alternative that the user picked or most likely meant.
func closestBranch(e *jsonschema.ValidationError, at string, picks Picks) []Problem {
	var best []Problem
	var missing []string
	wanted := map[string][]string{} // By pointer, the type or constant that each alternative asks for.
	bestCost := 0
	for _, cause := range e.Causes {
		problems := flatten(cause, picks, nil)
		if slices.ContainsFunc(picks[at], func(v Variant) bool { return v.branch != nil && isUnder(cause.SchemaURL, v.branch) }) {
			return problems
		}

		cost := len(problems)
		for _, p := range problems {
			expectation, isMismatch := strings.CutPrefix(p.Message, mustBe)
			isMismatch = isMismatch && isMismatchKind(cause, p.Pointer)
			if isMismatch {
				wanted[p.Pointer] = append(wanted[p.Pointer], expectation)
			}

			switch {
			case isMismatch && p.Pointer == at:
				cost += 2 * maxProblems
			case isMismatch:
				cost += 10 // Likely the field that tells the alternatives apart.
			case p.Message == Required && len(problems) == 1:
				missing = append(missing, strings.TrimPrefix(p.Pointer, at+"/"))
			}
		}

		if best == nil || cost < bestCost {
			best = problems
			bestCost = cost
		}
	}

	for _, p := range best {
		if asked := wanted[p.Pointer]; len(asked) == len(e.Causes) {
			return []Problem{{p.Pointer, mustBe + human.Line(human.Or(slices.Compact(asked)), 200)}}
		}
	}

	if len(missing) == len(e.Causes) {
		missing = slices.Compact(missing)
		if len(missing) > 1 {
			return []Problem{{at, "Needs " + human.Line(human.Or(missing), 200)}}
		}
	}

	return best
}

func isUnder(location string, branch *Node) bool { return pointerOf(location) == branch.Pointer }

// isMismatchKind reports whether the failure at a pointer is of the type or the constant, not of a bound.
func isMismatchKind(e *jsonschema.ValidationError, pointer string) bool {
	switch e.ErrorKind.(type) {
	case *kind.Type, *kind.Const, *kind.Enum:
		return jsondoc.Child("", e.InstanceLocation...) == pointer
	}
	return slices.ContainsFunc(e.Causes, func(cause *jsonschema.ValidationError) bool { return isMismatchKind(cause, pointer) })
}
