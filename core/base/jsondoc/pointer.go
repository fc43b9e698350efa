package jsondoc

import (
	"strconv"
	"strings"
)

var (
	escapeToken   = strings.NewReplacer("~", "~0", "/", "~1")
	unescapeToken = strings.NewReplacer("~1", "/", "~0", "~")
)

// Child extends a JSON pointer (RFC 6901) by keys.
func Child(pointer string, keys ...string) string {
	for _, key := range keys {
		if strings.IndexByte(key, '~') >= 0 || strings.IndexByte(key, '/') >= 0 {
			key = escapeToken.Replace(key)
		}
		pointer += "/" + key
	}
	return pointer
}

// Item extends a JSON pointer by an array index.
func Item(pointer string, index int) string { return pointer + "/" + strconv.Itoa(index) }

// Keys splits a JSON pointer.
func Keys(pointer string) []string {
	keys := strings.Split(pointer, "/")[1:]
	for i, key := range keys {
		keys[i] = unescapeToken.Replace(key)
	}
	return keys
}

// CamelCase respells a snake_case key.
func CamelCase(key string) string {
	words := strings.Split(key, "_")
	for i, word := range words[1:] {
		if word != "" {
			words[i+1] = strings.ToUpper(word[:1]) + word[1:]
		}
	}
	return strings.Join(words, "")
}

// At returns the value that a JSON pointer names, or nil.
func (v *Value) At(pointer string) *Value {
	for _, key := range Keys(pointer) {
		if i, err := strconv.Atoi(key); err == nil && i >= 0 && i < len(v.Items()) {
			v = v.items[i]
		} else {
			v = v.Get(key)
		}
	}
	return v
}

// Without returns a copy that lacks the values that a test picks. In an array they become null,
// so that the other items keep their places.
func (v *Value) Without(picks func(pointer string, value *Value) bool) *Value {
	var walk func(v *Value, at string) *Value
	walk = func(v *Value, at string) *Value {
		if picks(at, v) {
			return nil
		}

		return v.MapChildren(func(key string, child *Value) *Value {
			child = walk(child, Child(at, key))
			if child == nil && v.kind == Array {
				return NewNull()
			}
			return child
		})
	}

	return walk(v, "")
}

// Edit returns a copy in which the value at each pointer is replaced, or removed by nil.
func (v *Value) Edit(edits map[string]*Value) *Value {
	above := map[string]bool{}
	for pointer := range edits {
		for pointer != "" {
			pointer = pointer[:strings.LastIndexByte(pointer, '/')]
			above[pointer] = true
		}
	}

	var edit func(v *Value, at string) *Value
	edit = func(v *Value, at string) *Value {
		if replacement, ok := edits[at]; ok {
			return replacement
		}
		if !above[at] {
			return v
		}
		return v.MapChildren(func(key string, child *Value) *Value { return edit(child, Child(at, key)) })
	}

	return edit(v, "")
}
