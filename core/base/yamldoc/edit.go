package yamldoc

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"a2adesk/core/base/jsondoc"
)

// The edits below take a file's text and a JSON pointer, and return the new text. What they do not change keeps its
// bytes. Each checks that the result has exactly the intended tree, and fails rather than return a wrong file.

// Set replaces or adds a value, and makes its missing parents. A last step of "-" appends to a list. If the old and
// the new value are both lists or both objects, only what differs is changed. A nil value deletes.
func Set(source, pointer string, value *jsondoc.Value) (string, error) {
	return update(source, pointer, func(*document, *jsondoc.Value) (*jsondoc.Value, error) { return value, nil })
}

// Merge applies the difference between two views of a value. Keys that neither view has stay, and so does a value
// that the file spells in another way, unless it has changed.
func Merge(source, pointer string, before, after *jsondoc.Value) (string, error) {
	return update(source, pointer, func(d *document, old *jsondoc.Value) (*jsondoc.Value, error) {
		return d.merge(old, before, after), nil
	})
}

// Delete removes a value, if it is there. A list's item takes the comments right above it along.
func Delete(source, pointer string) (string, error) { return Set(source, pointer, nil) }

// RenameKey gives a member of an object another key, in the same place.
func RenameKey(source, pointer, name string) (string, error) {
	return apply(source, func(d *document) (string, *jsondoc.Value, error) {
		e, ok := d.find(pointer)
		if !ok || e.keyEnd == 0 {
			return "", nil, fmt.Errorf("the file has no key at %s", pointer)
		}
		if e.key == name {
			return d.text, d.tree, nil
		}

		parentPointer := parentOf(pointer)
		parent := d.tree.At(parentPointer)
		if parent.Get(name) != nil {
			return "", nil, fmt.Errorf("there is already a key named %q", name)
		}

		renamed := parent.With(e.key, nil).With(name, e.value)
		want := d.tree.Edit(map[string]*jsondoc.Value{parentPointer: renamed})

		key := d.quoteLike(d.text[e.head], name, d.nodeAt(parentPointer).form == flow)
		return d.text[:e.head] + key + d.text[e.keyEnd:], want, nil
	})
}

// Item returns the text of a list's item, with the comments above and in it, as a list of that one item.
func Item(source, pointer string) (string, error) {
	d, err := open(source)
	if err == nil && d.lacksBreak {
		d, err = open(d.withFinalBreak())
	}
	if err != nil {
		return "", err
	}

	e, ok := d.find(pointer)
	if !ok || e.keyEnd != 0 {
		return "", fmt.Errorf("the file has no item of a list at %s", pointer)
	}

	want := jsondoc.NewArray(e.value)
	text := d.itemText(d.nodeAt(parentOf(pointer)), e)
	if got, _ := Tree(text); !jsondoc.Equal(got, want) {
		return Write(want), nil // Its text has a meaning only where it stands.
	}
	return text, nil
}

func (d *document) itemText(list *node, e entry) string {
	if list.form == flow {
		lines := shift(d.text[e.start:e.end]+"\n", len(dash))
		return overlay(lines, dash)
	}

	index := slices.IndexFunc(list.entries, func(other entry) bool { return other.head == e.head })
	c := d.chunksOf(list)[index]
	return shift(d.text[c.top:c.start]+d.rewriteEntry(c, e.value), -c.column)
}

// InsertItem puts a text from Item into a list, which it makes if need be. An index of -1 appends.
func InsertItem(source, listPointer string, index int, item string) (string, error) {
	one, err := open(item)
	if err != nil {
		return "", err
	}
	if one.tree.Kind() != jsondoc.Array || one.tree.Len() != 1 {
		return "", errors.New("the text to insert is not one item of a list")
	}

	value := one.tree.Item(0)
	return update(source, listPointer, func(d *document, list *jsondoc.Value) (*jsondoc.Value, error) {
		if list.Kind() != jsondoc.Array && !isNothing(list) {
			return nil, fmt.Errorf("the file has no list at %s", listPointer)
		}
		if index < -1 || index > list.Len() {
			return nil, fmt.Errorf("the list at %s has no place %d", listPointer, index)
		}

		d.verbatim = nil
		if one.root.form == block && !d.isCautious {
			d.verbatim = map[*jsondoc.Value]string{value: shift(one.withFinalBreak(), -columnOf(one.text, one.root.start))}
		}

		if index == -1 {
			return d.withItem(list, list.Len(), value), nil
		}
		return d.withItem(list, index, value), nil
	})
}

// LineOf returns the line of a value's key or dash, or that of its nearest parent. It returns 0 if it cannot tell.
func LineOf(source, pointer string) int { return LinesOf(source)(pointer) }

// LinesOf returns LineOf for one source, which it parses only once.
func LinesOf(source string) func(pointer string) int {
	d, err := open(source)

	return func(pointer string) int {
		if err != nil || d.root == nil {
			return 0
		}

		e, _ := d.find(pointer)
		if e.node == nil {
			return d.lineAt(d.root.start)
		}
		return d.lineAt(e.head)
	}
}

func parentOf(pointer string) string { return pointer[:strings.LastIndexByte(pointer, '/')] }

// nodeAt returns the node of a value that exists.
func (d *document) nodeAt(pointer string) *node {
	if pointer == "" {
		return d.root
	}

	e, _ := d.find(pointer)
	return e.node
}

// update replaces the value at a pointer by a function of it. Nil stands for no value.
func update(source, pointer string, replace func(*document, *jsondoc.Value) (*jsondoc.Value, error)) (string, error) {
	if pointer != "" && pointer[0] != '/' {
		return "", fmt.Errorf("%q is not a JSON pointer", pointer)
	}

	return apply(source, func(d *document) (string, *jsondoc.Value, error) {
		old := d.tree.At(pointer)
		value, err := replace(d, old)
		if err != nil {
			return "", nil, err
		}
		if value == old {
			return d.text, d.tree, nil
		}

		want, ok := d.with(d.tree, jsondoc.SplitPointer(pointer), value)
		if !ok {
			return "", nil, fmt.Errorf("the file has no place for a value at %s", pointer)
		}
		return d.rewrite(want), want, nil
	})
}
