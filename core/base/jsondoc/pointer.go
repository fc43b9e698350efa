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
func Item(pointer string, index int) string {
	return pointer + "/" + strconv.Itoa(index)
}

// SplitPointer splits a JSON pointer.
func SplitPointer(pointer string) []string {
	keys := strings.Split(pointer, "/")[1:]
	for i, key := range keys {
		keys[i] = unescapeToken.Replace(key)
	}
	return keys
}

// CamelCase converts a snake_case key to camelCase.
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
	for _, key := range SplitPointer(pointer) {
		i, err := strconv.Atoi(key)
		if err == nil && v.Kind() == Array {
			v = v.Item(i)
		} else {
			v = v.Get(key)
		}
	}
	return v
}

// Without returns a copy without the values for which remove returns true. In an array they become null,
// so that the other items keep their indexes.
func (v *Value) Without(remove func(pointer string, value *Value) bool) *Value {
	var walk func(v *Value, pointer string) *Value
	walk = func(v *Value, pointer string) *Value {
		if remove(pointer, v) {
			return nil
		}

		return v.MapChildren(func(key string, child *Value) *Value {
			child = walk(child, Child(pointer, key))
			if child == nil && v.kind == Array {
				return NewNull()
			}
			return child
		})
	}

	return walk(v, "")
}

// Edit returns a copy in which the value at each pointer is replaced. A nil replacement removes the value.
func (v *Value) Edit(edits map[string]*Value) *Value {
	ancestors := map[string]bool{}
	for pointer := range edits {
		for pointer != "" {
			pointer = pointer[:strings.LastIndexByte(pointer, '/')]
			ancestors[pointer] = true
		}
	}

	var edit func(v *Value, pointer string) *Value
	edit = func(v *Value, pointer string) *Value {
		if replacement, ok := edits[pointer]; ok {
			return replacement
		}
		if !ancestors[pointer] {
			return v
		}
		return v.MapChildren(func(key string, child *Value) *Value {
			return edit(child, Child(pointer, key))
		})
	}

	return edit(v, "")
}
