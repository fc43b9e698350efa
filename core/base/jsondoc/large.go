package jsondoc

import (
	"slices"
	"strings"
	"sync"
)

// LargeBytes is the size from which Parse keeps an array or object as its text. A node takes about 100 bytes,
// which is 50 times the text of a digit in an array.
const LargeBytes = 32 << 10

// source is a large array or object, kept as its text. Its small children are built whenever they are asked for,
// and are garbage as soon as the caller drops them.
type source struct {
	text   string
	length int
	count  int
	// nested holds the children that are large too, in order. Without them, each level of a deep value would
	// scan all the levels below it again.
	nested []nestedValue

	indexOnce sync.Once
	index     []uint32

	expandOnce sync.Once
	expanded   *Value
}

type nestedValue struct {
	start int
	value *Value
}

// fromValid returns the value of valid JSON text that has no space around it.
func fromValid(text string) *Value {
	if len(text) < LargeBytes || !isOpening(text[0]) {
		value, _ := buildTree(text, 0)
		return value
	}

	value, _, _ := survey(text, 0)
	return value
}

// survey passes over the array or object that starts at an offset, and counts the values in it.
// It returns a value only if that is large.
func survey(text string, start int) (large *Value, end, count int) {
	var nested []nestedValue
	length := 0
	count = 1

	at := skipSeparators(text, start+1)
	for ; !isClosing(text[at]); at = skipSeparators(text, at) {
		length++
		if text[start] == '{' {
			at = skipSeparators(text, stringEnd(text, at))
		}

		if !isOpening(text[at]) {
			at = scalarEnd(text, at)
			count++
			continue
		}

		child, childEnd, childCount := survey(text, at)
		if child != nil {
			nested = append(nested, nestedValue{start: at - start, value: child})
		}
		at = childEnd
		count += childCount
	}

	end = at + 1
	if end-start < LargeBytes {
		return nil, end, count
	}

	s := &source{text: text[start:end], length: length, count: count, nested: nested}
	return &Value{kind: KindOf(s.text), isLarge: true, source: s}, end, count
}

// IsLarge reports whether a value is, or holds, an array or object that is kept as its text. Walk such a value
// with EachItem, EachMember or Children: Items and Members would build, and keep, a node for all that is in it.
func (v *Value) IsLarge() bool { return v != nil && v.isLarge }

// Tree returns the value with a node for all that is in it. That suits a document which is read many times,
// and it makes Get return the same pointer each time.
func (v *Value) Tree() *Value {
	switch {
	case !v.IsLarge():
		return v
	case v.source != nil:
		tree, _ := buildTree(v.source.text, 0)
		return tree
	default:
		return v.MapChildren(func(_ string, child *Value) *Value { return child.Tree() })
	}
}

// place is where one child is in the text of a source. An item has no key, so its key ends where it starts.
type place struct {
	start      int
	keyEnd     int
	valueStart int
	end        int
	// large is the child, if it is large.
	large *Value
}

// placeAt returns the place of the child that starts at an offset.
func (s *source) placeAt(start int) place {
	p := place{start: start, keyEnd: start, valueStart: start}
	if s.text[0] == '{' {
		p.keyEnd = stringEnd(s.text, start)
		p.valueStart = skipSeparators(s.text, p.keyEnd)
	}

	if len(s.nested) > 0 && isOpening(s.text[p.valueStart]) {
		byStart := func(n nestedValue, start int) int { return n.start - start }
		if i, found := slices.BinarySearchFunc(s.nested, p.valueStart, byStart); found {
			p.large = s.nested[i].value
			p.end = p.valueStart + len(p.large.source.text)
			return p
		}
	}

	p.end = valueEnd(s.text, p.valueStart)
	return p
}

// places yields the place of each child, with its index.
func (s *source) places(yield func(int, place) bool) {
	end := 1
	for i := range s.length {
		p := s.placeAt(skipSeparators(s.text, end))
		if !yield(i, p) {
			return
		}
		end = p.end
	}
}

// keyAt returns the key of the member that starts at an offset.
func (s *source) keyAt(start int) string { return unquote(s.text[start:stringEnd(s.text, start)]) }

func (s *source) child(p place) *Value {
	if p.large != nil {
		return p.large
	}

	value, _ := buildTree(s.text, p.valueStart)
	return value
}

// expand returns the value with a node for each child.
func (s *source) expand() *Value {
	s.expandOnce.Do(func() {
		var items []*Value
		var members []Member
		for _, p := range s.places {
			if s.text[0] == '[' {
				items = append(items, s.child(p))
			} else {
				members = append(members, Pair(s.keyAt(p.start), s.child(p)))
			}
		}
		s.expanded = &Value{items: items, members: members}
	})

	return s.expanded
}

// rewrite returns a copy with each child replaced, or nil if none changed. A nil replacement drops the child.
func (s *source) rewrite(replace func(index int, p place, child *Value) *Value) *Value {
	var out strings.Builder
	unchangedEnd := 1

	for i, p := range s.places {
		child := s.child(p)
		replacement := replace(i, p, child)
		if out.Len() == 0 {
			if replacement == child {
				unchangedEnd = p.end
				continue
			}

			out.Grow(len(s.text) - (p.end - p.valueStart) + len(replacement.String()))
			out.WriteString(s.text[:unchangedEnd])
		}

		if replacement == nil {
			continue
		}
		if out.Len() > 1 {
			out.WriteByte(',')
		}

		out.WriteString(s.text[p.start:p.valueStart])
		if replacement == child {
			out.WriteString(s.text[p.valueStart:p.end])
		} else {
			out.WriteString(replacement.String())
		}
	}

	if out.Len() == 0 {
		return nil
	}

	out.WriteByte(s.text[len(s.text)-1])
	return fromValid(out.String())
}

// with is Value.With for a large object.
func (s *source) with(key string, value *Value) *Value {
	start, found := s.findMember(key)
	if found {
		return s.rewrite(func(_ int, p place, child *Value) *Value {
			if p.start == start {
				return value
			}
			return child
		})
	}
	if value == nil {
		return nil
	}

	comma := ","
	if s.length == 0 {
		comma = ""
	}
	return fromValid(s.text[:len(s.text)-1] + comma + string(AppendString(nil, key)) + ":" + value.String() + "}")
}
