// Package secret makes the masked copies that are stored, shown, printed and exported. The program itself
// works on true values.
//
// A secret is either known, because we were given it or a schema marks it, or is recognised by its name or shape.
package secret

import (
	"slices"
	"strings"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/jsondoc"
)

// Masked replaces a secret in a copy.
const Masked = "••••••"

const (
	// minWordLength is the length below which a secret is masked only where it is a whole value.
	minWordLength = 3
	// minCutLength is how much of a secret's start is masked at the end of text that is marked as cut off.
	minCutLength = 4
	// MinDistinctiveLength is the length from which any match is taken to be the secret. A shorter secret is
	// masked only where it is a whole value or word.
	MinDistinctiveLength = 10
)

// IsMasked reports whether some text holds a mask.
func IsMasked(text string) bool { return strings.Contains(text, Masked) }

// Mask holds the known secrets in each of their encodings. The longest comes first, so that a secret which
// contains another is masked whole. Even a nil mask hides what is named or shaped like a credential.
type Mask []encoding

// With returns a mask that also hides the given secrets.
func (m Mask) With(secrets ...string) Mask {
	var added Mask
	for _, secret := range secrets {
		if secret != "" && secret != Masked && !m.Has(secret) {
			added = append(added, encodingsOf(secret)...)
		}
	}

	if len(added) == 0 {
		return m
	}

	slices.SortFunc(added, compareLongestFirst)

	// The two are merged, since a tap may add a secret to a long mask for every call.
	all := make(Mask, 0, len(m)+len(added))
	for _, next := range slices.Compact(added) {
		before, isKnown := slices.BinarySearchFunc(m, next, compareLongestFirst)
		all = append(all, m[:before]...)
		m = m[before:]

		if !isKnown || m[0] != next {
			all = append(all, next)
		}
	}

	return append(all, m...)
}

// Without returns a mask that no longer hides the given secrets.
func (m Mask) Without(secrets ...string) Mask {
	kept := make(Mask, 0, len(m))
	for _, dropped := range (Mask{}).With(secrets...) {
		before, _ := slices.BinarySearchFunc(m, dropped, compareLongestFirst)
		kept = append(kept, m[:before]...)
		m = m[before:]

		for len(m) > 0 && m[0].text == dropped.text {
			m = m[1:]
		}
	}

	return append(kept, m...)
}

// Has reports whether the mask hides a secret.
func (m Mask) Has(secret string) bool {
	_, found := slices.BinarySearchFunc(m, textEncoding(secret), compareLongestFirst)
	return found
}

// OnlyDistinctive returns the mask without the secrets that could be ordinary words.
func (m Mask) OnlyDistinctive() Mask {
	return slices.DeleteFunc(slices.Clone(m), func(e encoding) bool { return !e.isDistinctive() })
}

// mayBeIn runs on every frame, so it does not parse. Only JSON escapes could disguise a secret in raw text.
func (m Mask) mayBeIn(raw string) bool {
	if len(m) == 0 {
		return false
	}

	shortest := m[len(m)-1]
	if len(raw) < len(shortest.text) {
		return false
	}
	if len(m) > maxScannedEncodings || m.isIn(raw) {
		return true
	}

	hasEscapes := strings.IndexByte(raw, '\\') >= 0
	return hasEscapes && m.isIn(jsondoc.Unescape(raw))
}

func (m Mask) isIn(text string) bool {
	return slices.ContainsFunc(m, func(e encoding) bool { return strings.Contains(text, e.text) })
}

// Apply returns a masked copy of a frame. Only the values that hold a secret change.
func (m Mask) Apply(frame string) string { return m.apply(frame, mayHoldCredential(frame)) }

// ApplyKnown is like Apply, but masks only the known secrets. It suits a card, whose own credentials are findings.
func (m Mask) ApplyKnown(frame string) string { return m.apply(frame, false) }

