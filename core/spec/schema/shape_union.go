package schema

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
)

// Choice is one of a fixed set of values.
type Choice struct {
	Value *jsondoc.Value
	Title string
}

// Variant is one alternative of a union, or one type of several.
type Variant struct {
	Title  string
	Shape  Shape
	branch *node
}

// Choices returns the values allowed besides null, or nil if they are not a fixed set.
func (s Shape) Choices() []Choice {
	choices, _ := s.enumeration()
	return slices.DeleteFunc(choices, func(c Choice) bool { return c.Value.Kind() == jsondoc.Null })
}

func (s Shape) enumeration() (choices []Choice, closed bool) {
	choices = slices.Clone(s.unionChoices)
	closed = s.unionChoices != nil
	for _, n := range s.parts {
		values := s.keyword(n, "enum").Items()
		titles := n.Get("enumNames").Items()
		if constant := s.keyword(n, "const"); constant != nil {
			values = []*jsondoc.Value{constant}
		}

		switch {
		case values == nil:
		case closed:
			allowed := make(map[string]bool, len(values))
			for _, value := range values {
				allowed[value.String()] = true
			}
			choices = slices.DeleteFunc(choices, func(c Choice) bool { return !allowed[c.Value.String()] })
		default:
			closed = true
			for i, value := range values {
				choice := Choice{value, cmp.Or(value.Text(), `""`)}
				if i < len(titles) {
					choice.Title = titles[i].Text()
				}
				choices = append(choices, choice)
			}
		}
	}

	types := s.declared()
	return slices.DeleteFunc(choices, func(c Choice) bool { return !types.Allows(c.Value) }), closed
}

// unions returns the oneOf and anyOf lists that are still open.
func (s Shape) unions() []*jsondoc.Value {
	return slices.DeleteFunc(append(s.values("oneOf"), s.values("anyOf")...),
		func(union *jsondoc.Value) bool { return slices.Contains(s.settled, union) })
}

func (s Shape) settle(union *jsondoc.Value) Shape {
	s.settled = append(slices.Clone(s.settled), union)
	return s
}

// branches reads each alternative of a union alone, and sets the ones that are only null apart.
func (s Shape) branches(union *jsondoc.Value) (branches []Shape, hasNull bool) {
	for _, item := range union.Items() {
		branch := Shape{schema: s.schema}.flat(s.schema.byValue[item])
		choices, _ := branch.enumeration()
		switch {
		case branch.declared() == Null, len(choices) == 1 && choices[0].Value.Kind() == jsondoc.Null:
			hasNull = true
		case branch.declared()&s.declared() != 0 && len(branch.parts) > 0:
			branches = append(branches, branch)
		}
	}

	return branches, hasNull && s.declared()&Null != 0
}

// simplified folds away the unions that need no picker: "this or null", and lists of titled constants.
func (s Shape) simplified() Shape {
	for _, union := range s.unions() {
		branches, hasNull := s.branches(union)
		s.unionNull = s.unionNull || hasNull
		switch choices := constantsOf(branches); {
		case len(branches) == 0 && hasNull:
			s.excluded = Any &^ Null
			return s.settle(union)
		case len(branches) == 1:
			return s.settle(union).and(branches[0].parts[0])
		case choices != nil:
			s.unionChoices = choices
			return s.settle(union).simplified()
		}
	}

	return s
}

func constantsOf(branches []Shape) []Choice {
	var all []Choice
	for _, branch := range branches {
		choices, closed := branch.enumeration()
		if !closed {
			return nil
		}
		if title := branch.Annotation("title").Str(); title != "" && len(choices) == 1 {
			choices[0].Title = title
		}

		all = append(all, choices...)
	}

	return all
}

// Variants returns the alternatives that a person must pick from, or nil if there is only one.
func (s Shape) Variants() []Variant {
	if _, closed := s.enumeration(); closed {
		return nil
	}

	for _, union := range s.unions() {
		// A union such as "needs a or needs b" changes no field, so it is left to validation.
		if branches, _ := s.branches(union); slices.ContainsFunc(branches, func(b Shape) bool {
			return b.declared() != Any && b.declared() != s.declared() ||
				b.Annotation("properties") != nil || b.Annotation("items") != nil || len(b.unions()) > 0
		}) {
			return s.variantsOf(union)
		}
	}

	types := s.Types()
	each := (types &^ Null).Each()
	if types == Any || len(each) < 2 {
		return nil
	}

	variants := make([]Variant, len(each))
	for i, single := range each {
		narrowed := s
		narrowed.excluded = Any &^ single
		narrowed.unionNull = false
		variants[i] = Variant{Title: human.Label(narrowed.TypeName()), Shape: narrowed}
	}

	return variants
}

func (s Shape) variantsOf(union *jsondoc.Value) []Variant {
	branches, _ := s.branches(union)
	base := s.settle(union)
	base.unionNull = false
	variants := make([]Variant, len(branches))
	taken := map[string]bool{}
	for i, branch := range branches {
		title := branch.variantTitle()
		if taken[title] {
			title += " " + strconv.Itoa(i+1)
		}
		taken[title] = true
		variants[i] = Variant{title, base.and(branch.parts[0]), branch.parts[0]}
	}

	return variants
}

func (s Shape) variantTitle() string {
	if title := cmp.Or(s.Annotation("title").Str(), s.refName()); title != "" {
		return title
	}

	names := s.Names()
	names = names[:min(len(names), 8)]
	for _, name := range names {
		if choices := s.Property(name).Choices(); len(choices) == 1 {
			return human.Label(choices[0].Title)
		}
	}

	if len(names) > 0 {
		return "With " + strings.Join(names[:min(len(names), 3)], ", ")
	}

	return human.Label(s.plainTypeName())
}

// refName returns the name under which the shape was defined, such as "Room".
func (s Shape) refName() string {
	for _, n := range s.parts {
		if len(n.refs) > 0 && n.refs[0].at != "" {
			keys := jsondoc.Keys(n.refs[0].at)
			return keys[len(keys)-1]
		}
	}
	return ""
}
