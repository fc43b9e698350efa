package contract

import (
	"cmp"
	"fmt"
	"iter"
	"math"
	"slices"
	"strings"

	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/schema"
)

func only(values ...*jsondoc.Value) iter.Seq[*jsondoc.Value] { return slices.Values(values) }

func (g *generator) propose(s site, kind Kind, keyword, title string, values iter.Seq[*jsondoc.Value]) {
	c := Case{Kind: kind, Title: title, Pointer: s.pointer, Keyword: keyword}
	g.ideas = append(g.ideas, idea{Case: c, around: s.input, values: values, order: len(g.ideas)})
}

// proposeShown is for a value that is short enough to begin the title.
func (g *generator) proposeShown(s site, kind Kind, keyword, remark string, values ...*jsondoc.Value) {
	g.propose(s, kind, keyword, remark, only(values...))
	g.ideas[len(g.ideas)-1].showsValue = true
}

// misfits are values that no framework converts, as many would "5" to a number or 5 to a string.
var misfits = jsondoc.MustParse(`["wrong type", {"wrong": "type"}, ["wrong", "type"]]`).Items()

func (g *generator) proposeTypes(s site, variants []schema.Variant) {
	var types schema.Types
	for _, variant := range variants {
		types |= variant.Shape.Types()
	}

	types = cmp.Or(types, s.shape.Types())
	wrong := slices.DeleteFunc(slices.Clone(misfits), types.Allows)
	if types&schema.Array != 0 {
		slices.Reverse(wrong) // Some take a lone string for a list of one.
	}
	if s.shape.Choices() == nil {
		g.proposeShown(s, Invalid, "type", "of the wrong type", wrong...)
	}
	if s.shape.Nullable() {
		g.proposeShown(s, Valid, "type", "", jsondoc.NewNull())
	}
}

func (g *generator) proposeValues(s site) {
	if choices := s.shape.Choices(); len(choices) > 0 {
		g.proposeChoices(s, choices)
		return
	}

	switch s.value().Kind() {
	case jsondoc.Number:
		g.proposeNumbers(s)
	case jsondoc.String:
		g.proposeTexts(s)
	case jsondoc.Array:
		g.proposeLists(s)
	case jsondoc.Object:
		g.proposeMembers(s)
	default:
	}
}

func (g *generator) proposeChoices(s site, choices []schema.Choice) {
	for _, i := range g.random.Perm(len(choices))[:min(len(choices), maxAlternatives)] {
		g.proposeShown(s, Valid, "enum", "", choices[i].Value)
	}

	outsiders := []*jsondoc.Value{jsondoc.NewString("not-a-choice")}
	switch first := choices[0].Value; first.Kind() {
	case jsondoc.Number:
		outsiders = []*jsondoc.Value{jsondoc.NewInt(len(choices) + 1), jsondoc.NewInt(7), jsondoc.NewInt(977)}
	case jsondoc.Bool:
		outsiders = append([]*jsondoc.Value{jsondoc.NewBool(first.IsFalse())}, outsiders...)
	default:
	}

	g.proposeShown(s, Invalid, "enum", "which is not one of the choices", outsiders...)
}

// end words the lower or the upper end of a range.
type end struct {
	name, beyond, within string
	// short begins its keywords, as in minLength.
	short   string
	outward int
}

var (
	lowerEnd = end{"minimum", "below", "above", "min", -1}
	upperEnd = end{"maximum", "above", "below", "max", 1}
)

func (g *generator) proposeNumbers(s site) {
	for _, edge := range s.shape.Edges() {
		if edge.Limit.Oversized() {
			continue
		}
		if size, _ := edge.Limit.Rat().Float64(); math.Abs(size) > maxNumber {
			continue
		}

		e := lowerEnd
		if edge.Upper {
			e = upperEnd
		}

		limit := "the " + e.name + " of " + human.Line(edge.Limit.Text(), 20)
		inside := "at " + limit
		outside := e.beyond + " " + limit
		if !jsondoc.Equal(edge.Inside, edge.Limit) {
			inside = "just " + e.within + " " + limit
		}
		if jsondoc.Equal(edge.Outside, edge.Limit) {
			outside = "at " + limit + ", which is exclusive"
		}

		g.proposeShown(s, Boundary, e.name, inside, edge.Inside)
		g.proposeShown(s, Invalid, e.name, outside, edge.Outside)
	}

	if between := s.shape.OffStep(s.value()); between != nil {
		g.proposeShown(s, Invalid, "multipleOf", "between the numbers that are allowed", between)
	}
}

// proposeSizes tries each end that the schema states of a count, and one past it.
func (g *generator) proposeSizes(s site, span schema.Span, keyword, noun string, most int, sized func(site, int) iter.Seq[*jsondoc.Value]) {
	at := func(e end, limit int) {
		title := func(size int) string { return nameOf(s.pointer) + " has " + human.Count(size, noun) }
		past := limit + e.outward
		g.propose(s, Boundary, e.short+keyword, title(limit)+", the "+e.name, sized(s, limit))
		g.propose(s, Invalid, e.short+keyword, fmt.Sprintf("%s, %s the %s of %s", title(past), e.beyond, e.name, human.Number(limit)), sized(s, past))
	}

	if span.Min > 0 && span.Min <= most {
		at(lowerEnd, span.Min)
	}
	if span.Max <= most {
		at(upperEnd, span.Max)
	}
}

func (g *generator) proposeTexts(s site) {
	g.proposeSizes(s, s.shape.Length(), "Length", "character", maxCharacters, g.textsOfLength)
	text := []rune(s.value().Str())
	rest := string(text[min(len(text), 1):])
	// Some of these keep the length, which may have limits of its own.
	var spoilt []*jsondoc.Value

	for _, attempt := range []string{"!" + rest, strings.Repeat("!", len(text)), string(text) + "!", strings.Repeat("a", len(text)), strings.Repeat("0", len(text)), " ", ""} {
		spoilt = append(spoilt, jsondoc.NewString(attempt))
	}

	if len(s.shape.Patterns()) > 0 {
		g.proposeShown(s, Invalid, "pattern", "which breaks the pattern", spoilt...)
	}
	if format := s.shape.Format(); schema.FormatExample(format) != "" {
		g.proposeShown(s, Invalid, "format", "which is not a valid "+format, slices.Insert(spoilt, 0, jsondoc.NewString("not valid ("))...)
	}
}

func (g *generator) proposeLists(s site) {
	count := s.shape.ItemCount()
	g.proposeSizes(s, count, "Items", "item", maxItems, g.listsOfLength)
	if s.shape.Unique() && count.Min <= maxItems {
		g.propose(s, Invalid, "uniqueItems", nameOf(s.pointer)+" has the same item twice", func(yield func(*jsondoc.Value) bool) {
			for list := range g.listsOfLength(s, max(count.Min-1, 1)) {
				if !yield(jsondoc.NewArray(append(slices.Clip(list.Items()), list.Items()[0])...)) {
					return
				}
			}
		})
	}
}

const unknownField = "unknownField"

func (g *generator) proposeMembers(s site) {
	required := s.shape.Required()
	members := s.value().Members()
	for _, m := range members[:min(len(members), maxSites)] {
		if member := s.member(m.Key); required[m.Key] {
			g.propose(member, Invalid, "required", nameOf(member.pointer)+" is left out, though required", only(nil))
		}
	}

	if extra := s.member(unknownField); extra.shape.Types() == 0 {
		g.propose(extra, Invalid, "additionalProperties", nameOf(extra.pointer)+" is added, though the schema forbids other fields", only(jsondoc.NewString("sample")))
	}
}
