// Package secret keeps passwords and tokens out of everything that is recorded or shown.
package secret

import (
	"slices"
	"strings"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/jsondoc"
)

// Masked replaces a secret in the record.
const Masked = "••••••"

const (
	// minSubstring is the length below which a secret could be part of any word, so only an exact echo is masked.
	minSubstring = 4
	// MinDistinctiveLength is the length from which any match is taken to be the secret, and not a word like "password".
	MinDistinctiveLength = 10
)

// Mask holds secrets in each of their encodings. The longest comes first, so that a secret which contains
// another is masked whole.
type Mask []encoding

// With returns a mask that also hides the given secrets.
func (m Mask) With(secrets ...string) Mask {
	all := slices.Clip(m)
	for _, secret := range secrets {
		if secret != "" && !all.has(secret) {
			all = append(all, encodingsOf(secret)...)
		}
	}

	if len(all) == len(m) {
		return m
	}

	slices.SortFunc(all, compareLongestFirst)
	return slices.Compact(all)
}

// Without returns a mask that no longer hides the given secrets.
func (m Mask) Without(secrets ...string) Mask {
	dropped := Mask{}.With(secrets...)
	return slices.DeleteFunc(slices.Clone(m), func(e encoding) bool {
		return slices.Contains(dropped, e)
	})
}

func (m Mask) has(secret string) bool {
	return slices.Contains(m, textEncoding(secret))
}

// OnlyDistinctive returns the mask without the secrets that could be ordinary words.
func (m Mask) OnlyDistinctive() Mask {
	return slices.DeleteFunc(slices.Clone(m), func(e encoding) bool {
		return len(e.text) < MinDistinctiveLength
	})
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
	if m.isIn(raw) {
		return true
	}

	hasEscapes := strings.IndexByte(raw, '\\') >= 0
	return hasEscapes && m.isIn(jsondoc.Unescape(raw))
}

func (m Mask) isIn(text string) bool {
	return slices.ContainsFunc(m, func(e encoding) bool { return strings.Contains(text, e.text) })
}

// Apply returns a frame with the secrets masked. A frame without secrets comes back byte for byte.
func (m Mask) Apply(raw string) string {
	raw = maskTokens(raw)
	if !m.mayBeIn(raw) {
		return raw
	}

	doc, err := jsondoc.Parse(raw)
	if err != nil {
		return m.Text(raw)
	}

	masker := treeMasker{mask: m}
	masked := masker.walk("", doc, false)
	if masker.changed {
		raw = masked.String()
	}

	// The walk covers only values. This also catches a secret that is used as a key.
	return m.OnlyDistinctive().Text(raw)
}

// protocolFields are not masked outside content. A PIN that appears in a task's id does so by chance,
// and masking it there would lose the task.
var protocolFields = []string{
	"jsonrpc", "method", "kind", "state", "role", "timestamp",
	"id", "taskId", "contextId", "messageId", "artifactId", "code",
}

// treeMasker masks the values of a parsed frame.
type treeMasker struct {
	mask    Mask
	changed bool
}

// walk returns a masked copy of v. Content is anything inside "data" or "metadata".
func (t *treeMasker) walk(key string, v *jsondoc.Value, inContent bool) *jsondoc.Value {
	masked := t.mask.Text(v.Str())
	if v.Kind() == jsondoc.Number && t.mask.has(v.Text()) {
		masked = Masked
	}

	hasSecret := masked != v.Str()
	if hasSecret && (inContent || !slices.Contains(protocolFields, key)) {
		t.changed = true
		return jsondoc.NewString(masked)
	}
	if isQuestionSchema(key, v) {
		return v
	}

	childrenAreContent := inContent || key == "data" || key == "metadata"
	return v.MapChildren(func(childKey string, child *jsondoc.Value) *jsondoc.Value {
		return t.walk(childKey, child, childrenAreContent)
	})
}

// isQuestionSchema reports whether a value is the schema of a question, which must not be masked. Otherwise the
// password "password" would erase the format that marks the next password field.
func isQuestionSchema(key string, v *jsondoc.Value) bool {
	if key == "form" && v.Get("properties") != nil {
		return true
	}

	return slices.ContainsFunc(v.Get("metadata").Members(), func(m jsondoc.Member) bool {
		return m.Value.Get("type").Str() == "input_schema"
	})
}

// Text masks the secrets in plain text.
func (m Mask) Text(text string) string {
	text = maskTokens(text)
	for _, e := range m {
		if text == e.text || len(e.text) >= minSubstring {
			text = strings.ReplaceAll(text, e.text, e.replacement)
		}
	}
	return text
}

// Error returns err as a fault with its message and details masked. If they hold no secret, it returns err itself.
func (m Mask) Error(err error) error {
	original := fault.From(err)
	if original == nil {
		return nil
	}

	masked := *original
	masked.Message = m.maskExcerpt(original.Message)
	masked.Details = nil
	for _, detail := range original.Details {
		masked.Details = append(masked.Details, m.maskExcerpt(detail))
	}

	if masked.Message == original.Message && slices.Equal(masked.Details, original.Details) {
		return err // Callers compare some errors by identity.
	}
	return &masked
}

// maskExcerpt masks what an error quotes of a response, which may be JSON, and may be cut off inside a secret.
func (m Mask) maskExcerpt(text string) string {
	unescaped := jsondoc.Unescape(text)
	if m.isIn(unescaped) || m.partialMatchLen(strings.TrimSuffix(unescaped, "…")) >= MinDistinctiveLength {
		text = m.Text(unescaped)
	}
	text = m.Text(text)

	body, isTruncated := strings.CutSuffix(text, "…")
	partial := m.partialMatchLen(body)
	if partial >= MinDistinctiveLength || (isTruncated && partial >= minSubstring) {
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
