package yamldoc

import (
	"errors"
	"strconv"
	"strings"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/limit"
)

var errNotEditable = errors.New("the change cannot be made without disturbing the rest of the file; edit its text")

// document is a file that is being edited.
type document struct {
	style
	// text has plain line ends, and ends with one unless it is empty.
	text string
	// lacksBreak is set if the file's last line has no line end.
	lacksBreak bool
	// root is nil if the file has no value.
	root *node
	tree *jsondoc.Value
	// origins says, for a list that an edit has made, which old item each of its items is. See align.
	origins map[*jsondoc.Value][]int
}

func open(source string) (*document, error) {
	text, body, err := parse(source)
	if err != nil {
		return nil, err
	}

	d := &document{style: defaultStyle, text: text, origins: map[*jsondoc.Value][]int{}}
	if text != "" && !strings.HasSuffix(text, "\n") {
		d.text += "\n"
		d.lacksBreak = true
	}
	if body == nil {
		return d, nil
	}

	body = withoutAnchors(body)
	d.tree, err = toJSON(body, 0)
	if err != nil {
		return nil, err
	}

	l := locator{text: d.text}
	l.skipPreamble()
	d.root = l.locate(body, d.tree)
	if l.lost > 0 {
		return nil, errorAbout(d.lineAt(l.lost-1), "is written in a way that only a text editor can change")
	}

	d.learnStyle()
	return d, nil
}

func (d *document) lineAt(offset int) int { return strings.Count(d.text[:offset], "\n") + 1 }

// learnStyle takes the indentation of the first object and the first list that are under a key.
func (d *document) learnStyle() {
	steps := map[jsondoc.Kind]int{}

	var visit func(n *node)
	visit = func(n *node) {
		for _, e := range n.entries {
			if e.form != block {
				continue
			}

			_, isKnown := steps[e.value.Kind()]
			if !isKnown && n.value.Kind() == jsondoc.Object {
				steps[e.value.Kind()] = columnOf(d.text, e.start) - columnOf(d.text, e.head)
			}
			visit(e.node)
		}
	}
	visit(d.root)

	if step := steps[jsondoc.Object]; step > 0 {
		d.step = step
	}

	d.dashStep = d.step
	if step, ok := steps[jsondoc.Array]; ok {
		d.dashStep = step
	}

	if d.root.form == flow {
		d.isJSON = jsondoc.Check(d.text) == nil
		if len(d.root.entries) > 0 && d.startsLine(d.root.entries[0].head) {
			d.step = max(columnOf(d.text, d.root.entries[0].head), 1)
		}
	}
}

func (d *document) startsLine(offset int) bool {
	return isBlank(d.text[lineStart(d.text, offset):offset])
}

// find returns the entry that a pointer names. If there is none, it returns the nearest one on the way, whose node
// is nil if that is the root.
func (d *document) find(pointer string) (found entry, ok bool) {
	parent := d.root
	for _, key := range jsondoc.SplitPointer(pointer) {
		if parent == nil {
			return found, false
		}

		index := parent.value.Rank(key)
		if parent.value.Kind() == jsondoc.Array {
			index = indexIn(parent.value, key)
		}
		if index < 0 {
			return found, false
		}

		found = parent.entries[index]
		parent = found.node
	}
	return found, found.node != nil
}

// indexIn returns the index of a list's item that a pointer's step names, or -1.
func indexIn(list *jsondoc.Value, step string) int {
	index, err := strconv.Atoi(step)
	if err != nil || index < 0 || index >= list.Len() {
		return -1
	}
	return index
}

// withFinalBreak returns the text with a line end after its last line. If that line is in a block scalar, the
// scalar is told to drop the line end, so that it means what it did.
func (d *document) withFinalBreak() string {
	last := d.root
	for last != nil && last.form == block {
		last = last.entries[len(last.entries)-1].node
	}

	isOpen := d.lacksBreak && last != nil && last.form == blockScalar && last.end == len(d.text)-1
	if !isOpen || strings.HasSuffix(last.value.Str(), "\n") {
		return d.text
	}

	indicator, _ := d.headerOf(last)
	stripping := strings.NewReplacer("+", "", "-", "").Replace(indicator) + "-"
	return d.text[:last.start] + stripping + d.text[last.start+len(indicator):]
}

// headerOf splits the first line of a block scalar into its indicator, such as "|-", and what follows.
func (d *document) headerOf(n *node) (indicator, comment string) {
	header := d.text[n.start:lineEnd(d.text, n.start)]
	comment = strings.TrimLeft(header, "|>+-123456789")
	return strings.TrimSuffix(header, comment), comment
}

// change returns the new text of a document, and the tree that the text is meant to have.
type change func(d *document) (text string, want *jsondoc.Value, err error)

// apply makes a change to a file, and checks that the result means what was intended. A block scalar can take in
// the lines around it, so if the result is wrong it tries again with those ruled out.
func apply(source string, c change) (string, error) {
	d, err := open(source)
	if err != nil {
		return "", err
	}

	text, err := d.try(c)
	if errors.Is(err, errNotEditable) && d.lacksBreak {
		d, err = open(d.withFinalBreak())
		if err != nil {
			return "", err
		}
		text, err = d.try(c)
	}
	if errors.Is(err, errNotEditable) {
		d.isCautious = true
		text, err = d.try(c)
	}
	if err != nil {
		return "", err
	}

	text = restoreLineEnds(text, source)
	return text, limit.YAML.Check(len(text))
}

func (d *document) try(c change) (string, error) {
	text, want, err := c(d)
	if err != nil {
		return "", err
	}

	isUnchanged := text == d.text && isSame(want, d.tree)
	if d.lacksBreak {
		text = strings.TrimSuffix(text, "\n")
	}
	if isUnchanged {
		return text, nil
	}
	if err := limit.YAML.Check(len(text)); err != nil {
		return "", err
	}

	got, err := Tree(text)
	isEmptied := got == nil && want.Kind() == jsondoc.Object && want.Len() == 0
	if err != nil || !isEmptied && !jsondoc.Equal(got, want) {
		return "", errNotEditable
	}
	return text, nil
}
