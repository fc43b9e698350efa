package yamldoc_test

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"

	"a2adesk/core/base/jsondoc"
)

// author writes a random document as people do, and notes where each value is.
type author struct {
	*rand.Rand
	step     int
	dashStep int
	lines    []string
	spots    []spot
	serial   int
}

// spot is a value in a written document.
type spot struct {
	pointer string
	// The value's entry, with the comments right above it, has the lines from first up to end. Its key is on line.
	first, line, end int
	isShortScalar    bool
}

func newAuthor(seed int) *author {
	a := &author{Rand: rand.New(rand.NewPCG(uint64(seed), 0))}
	a.step = pick(a, 2, 2, 3, 4)
	a.dashStep = pick(a, 0, a.step)
	return a
}

func pick[T any](a *author, choices ...T) T { return choices[a.IntN(len(choices))] }

func (a *author) word() string {
	a.serial++
	return pick(a, "w", "é", "東") + strconv.Itoa(a.serial)
}

func (a *author) trailingComment() string {
	return pick(a, "", "", " # "+a.word(), "   # it's: ["+a.word())
}

func (a *author) add(column int, text string) {
	a.lines = append(a.lines, strings.Repeat(" ", column)+text)
}

// block writes a list or an object. Its first line starts with prefix, if there is one.
func (a *author) block(pointer string, isList bool, column int, prefix string, depth int) *jsondoc.Value {
	var items []*jsondoc.Value
	var members []jsondoc.Member

	for i := range 1 + a.IntN(4) {
		if prefix == "" && a.IntN(5) == 0 {
			a.add(0, "")
		}

		first := len(a.lines)
		if prefix == "" && a.IntN(4) == 0 {
			a.add(column, "# "+a.word())
		}

		head := fmt.Sprintf("%-*s", column, prefix)
		prefix = ""

		if isList {
			items = append(items, a.entry(jsondoc.Item(pointer, i), head+"-", first, depth))
			continue
		}

		key := a.word()
		head += pick(a, key, key, `"`+key+`"`, "'"+key+"'") + ":"
		members = append(members, jsondoc.Pair(key, a.entry(jsondoc.Child(pointer, key), head, first, depth)))
	}

	if isList {
		return jsondoc.NewArray(items...)
	}
	return jsondoc.NewObject(members...)
}

func (a *author) entry(pointer, head string, first, depth int) (value *jsondoc.Value) {
	s := spot{pointer: pointer, first: first, line: len(a.lines)}
	isItem := strings.HasSuffix(head, "-")

	column := len(head) - len(strings.TrimLeft(head, " -"))
	if isItem {
		column = len(head) - 1
	}

	switch choice := a.IntN(7 + 4*min(depth, 1)); {
	case choice < 4:
		var text string
		text, value = a.scalar()
		a.add(0, head+" "+text+a.trailingComment())
		s.isShortScalar = true
	case choice == 4:
		var text string
		text, value = a.flow(pointer, 2)
		a.add(0, head+" "+text+a.trailingComment())
	case choice < 7:
		value = a.longValue(head, column+a.step, isItem)
	case isItem:
		value = a.block(pointer, choice == 7, column+2, head, depth-1)
	case choice < 9:
		a.add(0, head+a.trailingComment())
		value = a.block(pointer, true, column+a.dashStep, "", depth-1)
	default:
		a.add(0, head+a.trailingComment())
		value = a.block(pointer, false, column+a.step, "", depth-1)
	}

	s.end = len(a.lines)
	a.spots = append(a.spots, s)
	return value
}

func (a *author) scalar() (string, *jsondoc.Value) {
	word := a.word()
	texts := [][2]string{
		{word, strconv.Quote(word)},
		{word + " b-c", strconv.Quote(word + " b-c")},
		{`"` + word + `: \"#\\"`, strconv.Quote(word + `: "#\`)},
		{"'" + word + "''s # {{x}}'", strconv.Quote(word + "'s # {{x}}")},
		{`''`, `""`},
		{"1.50", "1.50"},
		{"007", `"007"`},
		{"True", "true"},
		{"~", "null"},
	}

	text := pick(a, texts...)
	return text[0], jsondoc.MustParse(text[1])
}

func (a *author) flow(pointer string, depth int) (string, *jsondoc.Value) {
	isList := a.IntN(2) == 0
	var texts []string
	var items []*jsondoc.Value
	var members []jsondoc.Member

	for i := range a.IntN(4) {
		key := a.word()
		s := spot{pointer: jsondoc.Child(pointer, key), first: len(a.lines), line: len(a.lines), end: len(a.lines) + 1}
		if isList {
			s.pointer = jsondoc.Item(pointer, i)
		}

		text, value := a.scalar()
		s.isShortScalar = depth == 0 || a.IntN(4) > 0
		if !s.isShortScalar {
			text, value = a.flow(s.pointer, depth-1)
		}
		if !isList {
			text = key + ": " + text
		}

		a.spots = append(a.spots, s)
		texts = append(texts, text)
		items = append(items, value)
		members = append(members, jsondoc.Pair(key, value))
	}

	pad := pick(a, "", " ")
	if isList {
		return "[" + pad + strings.Join(texts, ", ") + pad + "]", jsondoc.NewArray(items...)
	}
	return "{" + pad + strings.Join(texts, ", ") + pad + "}", jsondoc.NewObject(members...)
}

// longValue writes a value that goes on below its key, or none at all.
func (a *author) longValue(head string, column int, isItem bool) *jsondoc.Value {
	one := a.word()
	two := a.word()
	comment := a.trailingComment()

	forms := []struct {
		first string
		rest  []string
		value *jsondoc.Value
	}{
		{" |" + comment, []string{one, "# " + two + ": x"}, jsondoc.NewString(one + "\n# " + two + ": x\n")},
		{" |-", []string{one, "  - " + two}, jsondoc.NewString(one + "\n  - " + two)},
		{" >-" + comment, []string{one, two}, jsondoc.NewString(one + " " + two)},
		{" " + one, []string{two}, jsondoc.NewString(one + " " + two)},
		{` "` + one, []string{two + `"`}, jsondoc.NewString(one + " " + two)},
		{" [" + comment, []string{one + ", # " + a.word(), two + ",", "]"}, jsondoc.NewStrings(one, two)},
		{comment, nil, jsondoc.NewNull()},
	}
	if isItem {
		forms = forms[:len(forms)-1]
	}

	form := pick(a, forms...)
	a.add(0, head+form.first)
	for _, line := range form.rest {
		a.add(column, line)
	}
	return form.value
}
