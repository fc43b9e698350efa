package mcp

import (
	"cmp"
	"slices"
	"unicode/utf8"

	"github.com/google/jsonschema-go/jsonschema"

	"a2adesk/core/base/jsondoc"
)

const (
	// minItemsShown keeps one large item from taking all the room of a list.
	minItemsShown = 4
	// minItemBytes keeps a list's items large enough to say something.
	minItemBytes = 800
)

// The units of a cut.
const (
	inItems = "items"
	inBytes = "bytes"
	inJSON  = "bytes of JSON"
)

// cut says where a text or a list was shortened.
type cut struct {
	Pointer    string `json:"pointer"`
	NextOffset int    `json:"nextOffset"`
	Total      int    `json:"total"`
	Unit       string `json:"unit"`
}

// fitter shortens a result to a budget of bytes, so that it still matches its schema. It keeps every member of our
// own objects, and the start of each text and list. What an agent has shaped is whole, or else becomes the start of
// its JSON text: data with some members missing would pass for what the agent sent.
type fitter struct {
	cuts []cut
}

func (f *fitter) fit(value *jsondoc.Value, schema *jsonschema.Schema, pointer string, budget int) *jsondoc.Value {
	return f.fitFrom(value, schema, page{Pointer: pointer}, budget)
}

// fitFrom is fit for the rest of a text or a list, from an offset on.
func (f *fitter) fitFrom(value *jsondoc.Value, schema *jsonschema.Schema, from page, budget int) *jsondoc.Value {
	isScalar := value.Kind() == jsondoc.Bool || value.Kind() == jsondoc.Number
	isOurs := schema != nil && schema.Type != ""

	switch {
	case isScalar && isOurs, from.Offset == 0 && sizeOf(value) <= budget:
		return value
	case value.Kind() == jsondoc.String:
		return f.fitText(value.Str(), inBytes, from, budget)
	case !isOurs:
		return f.fitText(value.String(), inJSON, from, budget)
	case value.Kind() == jsondoc.Array:
		return f.fitList(value, schema.Items, from, budget)
	default:
		return f.fitObject(value, schema, from.Pointer, budget)
	}
}

func sizeOf(value *jsondoc.Value) int { return len(value.String()) }

func (f *fitter) fitText(text, unit string, from page, budget int) *jsondoc.Value {
	start := characterStart(text, from.Offset)
	end := characterStart(text, start+max(budget, 0))

	shown := jsondoc.NewString(text[start:end])
	for size := sizeOf(shown); size > budget && end > start; size = sizeOf(shown) {
		end = characterStart(text, start+(end-start)*max(budget, 0)/size) // Escapes take more room than their text.
		shown = jsondoc.NewString(text[start:end])
	}

	if end < len(text) {
		f.cuts = append(f.cuts, cut{Pointer: from.Pointer, NextOffset: end, Total: len(text), Unit: unit})
	}

	return shown
}

// characterStart moves an offset back to where a character starts, or the text ends.
func characterStart(text string, offset int) int {
	offset = min(offset, len(text))
	for offset > 0 && offset < len(text) && !utf8.RuneStart(text[offset]) {
		offset--
	}

	return offset
}

func (f *fitter) fitList(list *jsondoc.Value, itemSchema *jsonschema.Schema, from page, budget int) *jsondoc.Value {
	total := list.Len()
	itemBudget := budget / max(min(total-from.Offset, minItemsShown), 1)
	room := budget - len("[]")

	var shown []*jsondoc.Value
	for i, item := range list.EachItem {
		if i < from.Offset {
			continue
		}

		var inner fitter
		item = inner.fit(item, itemSchema, jsondoc.Item(from.Pointer, i), max(itemBudget-len("[,]"), minItemBytes))

		room -= sizeOf(item) + len(",")
		if room < 0 {
			f.cuts = append(f.cuts, cut{Pointer: from.Pointer, NextOffset: i, Total: total, Unit: inItems})
			break
		}

		shown = append(shown, item)
		f.cuts = append(f.cuts, inner.cuts...)
	}

	return jsondoc.NewArray(shown...)
}

// fitObject keeps the small members whole, and shares what is left evenly among the large ones.
func (f *fitter) fitObject(object *jsondoc.Value, schema *jsonschema.Schema, pointer string, budget int) *jsondoc.Value {
	var members []jsondoc.Member
	var smallestFirst []int
	var sizes []int

	room := budget - len("{}")
	for key, value := range object.EachMember {
		smallestFirst = append(smallestFirst, len(members))
		members = append(members, jsondoc.Pair(key, value))
		sizes = append(sizes, sizeOf(value))
		room -= len(key) + len(`"":,`)
	}
	slices.SortStableFunc(smallestFirst, func(a, b int) int { return cmp.Compare(sizes[a], sizes[b]) })

	for done, i := range smallestFirst {
		member := &members[i]
		share := room / (len(members) - done)

		member.Value = f.fit(member.Value, schema.Properties[member.Key], jsondoc.Child(pointer, member.Key), share)
		room -= sizeOf(member.Value)
	}

	return jsondoc.NewObject(members...)
}
