package contract

import (
	"fmt"
	"iter"
	"math"
	"slices"
	"strings"

	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/schema"
)

func sequenceOf(values ...*jsondoc.Value) iter.Seq[*jsondoc.Value] { return slices.Values(values) }

// propose adds a candidate that tries some values at a node.
func (g *generator) propose(n node, kind Kind, keyword, title string, values iter.Seq[*jsondoc.Value]) {
	g.candidates = append(g.candidates, candidate{
		Case:   Case{Kind: kind, Title: title, Pointer: n.pointer, Keyword: keyword},
		base:   n.input,
		values: values,
		index:  len(g.candidates),
	})
}

// proposeShown is propose for values that are short enough to show in the title, before a remark.
func (g *generator) proposeShown(n node, kind Kind, keyword, remark string, values ...*jsondoc.Value) {
	g.propose(n, kind, keyword, remark, sequenceOf(values...))
	g.candidates[len(g.candidates)-1].showsValue = true
}

// wrongTypeValues are values that no framework coerces, as many would coerce "5" to a number or 5 to a string.
var wrongTypeValues = jsondoc.MustParse(`["wrong type", {"wrong": "type"}, ["wrong", "type"]]`).Items()

func (g *generator) proposeTypes(n node, variants []schema.Variant) {
	var types schema.Types
	for _, variant := range variants {
		types |= variant.Shape.Types()
	}
	if types == 0 {
		types = n.shape.Types()
	}

	wrong := slices.DeleteFunc(slices.Clone(wrongTypeValues), types.Allows)
	if types&schema.Array != 0 {
		slices.Reverse(wrong) // Try the string last, because some frameworks take it as a list of one.
	}

	if n.shape.Choices() == nil {
		g.proposeShown(n, Invalid, "type", "of the wrong type", wrong...)
	}
	if n.shape.Nullable() {
		g.proposeShown(n, Valid, "type", "", jsondoc.NewNull())
	}
}

func (g *generator) proposeValues(n node) {
	if choices := n.shape.Choices(); len(choices) > 0 {
		g.proposeChoices(n, choices)
		return
	}

	switch n.value().Kind() {
	case jsondoc.Number:
		g.proposeNumbers(n)
	case jsondoc.String:
		g.proposeStrings(n)
	case jsondoc.Array:
		g.proposeLists(n)
	case jsondoc.Object:
		g.proposeMembers(n)
	default:
	}
}

func (g *generator) proposeChoices(n node, choices []schema.Choice) {
	shuffled := g.random.Perm(len(choices))
	for _, i := range firstN(shuffled, maxAlternatives) {
		g.proposeShown(n, Valid, "enum", "", choices[i].Value)
	}

	g.proposeShown(n, Invalid, "enum", "which is not one of the choices", likelyNonChoices(choices)...)
}

// likelyNonChoices returns values that are probably not among some choices, preferably of the same type.
func likelyNonChoices(choices []schema.Choice) []*jsondoc.Value {
	first := choices[0].Value
	text := jsondoc.NewString("not-a-choice")

	switch first.Kind() {
	case jsondoc.Number:
		return []*jsondoc.Value{jsondoc.NewInt(len(choices) + 1), jsondoc.NewInt(7), jsondoc.NewInt(977)}
	case jsondoc.Bool:
		opposite := jsondoc.NewBool(first.IsFalse())
		return []*jsondoc.Value{opposite, text}
	default:
		return []*jsondoc.Value{text}
	}
}

// bound holds the words for the lower or the upper end of a range.
type bound struct {
	name    string
	outside string
	inside  string
	// keywordPrefix starts its size keywords, as in minLength.
	keywordPrefix string
	// outwardStep leads from the bound out of the range.
	outwardStep int
}

var (
	lowerBound = bound{name: "minimum", outside: "below", inside: "above", keywordPrefix: "min", outwardStep: -1}
	upperBound = bound{name: "maximum", outside: "above", inside: "below", keywordPrefix: "max", outwardStep: 1}
)

func (g *generator) proposeNumbers(n node) {
	for _, edge := range n.shape.Edges() {
		if !isTooLarge(edge.Limit) {
			g.proposeEdge(n, edge)
		}
	}

	if between := n.shape.OffStep(n.value()); between != nil {
		g.proposeShown(n, Invalid, "multipleOf", "between the numbers that are allowed", between)
	}
}

func isTooLarge(number *jsondoc.Value) bool {
	if number.IsOversized() {
		return true
	}

	approximate, _ := number.Rat().Float64()
	return math.Abs(approximate) > maxNumber
}

