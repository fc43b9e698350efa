package secret

import (
	"iter"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"a2adesk/core/base/jsondoc"
)

// scalar is a string or a number in a frame.
type scalar struct {
	scope
	// source is where it is in the frame, with its quotes.
	source span
	// text is a string's content, or a number's digits.
	text     string
	isNumber bool
}

// scope says what part of a frame a value is in.
type scope struct {
	// key names the value, or the list that holds it.
	key string
	// inList is set for an item of a list.
	inList bool
	// inContent is set inside "data" and "metadata", where the protocol's field names mean nothing.
	inContent bool
	// inSchema is set inside the schema of a question.
	inSchema bool
	// fromUser is set inside a message that has the user's role.
	fromUser bool
}

// isJSON reports whether a frame starts as a JSON object or array does. It may still be broken or cut off.
func isJSON(frame string) bool {
	start := skipSpace(frame)
	return strings.HasPrefix(start, "{") || strings.HasPrefix(start, "[")
}

// scalarsOf yields a frame's strings and numbers, but not its keys. It builds no tree, and reads what it
// can of broken JSON.
func scalarsOf(frame string) iter.Seq[scalar] {
	return func(yield func(scalar) bool) {
		var current scope
		var outer []scope

		for at := 0; at < len(frame); {
			value := scalar{scope: current, source: span{start: at, end: at + 1}}

			switch char := frame[at]; {
			case char == '{' || char == '[':
				outer = append(outer, current)
				current = current.enter(frame[at:], len(outer))
			case (char == '}' || char == ']') && len(outer) > 0:
				current = outer[len(outer)-1]
				outer = outer[:len(outer)-1]
			case char == '"':
				value.source.end, value.text = readString(frame, at)
				if strings.HasPrefix(skipSpace(frame[value.source.end:]), ":") {
					current.key = value.text
				} else if !yield(value) {
					return
				}
			case char == '-' || isDigit(rune(char)):
				value.source.end = skipWhile(frame, at+1, isNumberChar)
				value.text = frame[at:value.source.end]
				value.isNumber = true
				if !yield(value) {
					return
				}
			}

			at = value.source.end
		}
	}
}

// maxEnvelopeDepth is the deepest that a message or a question's schema can be. Looking ahead is limited
// to these levels, so that a deeply nested frame is still read in linear time.
const maxEnvelopeDepth = 10

// enter returns the scope inside the object or array that the rest of a frame starts with.
func (s scope) enter(rest string, depth int) scope {
	mayLookAhead := rest[0] == '{' && depth <= maxEnvelopeDepth

	if mayLookAhead && !s.inContent && (s.key == "message" || s.key == "history") {
		s.fromUser = strings.HasSuffix(strings.ToLower(gjson.Get(rest, "role").Str), "user")
	}
	if mayLookAhead && !s.inSchema && (s.key == "form" || (s.key == "data" && !s.inContent)) {
		s.inSchema = isSchema(rest)
	}

	s.inList = rest[0] == '['
	s.inContent = s.inContent || s.key == "data" || s.key == "metadata"
	return s
}

// isSchema reports whether the object that some text starts with is the JSON Schema of a form or of a password.
func isSchema(text string) bool {
	declared := gjson.Get(text, "type")
	isForm := gjson.Get(text, "properties").IsObject() && (!declared.Exists() || declared.Str == "object")

	return isForm || gjson.Get(text, "format").Str == "password"
}

// readString reads the JSON string that starts at an offset.
func readString(frame string, start int) (end int, text string) {
	value := gjson.Parse(frame[start:])
	return start + max(len(value.Raw), 1), value.Str
}

// encode returns the value's text as a JSON string. One that was cut off in its frame stays unclosed.
func (v *scalar) encode(frame string) string {
	quoted := jsondoc.NewString(v.text).String()
	if !v.isNumber && frame[v.source.end-1] != '"' {
		return strings.TrimSuffix(quoted, `"`)
	}

	return quoted
}

func isNumberChar(char byte) bool {
	return isDigit(rune(char)) || strings.IndexByte(".eE+-", char) >= 0
}

// protocolFields hold ids and fixed words. A short secret that appears in one does so by chance.
var protocolFields = []string{
	"jsonrpc", "method", "kind", "type", "state", "role", "timestamp", "code", "mediaType", "mimeType",
	"id", "taskId", "contextId", "sessionId", "messageId", "artifactId", "referenceTaskIds",
	"pageToken", "nextPageToken", "historyLength",
}

func (v *scalar) isProtocolField() bool {
	return !v.inContent && slices.Contains(protocolFields, v.key)
}

// isFile reports whether the value is the base64 of a file part.
func (v *scalar) isFile() bool {
	return !v.inContent && (v.key == "raw" || v.key == "bytes" || v.key == "fileWithBytes")
}

// looksLikeFile also recognises base64 inside data, and a data URI.
func (v *scalar) looksLikeFile() bool {
	const minLength = 64

	encoded := v.text
	if strings.HasPrefix(encoded, "data:") {
		_, encoded, _ = strings.Cut(encoded, ";base64,")
	}

	isBase64Char := func(char byte) bool { return isAlphanumeric(char) || char == '+' || char == '/' || char == '=' }
	return v.isFile() || (len(encoded) >= minLength && skipWhile(encoded, 0, isBase64Char) == len(encoded))
}

// findCredentials returns the ranges of the value's text that are credentials, by its key or by their shape.
func (v *scalar) findCredentials() []span {
	if v.isProtocolField() || v.isFile() {
		return nil
	}

	// In a card, a list under a name such as "apiKey" holds scopes.
	if (v.inContent || !v.inList) && mayHoldCredential(v.key+`"`) {
		kind := kindOfName(v.key)
		if found, ok := credentialIn(kind, v.text); ok && (kind == certainName || !v.isNumber) {
			return []span{found}
		}
	}

	if v.isNumber || v.looksLikeFile() {
		return nil
	}

	return findInText(v.text)
}
