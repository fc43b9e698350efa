package jsondoc

import "strings"

// The functions in this file walk text that is known to be valid JSON, so they check nothing.

func isSpace(c byte) bool { return c <= ' ' }

// skipSeparators returns the offset of the next key, value or closing bracket.
func skipSeparators(text string, at int) int {
	for isSpace(text[at]) || text[at] == ',' || text[at] == ':' {
		at++
	}
	return at
}

// stringEnd returns the offset after the string that starts at an offset.
func stringEnd(text string, at int) int {
	for {
		at += 1 + strings.IndexByte(text[at+1:], '"')

		backslashes := 0
		for text[at-1-backslashes] == '\\' {
			backslashes++
		}
		if backslashes%2 == 0 {
			return at + 1
		}
	}
}

// scalarEnd returns the offset after the string, number or literal that starts at an offset.
func scalarEnd(text string, at int) int {
	if text[at] == '"' {
		return stringEnd(text, at)
	}

	for at < len(text) && !isSpace(text[at]) && text[at] != ',' && !isClosing(text[at]) {
		at++
	}
	return at
}

func isOpening(c byte) bool { return c == '[' || c == '{' }

func isClosing(c byte) bool { return c == ']' || c == '}' }

// valueEnd returns the offset after the value that starts at an offset.
func valueEnd(text string, at int) int {
	if !isOpening(text[at]) {
		return scalarEnd(text, at)
	}

	for depth := 0; ; at++ {
		switch text[at] {
		case '"':
			at = stringEnd(text, at) - 1
		case '[', '{':
			depth++
		case ']', '}':
			depth--
			if depth == 0 {
				return at + 1
			}
		}
	}
}

// KindOf returns the kind of valid JSON text without parsing it. Blank text is Absent.
func KindOf(text string) Kind {
	text = strings.TrimLeft(text, " \t\r\n")
	if text == "" {
		return Absent
	}

	switch text[0] {
	case '{':
		return Object
	case '[':
		return Array
	case '"':
		return String
	case 't', 'f':
		return Bool
	case 'n':
		return Null
	default:
		return Number
	}
}

// buildTree returns the value that starts at an offset, with a node for all that it holds, and the offset after it.
func buildTree(text string, at int) (value *Value, end int) {
	switch text[at] {
	case '{':
		var members []Member
		for at = skipSeparators(text, at+1); text[at] != '}'; at = skipSeparators(text, at) {
			keyEnd := stringEnd(text, at)
			key := unquote(text[at:keyEnd])
			value, at = buildTree(text, skipSeparators(text, keyEnd))
			members = append(members, Pair(key, value))
		}
		return NewObject(members...), at + 1
	case '[':
		var items []*Value
		for at = skipSeparators(text, at+1); text[at] != ']'; at = skipSeparators(text, at) {
			value, at = buildTree(text, at)
			items = append(items, value)
		}
		return NewArray(items...), at + 1
	case '"':
		end = stringEnd(text, at)
		return newParsedString(text[at:end]), end
	default:
		end = scalarEnd(text, at)
		return &Value{kind: KindOf(text[at:end]), text: text[at:end]}, end
	}
}
