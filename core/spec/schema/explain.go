package schema

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"

	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
)

// RequiredMessage is the message for a missing value.
const RequiredMessage = "Required"

const maxProblems = 1000

// explainer holds what is needed to explain one failed validation.
type explainer struct {
	schema *Schema
	value  *jsondoc.Value
	picks  ChosenVariants
	// tagProblems are those that list the values of a tag.
	tagProblems map[Problem]bool
}

// explain turns the library's tree of failures into problems, in the order of the value's members.
func (s *Schema) explain(failure *jsonschema.ValidationError, value *jsondoc.Value, picks ChosenVariants) []Problem {
	e := explainer{schema: s, value: value, picks: picks, tagProblems: map[Problem]bool{}}
	problems := e.withOneProblemPerTag(e.appendProblems(nil, failure))
	slices.SortStableFunc(problems, func(a, b Problem) int {
		return strings.Compare(a.Pointer, b.Pointer)
	})
	problems = distinctBy(problems, func(p Problem) Problem { return p })

	indexes := make(map[string][]int, len(problems))
	for _, p := range problems {
		indexes[p.Pointer] = indexPath(value, p.Pointer)
	}
	slices.SortStableFunc(problems, func(a, b Problem) int {
		return slices.Compare(indexes[a.Pointer], indexes[b.Pointer])
	})

	return problems
}

// indexPath returns the rank of each step of a pointer within its parent. A missing key comes last.
func indexPath(value *jsondoc.Value, pointer string) []int {
	var path []int
	for _, key := range jsondoc.SplitPointer(pointer) {
		child := value.At(jsondoc.Child("", key))

		var index int
		switch {
		case child == nil:
			index = math.MaxInt
		case value.Kind() == jsondoc.Array:
			index, _ = strconv.Atoi(key)
		default:
			index = value.Rank(key)
		}

		path = append(path, index)
		value = child
	}

	return path
}

// instancePointer returns the pointer to the value that failed.
func instancePointer(failure *jsonschema.ValidationError) string {
	return jsondoc.Child("", failure.InstanceLocation...)
}

func (e explainer) appendProblems(problems []Problem, failure *jsonschema.ValidationError) []Problem {
	if len(problems) >= maxProblems {
		return problems
	}

	pointer := instancePointer(failure)
	appendForKeys := func(keys []string, message string) []Problem {
		for _, key := range firstN(keys, maxProblems) {
			problems = append(problems, Problem{Pointer: jsondoc.Child(pointer, key), Message: message})
		}
		return problems
	}

	switch k := failure.ErrorKind.(type) {
	case *kind.Schema, *kind.Group, *kind.Reference, *kind.AllOf:
		for _, cause := range failure.Causes {
			problems = e.appendProblems(problems, cause)
		}
		return problems
	case *kind.AnyOf, *kind.OneOf:
		return append(problems, e.explainUnion(failure, pointer)...)
	case *kind.Required:
		return appendForKeys(k.Missing, RequiredMessage)
	case *kind.Dependency:
		return appendForKeys(k.Missing, RequiredMessage+" when "+k.Prop+" is set")
	case *kind.DependentRequired:
		return appendForKeys(k.Missing, RequiredMessage+" when "+k.Prop+" is set")
	case *kind.AdditionalProperties:
		return appendForKeys(k.Properties, "The schema has no such field")
	case *kind.PropertyNames:
		return appendForKeys([]string{k.Property}, "This name is not allowed")
	case *kind.Format, *kind.Pattern:
		message := e.schema.textFailureMessage(e.schema.NodeAt(pointerOf(failure.SchemaURL)), failureMessage(k))
		return append(problems, Problem{Pointer: pointer, Message: message})
	default:
		return append(problems, Problem{Pointer: pointer, Message: failureMessage(failure.ErrorKind)})
	}
}

// explainUnion explains a failed union by the branch that its tag names, or that the user picked or most likely meant.
func (e explainer) explainUnion(failure *jsonschema.ValidationError, pointer string) []Problem {
	branchProblems := make([][]Problem, len(failure.Causes))
	for i, branch := range failure.Causes {
		branchProblems[i] = e.appendProblems(nil, branch)
	}

	if problems := e.explainByTag(failure, pointer, branchProblems); problems != nil {
		return problems
	}
	if len(failure.Causes) == 0 {
		return []Problem{{Pointer: pointer, Message: "Fits more than one alternative, but must fit exactly one"}}
	}

	union := failedUnion{pointer: pointer, expected: map[string][]string{}}
	for i, branch := range failure.Causes {
		if isPicked(branch, e.picks[pointer]) {
			return branchProblems[i]
		}
		union.addBranch(branch, branchProblems[i])
	}

	return union.problems()
}

func isPicked(branch *jsonschema.ValidationError, picked []Variant) bool {
	return slices.ContainsFunc(picked, func(v Variant) bool {
		return v.branch != nil && v.branch.Pointer == pointerOf(branch.SchemaURL)
	})
}

// A branch costs 1 for each problem, plus these for a wrong type or constant. The cheapest is the one meant.
const (
	// valueMismatchCost is for the union's value as a whole. It outweighs any number of other problems.
	valueMismatchCost = 2 * maxProblems
	// fieldMismatchCost is for a field, which is likely the one that tells the branches apart.
	fieldMismatchCost = 10
)

// failedUnion gathers the problems of each branch of a union.
type failedUnion struct {
	pointer  string
	branches int
	// expected holds, by pointer, the type or constant that each branch asks for there.
	expected map[string][]string
	// missing holds a field for each branch whose only problem is that the field is missing.
	missing []string

	best     []Problem
	bestCost int
}

func (u *failedUnion) addBranch(branch *jsonschema.ValidationError, problems []Problem) {
	u.branches++

	cost := len(problems)
	for _, p := range problems {
		expected, hasPrefix := strings.CutPrefix(p.Message, mustBe)
		if !hasPrefix || !isMismatchAt(branch, p.Pointer) {
			continue
		}

		u.expected[p.Pointer] = append(u.expected[p.Pointer], expected)
		if p.Pointer == u.pointer {
			cost += valueMismatchCost
		} else {
			cost += fieldMismatchCost
		}
	}

	if len(problems) == 1 && problems[0].Message == RequiredMessage {
		u.missing = append(u.missing, strings.TrimPrefix(problems[0].Pointer, u.pointer+"/"))
	}

	if u.best == nil || cost < u.bestCost {
		u.best = problems
		u.bestCost = cost
	}
}

// problems returns one combined problem if every branch fails in the same way, or else the best branch's.
func (u *failedUnion) problems() []Problem {
	for _, p := range u.best {
		if expected := u.expected[p.Pointer]; len(expected) == u.branches {
			options := human.JoinOr(slices.Compact(expected))
			return []Problem{{Pointer: p.Pointer, Message: mustBe + human.Line(options, 200)}}
		}
	}

	if len(u.missing) == u.branches {
		if fields := slices.Compact(u.missing); len(fields) > 1 {
			return []Problem{{Pointer: u.pointer, Message: "Needs " + human.Line(human.JoinOr(fields), 200)}}
		}
	}

	return u.best
}

// isMismatchAt reports whether the value at a pointer failed by its type or constant, and not by a bound.
func isMismatchAt(failure *jsonschema.ValidationError, pointer string) bool {
	switch failure.ErrorKind.(type) {
	case *kind.Type, *kind.Const, *kind.Enum:
		return instancePointer(failure) == pointer
	}

	return slices.ContainsFunc(failure.Causes, func(cause *jsonschema.ValidationError) bool {
		return isMismatchAt(cause, pointer)
	})
}