// proposeEdge tries the numbers on both sides of a limit.
func (g *generator) proposeEdge(n node, edge schema.Edge) {
	b := lowerBound
	if edge.Upper {
		b = upperBound
	}
	limit := "the " + b.name + " of " + human.Line(edge.Limit.Text(), 20)

	insideRemark := "at " + limit
	if !jsondoc.Equal(edge.Inside, edge.Limit) {
		insideRemark = "just " + b.inside + " " + limit
	}
	g.proposeShown(n, Boundary, b.name, insideRemark, edge.Inside)

	outsideRemark := b.outside + " " + limit
	if jsondoc.Equal(edge.Outside, edge.Limit) {
		outsideRemark = "at " + limit + ", which is exclusive"
	}
	g.proposeShown(n, Invalid, b.name, outsideRemark, edge.Outside)
}

// measure describes how the size of a string, or of a list, is limited and changed.
type measure struct {
	// keywordSuffix ends its keywords, as in minLength.
	keywordSuffix string
	unit          string
	// largestTested is the largest limit that is worth testing.
	largestTested int
	resize        func(n node, size int) iter.Seq[*jsondoc.Value]
}

// proposeSizes tries each limit that the schema puts on a size, and one step past it.
func (g *generator) proposeSizes(n node, allowed schema.Span, m measure) {
	if allowed.Min > 0 && allowed.Min <= m.largestTested {
		g.proposeSizeLimit(n, m, lowerBound, allowed.Min)
	}
	if allowed.Max <= m.largestTested {
		g.proposeSizeLimit(n, m, upperBound, allowed.Max)
	}
}

func (g *generator) proposeSizeLimit(n node, m measure, b bound, limit int) {
	field := describePointer(n.pointer)
	keyword := b.keywordPrefix + m.keywordSuffix

	atTitle := fmt.Sprintf("%s has %s, the %s", field, human.Count(limit, m.unit), b.name)
	g.propose(n, Boundary, keyword, atTitle, m.resize(n, limit))

	past := limit + b.outwardStep
	pastTitle := fmt.Sprintf("%s has %s, %s the %s of %s",
		field, human.Count(past, m.unit), b.outside, b.name, human.Number(limit))
	g.propose(n, Invalid, keyword, pastTitle, m.resize(n, past))
}

func (g *generator) proposeStrings(n node) {
	g.proposeSizes(n, n.shape.Length(), measure{
		keywordSuffix: "Length",
		unit:          "character",
		largestTested: maxCharacters,
		resize:        g.inputs.stringsOfLength,
	})

	corrupted := corruptString(n.value().Str())
	if len(n.shape.Patterns()) > 0 {
		g.proposeShown(n, Invalid, "pattern", "which breaks the pattern", corrupted...)
	}

	if format := n.shape.Format(); schema.FormatExample(format) != "" {
		values := append([]*jsondoc.Value{jsondoc.NewString("not valid (")}, corrupted...)
		g.proposeShown(n, Invalid, "format", "which is not a valid "+format, values...)
	}
}

// corruptString returns variations of a valid string that are likely to break its pattern or format. Some
// keep its length, which may have limits of its own.
func corruptString(valid string) []*jsondoc.Value {
	runes := []rune(valid)
	afterFirst := string(runes[min(len(runes), 1):])

	return []*jsondoc.Value{
		jsondoc.NewString("!" + afterFirst),
		jsondoc.NewString(strings.Repeat("!", len(runes))),
		jsondoc.NewString(string(runes) + "!"),
		jsondoc.NewString(strings.Repeat("a", len(runes))),
		jsondoc.NewString(strings.Repeat("0", len(runes))),
		jsondoc.NewString(" "),
		jsondoc.NewString(""),
	}
}

func (g *generator) proposeLists(n node) {
	allowed := n.shape.ItemCount()
	g.proposeSizes(n, allowed, measure{
		keywordSuffix: "Items",
		unit:          "item",
		largestTested: maxItems,
		resize:        g.inputs.listsOfLength,
	})

	if n.shape.Unique() && allowed.Min <= maxItems {
		title := describePointer(n.pointer) + " has the same item twice"
		distinctItems := max(allowed.Min-1, 1)
		g.propose(n, Invalid, "uniqueItems", title, g.inputs.listsWithDuplicate(n, distinctItems))
	}
}

const unknownField = "unknownField"

func (g *generator) proposeMembers(n node) {
	required := n.shape.Required()
	for _, m := range firstN(n.value().Members(), maxNodes) {
		if required[m.Key] {
			member := n.member(m.Key)
			title := describePointer(member.pointer) + " is left out, though required"
			g.propose(member, Invalid, "required", title, sequenceOf(nil))
		}
	}

	extra := n.member(unknownField)
	if extra.shape.Types() == 0 { // No value is allowed there.
		title := describePointer(extra.pointer) + " is added, though the schema forbids other fields"
		g.propose(extra, Invalid, "additionalProperties", title, sequenceOf(jsondoc.NewString("sample")))
	}
}