func (m Mask) apply(frame string, findsOthers bool) string {
	frame = maskTokens(frame)
	hasKnown := m.mayBeIn(frame)
	if !hasKnown && !findsOthers {
		return frame
	}

	known := newMatcher(m)
	if !isJSON(frame) && findsOthers {
		return maskText(known, frame)
	}
	if !isJSON(frame) {
		return known.replaceAll(frame)
	}

	var masked strings.Builder
	copied := 0
	for value := range scalarsOf(frame) {
		original := value.text
		if hasKnown {
			value.text = maskKnown(known, &value)
		}
		if findsOthers {
			value.text = maskSpans(value.text, value.findCredentials())
		}

		if value.text != original {
			masked.WriteString(frame[copied:value.source.start])
			masked.WriteString(value.encode(frame))
			copied = value.source.end
		}
	}

	if copied > 0 {
		masked.WriteString(frame[copied:])
		frame = masked.String()
	}

	// Only values have been looked at. This catches a secret that is used as a key, or is in broken JSON.
	return known.replaceLong(frame)
}

// maskKnown returns a value's text with the known secrets masked.
func maskKnown(known *matcher, value *scalar) string {
	switch {
	case value.isFile():
		return known.replaceInFile(value.text)
	case value.isProtocolField(), value.inSchema, value.looksLikeFile():
		// In a schema, the password "password" would erase the format that marks the next password field.
		return known.replaceLong(value.text)
	case value.isNumber && known.isSecret(value.text):
		return Masked
	case value.isNumber:
		return known.replaceLong(value.text)
	default:
		return known.replaceAll(value.text)
	}
}

// Text returns a masked copy of plain text.
func (m Mask) Text(text string) string { return maskText(newMatcher(m), maskTokens(text)) }

// maskText masks the known secrets first, because one may reach past the end of what its shape suggests.
func maskText(known *matcher, text string) string {
	text = known.replaceAll(text)
	return maskSpans(text, findInText(text))
}

// Data returns a masked copy of JSON text, such as a part's data or metadata. Broken JSON stays broken.
func (m Mask) Data(text string) string {
	const before = `{"data":[`

	return strings.TrimPrefix(m.Apply(before+text), before)
}

// Value is Data for a parsed value, which may be nil.
func (m Mask) Value(value *jsondoc.Value) *jsondoc.Value {
	text := value.String()

	masked := m.Data(text)
	if value == nil || masked == text {
		return value
	}

	copied, _ := jsondoc.Parse(masked) // Masking keeps JSON valid.
	return copied
}

// Error returns err as a fault with its message and details masked. If they hold no secret, it returns err itself.
func (m Mask) Error(err error) error {
	original := fault.From(err)
	if original == nil {
		return nil
	}

	masked := *original
	masked.Message = m.Excerpt(original.Message)
	masked.Details = nil
	for _, detail := range original.Details {
		masked.Details = append(masked.Details, m.Excerpt(detail))
	}

	if masked.Message == original.Message && slices.Equal(masked.Details, original.Details) {
		return err // Callers compare some errors by identity.
	}
	return &masked
}

// Excerpt masks a quotation, which may be JSON, and may be cut off inside a secret.
func (m Mask) Excerpt(text string) string {
	unescaped := jsondoc.Unescape(text)
	if m.isIn(unescaped) || m.partialMatchLen(strings.TrimSuffix(unescaped, "…")) >= MinDistinctiveLength {
		text = m.Text(unescaped)
	}
	text = m.Text(text)

	body, isTruncated := strings.CutSuffix(text, "…")
	partial := m.partialMatchLen(body)
	if partial >= MinDistinctiveLength || (isTruncated && partial >= minCutLength) {
		return body[:len(body)-partial] + Masked
	}
	return text
}

// partialMatchLen returns the length of the longest suffix of text that is the start of a secret, but not all of it.
func (m Mask) partialMatchLen(text string) int {
	longest := 0
	for _, e := range m {
		if !e.canSpanChunks() {
			continue
		}

		earliest := max(len(text)-len(e.text)+1, 0)
		for at := earliest; at < len(text)-longest; at++ {
			if text[at] == e.text[0] && strings.HasPrefix(e.text, text[at:]) {
				longest = len(text) - at
			}
		}
	}
	return longest
}
