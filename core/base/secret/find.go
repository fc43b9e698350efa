package secret

import (
	"strings"

	"a2adesk/core/base/jsondoc"
)

// span is a range of bytes in some text.
type span struct {
	start int
	end   int
}

// Find returns up to limit of the values in a frame that are named or shaped like credentials.
func Find(frame string, limit int) []string {
	if !mayHoldCredential(frame) {
		return nil
	}

	var found []string
	add := func(text string, spans []span) {
		for _, s := range spans[:min(len(spans), limit-len(found))] {
			found = append(found, strings.Clone(text[s.start:s.end])) // A copy does not keep the frame in memory.
		}
	}

	if !isJSON(frame) {
		add(frame, findInText(frame))
		return found
	}

	for value := range scalarsOf(frame) {
		add(value.text, value.findCredentials())
		if len(found) == limit {
			break
		}
	}

	return found
}

// findInText returns the credentials in plain text, in order. The text may quote JSON, a URL, a header or a command.
func findInText(text string) []span {
	if !mayHoldCredential(text) {
		return nil
	}

	var spans []span
	for at := 0; at < len(text); {
		if !isNameChar(text[at]) {
			at++
			continue
		}

		word := span{start: at, end: skipWhile(text, at, isNameChar)}
		at = word.end

		if found, ok := credentialAt(text, word); ok {
			spans = append(spans, found)
			at = max(at, found.end)
		}
	}

	return spans
}

// credentialAt returns the credential that a word is, or introduces.
func credentialAt(text string, word span) (found span, ok bool) {
	name := text[word.start:word.end]
	rest := text[word.end:]

	switch {
	case isToken(strings.TrimRight(name, ".")):
		return span{start: word.start, end: word.start + len(strings.TrimRight(name, "."))}, true
	case strings.HasPrefix(rest, "://"):
		return passwordInURL(text, word.end+len("://"))
	case name == "KEY-----" && strings.HasSuffix(text[:word.start], "PRIVATE "):
		return privateKeyAt(text, word.end)
	case strings.EqualFold(name, "bearer") && strings.HasPrefix(rest, " "):
		return bareValueAt(text, word.end+1)
	case word.start > 0 && strings.IndexByte("?&#", text[word.start-1]) >= 0 && strings.HasPrefix(rest, "="):
		return parameterAt(text, name, word.end+1)
	case name == "Signature" && awsSignature.MatchString(rest):
		return span{start: word.end + 1, end: word.end + 1 + awsSignatureLength}, true
	default:
		return assignedValueAt(text, name, word.end)
	}
}

// isToken also needs a digit or mixed case, so that "sk-learn-is-a-library-name" is not one.
func isToken(word string) bool {
	const prefixLength = 4
	if len(word) < minTokenLength || strings.IndexByte("srgxhAye", word[0]) < 0 || !IsIssuedToken(word) {
		return false
	}

	rest := word[prefixLength:]
	return strings.ContainsFunc(rest, isDigit) || rest != strings.ToLower(rest)
}

// passwordInURL looks at a URL's authority, which starts at an offset.
func passwordInURL(text string, start int) (found span, ok bool) {
	end := skipWhile(text, start, func(char byte) bool { return !endsValue(char) && char != '/' && char != '?' })
	authority := text[start:end]

	at := strings.LastIndexByte(authority, '@')
	colon := strings.IndexByte(authority, ':')
	found = span{start: start + colon + 1, end: start + at}

	return found, colon >= 0 && colon+1 < at && !isStandIn(text[found.start:found.end])
}

// isStandIn reports whether a value is a mask, or starts as a variable does.
func isStandIn(value string) bool { return value == Masked || strings.HasPrefix(value, "{{") }

// privateKeyAt returns the body of a PEM block.
func privateKeyAt(text string, start int) (found span, ok bool) {
	const minBodyLength = 32

	body, _, _ := strings.Cut(text[start:], "-----END")
	if strings.HasSuffix(text[:start], "END PRIVATE KEY-----") || !longAlphanumeric.MatchString(body) {
		return span{}, false
	}

	return span{start: start, end: start + len(body)}, len(body) >= minBodyLength
}

// parameterAt looks at the value of a query parameter.
func parameterAt(text, name string, start int) (found span, ok bool) {
	end := skipWhile(text, start, func(char byte) bool { return !endsValue(char) && char != '#' })
	value := strings.TrimRight(text[start:end], ".")

	// In a link that an agent gives, ?code=US and ?key=price are likelier than a key that is so short.
	kind := kindOfName(name)
	isCredential := kind > transportName || (kind == transportName && len(value) >= minOpaqueLength)

	return span{start: start, end: start + len(value)}, isCredential && value != "" && !isStandIn(value)
}

