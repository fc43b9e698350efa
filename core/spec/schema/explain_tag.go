package schema

import (
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"a2adesk/core/base/jsondoc"
)

// explainByTag explains a failed union by the branch that the value's tag names, or else by the tag itself.
// Branches has the problems of each. It returns nil if the union has no tag, or if the value need not have one.
func (e explainer) explainByTag(failure *jsonschema.ValidationError, pointer string, branches [][]Problem) []Problem {
	owner := e.schema.NodeAt(pointerOf(failure.SchemaURL))
	if owner == nil {
		return nil
	}

	tag := e.schema.tagOf(owner.Get(failure.ErrorKind.KeywordPath()[0]))
	if tag == nil {
		return nil
	}

	object := e.value.At(pointer)
	if object.Kind() != jsondoc.Object {
		return nil
	}

	tagPointer := jsondoc.Child(pointer, tag.name)
	value := object.Get(tag.name)
	branch := tag.branchOf(value)

	switch {
	case branch >= 0 && len(branches) == len(tag.choices):
		return branches[branch]
	case branch < 0 && value != nil:
		return e.tagProblem(tagPointer, mustBe, tag)
	case value == nil && allRequire(branches, tag, tagPointer):
		return e.tagProblem(tagPointer, RequiredMessage+": ", tag)
	default:
		return nil
	}
}

// allRequire reports whether every object among some failed branches failed for the lack of the tag. There are no
// failed branches if the value fits several, and then too it needs the tag.
func allRequire(branches [][]Problem, tag *unionTag, tagPointer string) bool {
	isMissingTag := func(p Problem) bool {
		return p.Pointer == tagPointer && strings.HasPrefix(p.Message, RequiredMessage)
	}

	for i, problems := range firstN(branches, len(tag.choices)) {
		if tag.choices[i] != nil && !slices.ContainsFunc(problems, isMissingTag) {
			return false
		}
	}

	return true
}

func (e explainer) tagProblem(pointer, prefix string, tag *unionTag) []Problem {
	problem := Problem{Pointer: pointer, Message: prefix + listChoices(slices.Concat(tag.choices...), maxListedChoices)}
	e.tagProblems[problem] = true
	return []Problem{problem}
}

// withOneProblemPerTag drops what the rest of the schema says about a tag that is missing or unknown.
func (e explainer) withOneProblemPerTag(problems []Problem) []Problem {
	isTag := map[string]bool{}
	for _, p := range problems {
		if e.tagProblems[p] {
			isTag[p.Pointer] = true
		}
	}

	return slices.DeleteFunc(problems, func(p Problem) bool { return isTag[p.Pointer] && !e.tagProblems[p] })
}
