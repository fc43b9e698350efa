package contract

import (
	"iter"
	"slices"
	"strings"
	"unicode/utf8"

	"a2adesk/core/base/jsondoc"
)

// textsOfLength proposes strings as like the site's own as their length allows.
func (g *generator) textsOfLength(s site, length int) iter.Seq[*jsondoc.Value] {
	return func(yield func(*jsondoc.Value) bool) {
		own := []rune(s.value().Str())
		if len(own) == 0 {
			own = []rune("x")
		}

		kept := min(len(own), length)
		padding := max(length-len(own), 0)
		texts := []string{
			string(own[:kept]) + strings.Repeat(string(own[len(own)-1]), padding),
			strings.Repeat(string(own[0]), padding) + string(own[len(own)-kept:]), // An address must keep its end.
			strings.Repeat("x", length),
		}

		for _, text := range append(texts, g.sampler.Matching(s.shape, length)...) {
			// An agent that trims its input would see another length.
			if utf8.RuneCountInString(text) == length && strings.TrimSpace(text) == text && !yield(jsondoc.NewString(text)) {
				return
			}
		}
	}
}

// listsOfLength proposes the site's own list, cut short or made longer.
func (g *generator) listsOfLength(s site, length int) iter.Seq[*jsondoc.Value] {
	return func(yield func(*jsondoc.Value) bool) {
		items := slices.Clone(s.value().Items())
		for len(items) < length {
			item := g.nextItem(s, items)
			if item == nil {
				return
			}
			items = append(items, item)
		}

		yield(jsondoc.NewArray(items[:length]...))
	}
}

// nextItem returns nil if it finds none.
func (g *generator) nextItem(s site, items []*jsondoc.Value) *jsondoc.Value {
	const attempts = 40
	shape := s.shape.Item(len(items))
	if shape.Types() == 0 { // It is past the end of a tuple, where any value is one too many.
		return jsondoc.NewString("sample")
	}

	item := g.sampler.Plausible(shape, s.name())
	for attempt := 0; item != nil && s.shape.Unique() && jsondoc.Index(items, item) >= 0; attempt++ {
		if attempt == attempts || g.spent() {
			return nil
		}
		item = g.sampler.Random(shape, s.name())
	}

	return item
}
