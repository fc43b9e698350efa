package contract

import (
	"iter"
	"slices"
	"strings"
	"unicode/utf8"

	"a2adesk/core/base/jsondoc"
)

// maxUniqueItemAttempts is how many random items are tried to find one that a list does not have yet.
const maxUniqueItemAttempts = 40

// stringsOfLength yields strings of a length, starting with those most like the node's own.
func (b *inputBuilder) stringsOfLength(n node, length int) iter.Seq[*jsondoc.Value] {
	return func(yield func(*jsondoc.Value) bool) {
		texts := append(resizeString(n.value().Str(), length), b.sampler.Matching(n.shape, length)...)

		for _, text := range texts {
			// An agent that trims its input would see another length.
			isUsable := utf8.RuneCountInString(text) == length && strings.TrimSpace(text) == text
			if isUsable && !yield(jsondoc.NewString(text)) {
				return
			}
		}
	}
}

// resizeString returns ways to cut or pad a string to a length.
func resizeString(text string, length int) []string {
	if text == "" {
		text = "x"
	}

	runes := []rune(text)
	first := string(runes[0])
	last := string(runes[len(runes)-1])
	kept := min(len(runes), length)
	padding := length - kept

	return []string{
		string(runes[:kept]) + strings.Repeat(last, padding),
		strings.Repeat(first, padding) + string(runes[len(runes)-kept:]), // An address must keep its end.
		strings.Repeat("x", length),
	}
}

// listsOfLength yields the node's own list, cut or extended to a length. It yields nothing if it cannot.
func (b *inputBuilder) listsOfLength(n node, length int) iter.Seq[*jsondoc.Value] {
	return func(yield func(*jsondoc.Value) bool) {
		items := slices.Clone(n.value().Items())
		for len(items) < length {
			item := b.nextItem(n, items)
			if item == nil {
				return
			}
			items = append(items, item)
		}

		yield(jsondoc.NewArray(items[:length]...))
	}
}

// listsWithDuplicate yields lists of some distinct items, followed by the first one again.
func (b *inputBuilder) listsWithDuplicate(n node, distinctItems int) iter.Seq[*jsondoc.Value] {
	return func(yield func(*jsondoc.Value) bool) {
		for list := range b.listsOfLength(n, distinctItems) {
			if !yield(appendItem(list, list.Items()[0])) {
				return
			}
		}
	}
}

// nextItem returns an item to append to a list, or nil if it finds none.
func (b *inputBuilder) nextItem(n node, items []*jsondoc.Value) *jsondoc.Value {
	shape := n.shape.Item(len(items))
	if shape.Types() == 0 { // This is past the end of a tuple, where any value is one too many.
		return jsondoc.NewString("sample")
	}

	isForbiddenDuplicate := func(item *jsondoc.Value) bool {
		return item != nil && n.shape.Unique() && jsondoc.Index(items, item) >= 0
	}

	item := b.sampler.Plausible(shape, n.name())
	for attempt := 0; isForbiddenDuplicate(item); attempt++ {
		if attempt == maxUniqueItemAttempts || b.outOfTime() {
			return nil
		}
		item = b.sampler.Random(shape, n.name())
	}

	return item
}
