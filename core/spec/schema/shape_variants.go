package schema

import (
	"slices"
	"strconv"
	"strings"

	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
)

// Variant is one branch of a union, or one type of several.
type Variant struct {
	Title string
	Shape Shape
	// Tag has no value unless the variant is an object in a tagged union.
	Tag Tag
	// branch is nil for a type.
	branch *Node
}

// Variants returns the alternatives that a person must pick from, or nil if there is only one.
func (s Shape) Variants() []Variant {
	if _, isEnum := s.Enum(); isEnum {
		return nil
	}

	for _, union := range s.OpenUnions() {
		// A union such as "needs a or needs b" changes no field, so it is left to validation.
		if branches, _ := s.branches(union); slices.ContainsFunc(branches, s.isRestructuredBy) {
			return s.VariantsOf(union)
		}
	}

	types := s.Types()
	singles := (types &^ Null).Each()
	if types == Any || len(singles) < 2 {
		return nil
	}

	variants := make([]Variant, len(singles))
	for i, single := range singles {
		narrowed := s.LimitedTo(single)
		narrowed.unionNull = false
		variants[i] = Variant{Title: human.Label(narrowed.TypeName()), Shape: narrowed}
	}

	return variants
}

// isRestructuredBy reports whether choosing a branch would change the shape's type or its fields.
func (s Shape) isRestructuredBy(branch Shape) bool {
	if types := branch.DeclaredTypes(); types != Any && types != s.DeclaredTypes() {
		return true
	}
	return branch.Annotation("properties") != nil || branch.Annotation("items") != nil || len(branch.OpenUnions()) > 0
}

// VariantsOf returns a variant for each branch of one of the shape's open unions, except null.
func (s Shape) VariantsOf(union *jsondoc.Value) []Variant {
	branches, _ := s.branches(union)
	base := s.Settle(union)
	base.unionNull = false

	tag := s.schema.tagOf(union)

	var variants []Variant
	for _, branch := range branches {
		n := branch.nodes[0]
		if tag != nil && branch.allowsObject() {
			choices := tag.choices[slices.Index(union.Items(), n.Value)]
			variants = append(variants, base.taggedVariants(n, tag.name, choices)...)
		} else {
			shape := base.AndExact(n).simplified()
			variants = append(variants, Variant{Title: branch.VariantTitle(), Shape: shape, branch: n})
		}
	}

	if tag != nil {
		preferOwnTitles(variants)
	}
	numberRepeatedTitles(variants)

	return variants
}

func numberRepeatedTitles(variants []Variant) {
	taken := map[string]bool{}
	for i := range variants {
		if taken[variants[i].Title] {
			variants[i].Title += " " + strconv.Itoa(i+1)
		}
		taken[variants[i].Title] = true
	}
}

// VariantTitle names the shape as a branch of a union. It prefers the title, then the name of the
// definition, then the value of a constant property, then the first properties, then the type.
func (s Shape) VariantTitle() string {
	const (
		maxSearched = 8
		maxListed   = 3
	)

	if title := s.Annotation("title").Str(); title != "" {
		return title
	}
	if name := s.refName(); name != "" {
		return name
	}

	names := s.Names()
	if len(names) == 0 {
		return human.Label(s.plainTypeName())
	}

	for _, name := range firstN(names, maxSearched) {
		if choices := s.Property(name).Choices(); len(choices) == 1 {
			return human.Label(choices[0].Title)
		}
	}

	return "With " + strings.Join(firstN(names, maxListed), ", ")
}

// refName returns the name under which the shape was defined, such as "Room".
func (s Shape) refName() string {
	for _, n := range s.nodes {
		if len(n.Refs) == 0 {
			continue
		}
		if name := definitionName(n.Refs[0]); name != "" && name != baseKeyword {
			return name
		}
	}
	return ""
}

// taggedVariants returns a variant for each value that the tag has in a branch. Each is titled by that value.
func (s Shape) taggedVariants(branch *Node, name string, choices []Choice) []Variant {
	variants := make([]Variant, len(choices))
	for i, choice := range choices {
		tag := Tag{Name: name, Value: choice.Value}
		tagged := s
		tagged.tags = append(slices.Clip(s.tags), tag)

		variants[i] = Variant{
			Title:  human.Label(choice.Title),
			Shape:  tagged.AndExact(branch).simplified(),
			Tag:    tag,
			branch: branch,
		}
	}

	return variants
}

// preferOwnTitles gives each tagged variant its subschema's title, unless other variants have that subschema too.
// They do if it is their common parent, or if it has several values of the tag.
func preferOwnTitles(variants []Variant) {
	users := map[*Node]int{}
	for _, variant := range variants {
		for _, n := range variant.Shape.nodes {
			users[n]++
		}
	}

	for i, variant := range variants {
		titled := slices.IndexFunc(variant.Shape.nodes, func(n *Node) bool {
			return users[n] == 1 && n.Get("title").Str() != ""
		})
		if titled >= 0 && variant.Tag.Value != nil {
			variants[i].Title = variant.Shape.nodes[titled].Get("title").Str()
		}
	}
}

// NamedVariant returns the index of the variant that a value's tag names, or -1.
func NamedVariant(variants []Variant, value *jsondoc.Value) int {
	return slices.IndexFunc(variants, func(v Variant) bool {
		return v.Tag.Value != nil && jsondoc.Equal(v.Tag.Value, value.Get(v.Tag.Name))
	})
}