// assignedValueAt looks for a value after a name, as in `"name": "value"`, `Name: value` or `NAME=value`.
func assignedValueAt(text, name string, at int) (found span, ok bool) {
	at = skipWhile(text, at, isQuoteOrBackslash)
	at = skipWhile(text, at, isBlank)
	if at == len(text) || (text[at] != ':' && text[at] != '=') {
		return span{}, false
	}

	kind := kindOfName(name)
	if kind < ambiguousName {
		return span{}, false
	}

	start := skipWhile(text, at+1, isBlank)
	quoted, isQuoted := quotedValueAt(text, start)
	if !isQuoted {
		return bareValueAt(text, start+schemeLength(text[start:]))
	}

	found, ok = credentialIn(kind, text[quoted.start:quoted.end])
	return span{start: quoted.start + found.start, end: quoted.start + found.end}, ok
}

// quotedValueAt returns what is between the quotes that open at an offset. They may be escaped, any number of times.
func quotedValueAt(text string, start int) (value span, ok bool) {
	quoteAt := skipWhile(text, start, func(char byte) bool { return char == '\\' })
	if quoteAt == len(text) || (text[quoteAt] != '"' && text[quoteAt] != '\'') {
		return span{}, false
	}

	quote := text[start : quoteAt+1]
	value.start = quoteAt + 1
	for value.end = value.start; value.end < len(text) && text[value.end] != '\n'; value.end++ {
		if strings.HasPrefix(text[value.end:], quote) {
			break
		}
		if text[value.end] == '\\' && value.end+1 < len(text) {
			value.end++
		}
	}

	return value, true
}

// bareValueAt looks at a value without quotes. In prose that may be a word, as in "Password: must be long".
func bareValueAt(text string, start int) (found span, ok bool) {
	const minLength = 4

	end := skipWhile(text, start, func(char byte) bool { return !endsValue(char) })
	value := strings.TrimRight(text[start:end], ".!?*")

	isMixed := strings.ContainsFunc(value, isDigit) && strings.ContainsFunc(value, isASCIILetter)
	looksSecret := isOpaque(value) || (isMixed && len(value) >= minLength)
	isPlaceholder := value != "" && strings.IndexByte("$%{[(*", value[0]) >= 0

	return span{start: start, end: start + len(value)}, looksSecret && !isPlaceholder && !isCode(value)
}

// isCode reports whether a value is an expression in source code, such as os.environ[ or get_token(.
func isCode(value string) bool { return strings.ContainsAny(value, "([") || IsBlockchainAddress(value) }

func skipWhile(text string, at int, test func(byte) bool) int {
	for at < len(text) && test(text[at]) {
		at++
	}

	return at
}

func isNameChar(char byte) bool {
	return isAlphanumeric(char) || char == '_' || char == '-' || char == '.'
}

func isQuoteOrBackslash(char byte) bool { return char == '"' || char == '\'' || char == '\\' }

func isBlank(char byte) bool { return char == ' ' || char == '\t' }

// endsValue reports whether a character ends a value that has no quotes.
func endsValue(char byte) bool {
	return char <= ' ' || strings.IndexByte("\"'`\\<>&,;)}", char) >= 0
}

// maskSpans replaces ranges of text, which are in order.
func maskSpans(text string, spans []span) string {
	if len(spans) == 0 {
		return text
	}

	var masked strings.Builder
	copied := 0
	for _, s := range spans {
		masked.WriteString(text[copied:s.start])
		masked.WriteString(Masked)
		copied = s.end
	}
	masked.WriteString(text[copied:])

	return masked.String()
}

// Hidden returns the pieces of some text that its masked copy hides.
func Hidden(original, masked string) []string {
	kept := strings.Split(masked, Masked)
	rest, ok := strings.CutPrefix(original, kept[0])
	if !ok {
		return nil
	}

	var hidden []string
	for i, next := range kept[1:] {
		end := strings.Index(rest, next)
		if isLast := i == len(kept)-2; isLast {
			end = strings.LastIndex(rest, next)
		}
		if end < 0 {
			return append(hidden, rest)
		}

		if piece := rest[:end]; piece != "" && piece != Masked {
			hidden = append(hidden, piece)
		}
		rest = rest[end+len(next):]
	}

	return hidden
}

// HiddenIn returns the values, and the pieces of values, that the masked copy of a JSON value hides.
func HiddenIn(original, masked *jsondoc.Value) []string {
	if original == nil {
		return nil
	}
	if masked.Kind() == jsondoc.String {
		return Hidden(original.Text(), masked.Str())
	}

	var hidden []string
	for key, member := range masked.EachMember {
		hidden = append(hidden, HiddenIn(original.Get(key), member)...)
	}
	for i, item := range masked.EachItem {
		hidden = append(hidden, HiddenIn(original.Item(i), item)...)
	}

	return hidden
}
