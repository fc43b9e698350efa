package schema

import (
	"slices"

	"a2adesk/core/base/jsondoc"
)

// Choice is one of a fixed set of values.
type Choice struct {
	Value *jsondoc.Value
	Title string
}

func (c Choice) isNull() bool { return c.Value.Kind() == jsondoc.Null }

// Choices returns the values allowed besides null, or nil if they are not a fixed set.
func (s Shape) Choices() []Choice {
	choices, _ := s.Enum()
	return slices.DeleteFunc(choices, Choice.isNull)
}

// Enum returns the values allowed, including null, and whether they are a fixed set. That set may be empty.
func (s Shape) Enum() (choices []Choice, isEnum bool) {
	choices = slices.Clone(s.unionChoices)
	isEnum = s.unionChoices != nil

	for _, n := range s.nodes {
		values := s.Keyword(n, "enum").Items()
		if constant := s.Keyword(n, "const"); constant != nil {
			values = []*jsondoc.Value{constant}
		}
		if values == nil {
			continue
		}

		if isEnum {
			choices = intersect(choices, values)
		} else {
			choices = newChoices(values, n.Get("enumNames").Items())
			isEnum = true
		}
	}

	types := s.DeclaredTypes()
	choices = slices.DeleteFunc(choices, func(c Choice) bool { return !types.Allows(c.Value) })
	return choices, isEnum
}

func newChoices(values, titles []*jsondoc.Value) []Choice {
	var choices []Choice
	for i, value := range values {
		choice := Choice{Value: value, Title: visibleText(value)}
		if i < len(titles) {
			choice.Title = titles[i].Text()
		}
		choices = append(choices, choice)
	}
	return choices
}

// visibleText returns a value's text, or a pair of quotes for the empty string.
func visibleText(value *jsondoc.Value) string {
	if text := value.Text(); text != "" {
		return text
	}
	return `""`
}

// intersect removes the choices that are not among some values.
func intersect(choices []Choice, values []*jsondoc.Value) []Choice {
	allowed := make(map[string]bool, len(values))
	for _, value := range values {
		allowed[ValueKey(value)] = true
	}
	return slices.DeleteFunc(choices, func(c Choice) bool { return !allowed[ValueKey(c.Value)] })
}

// branches returns the shape of each branch of a union on its own. Branches that allow only null are
// left out and reported as hasNull.
func (s Shape) branches(union *jsondoc.Value) (branches []Shape, hasNull bool) {
	allowed := s.DeclaredTypes()
	for _, item := range union.Items() {
		branch := s.schema.ExactShape(s.schema.byValue[item])
		types := branch.DeclaredTypes()
		choices, _ := branch.Enum()

		switch {
		case s.isRuledOutByTag(branch):
		case types == Null, len(choices) == 1 && choices[0].isNull():
			hasNull = true
		case types&allowed != 0 && len(branch.nodes) > 0:
			branches = append(branches, branch)
		}
	}

	return branches, hasNull && allowed&Null != 0
}

// simplified folds away the unions that need no picker: "this or null", and lists of titled constants.
func (s Shape) simplified() Shape {
	for _, union := range s.OpenUnions() {
		branches, hasNull := s.branches(union)
		if hasNull {
			s.unionNull = true
		}

		if len(branches) == 0 && hasNull {
			return s.LimitedTo(Null).Settle(union)
		}
		if len(branches) == 1 {
			return s.Settle(union).AndExact(branches[0].nodes[0]).simplified()
		}
		if choices := constantsOf(branches); choices != nil {
			s.unionChoices = choices
			return s.Settle(union).simplified()
		}
	}

	return s
}

// constantsOf returns the values of all the branches, or nil unless each is a fixed set.
func constantsOf(branches []Shape) []Choice {
	var all []Choice
	for _, branch := range branches {
		choices, isEnum := branch.Enum()
		if !isEnum {
			return nil
		}

		if title := branch.Annotation("title").Str(); title != "" && len(choices) == 1 {
			choices[0].Title = title
		}
		all = append(all, choices...)
	}

	return all
}

// firstN returns at most n items from the start of a list.
func firstN[T any](list []T, n int) []T { return list[:min(len(list), n)] }
