// Package secret keeps passwords and tokens out of all that is recorded or shown.
package secret

import (
	"cmp"
	"encoding/base64"
	"html"
	"net/url"
	"slices"
	"strings"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/jsondoc"
)

// Masked stands in the record for a secret.
const Masked = "••••••"

// Mask is some secrets in each of their spellings, the longest first, so that one which holds another is hidden whole.
type Mask []spelling

// spelling is one way in which a secret may come back, with what takes its place.
type spelling struct{ text, cover string }

const (
	// shortSecret is the length below which a secret could be part of any word, so only an exact echo is masked.
	shortSecret = 4
	// Distinctive is the length from which a text is taken to be the secret wherever it turns up, and not a word like "password".
	Distinctive = 10
)

func spellingsOf(secret string) []spelling {
	all := []spelling{{secret, Masked}}
	if len(secret) < shortSecret {
		return all
	}

	escaped := jsondoc.NewString(secret).String() // As it reads when JSON is echoed as text.
	for _, text := range []string{escaped[1 : len(escaped)-1], url.QueryEscape(secret), url.QueryEscape(url.QueryEscape(secret)), url.PathEscape(secret), html.EscapeString(secret)} {
		all = append(all, spelling{text, Masked})
	}

	// Inside a file it is base64, which has three alignments. The cover is too, so that the file still decodes.
	for _, s := range all[:3] { // As it is, in JSON, and in an address.
		for shift := 0; shift < 3 && len(secret) >= Distinctive; shift++ {
			core := s.text[shift : len(s.text)-(len(s.text)-shift)%3]
			all = append(all, spelling{base64.StdEncoding.EncodeToString([]byte(core)), strings.Repeat("Kioq", len(core)/3)})
		}
	}

	return all
}

// With returns a mask that hides some more secrets.
func (m Mask) With(secrets ...string) Mask {
	all := slices.Clip(m)
	for _, secret := range secrets {
		if secret != "" && !all.has(secret) {
			all = append(all, spellingsOf(secret)...)
		}
	}

	if len(all) == len(m) {
		return m
	}

	slices.SortFunc(all, func(a, b spelling) int { return cmp.Or(len(b.text)-len(a.text), strings.Compare(a.text, b.text)) })
	return slices.Compact(all)
}

// Without returns a mask that no longer hides some secrets.
func (m Mask) Without(secrets ...string) Mask {
	dropped := Mask{}.With(secrets...)
	return slices.DeleteFunc(slices.Clone(m), func(s spelling) bool { return slices.Contains(dropped, s) })
}

func (m Mask) has(secret string) bool { return slices.Contains(m, spelling{secret, Masked}) }

// OnlyDistinctive returns the mask without the secrets that could be ordinary words.
func (m Mask) OnlyDistinctive() Mask {
	return slices.DeleteFunc(slices.Clone(m), func(s spelling) bool { return len(s.text) < Distinctive })
}

// steering lists the protocol's own fields. A PIN that turns up in a task's id does so by chance,
// and masking it there would lose the task.
var steering = []string{"jsonrpc", "method", "kind", "state", "role", "timestamp", "id", "taskId", "contextId", "messageId", "artifactId", "code"}

// mayBeIn is quick, as it sees every frame. Only an escape could spell a secret in another way.
func (m Mask) mayBeIn(raw string) bool {
	if len(m) == 0 || len(raw) < len(m[len(m)-1].text) {
		return false
	}
	return m.isIn(raw) || strings.IndexByte(raw, '\\') >= 0 && m.isIn(jsondoc.Unescaped(raw))
}

func (m Mask) isIn(text string) bool {
	return slices.ContainsFunc(m, func(s spelling) bool { return strings.Contains(text, s.text) })
}

// Apply returns a frame with the secrets masked. One that holds none comes back byte for byte.
func (m Mask) Apply(raw string) string {
	raw = hideTokens(raw)
	if !m.mayBeIn(raw) {
		return raw
	}

	doc, err := jsondoc.Parse(raw)
	if err != nil {
		return m.Text(raw)
	}

	w := walker{Mask: m, distinctive: m.OnlyDistinctive()}
	if hidden := w.walk("", doc, false); w.found {
		return w.distinctive.Text(hidden.String()) // Which also takes one that is a key.
	}

	return w.distinctive.Text(raw)
}

type walker struct {
	Mask
	distinctive Mask
	found       bool
}

func (w *walker) walk(key string, v *jsondoc.Value, inContent bool) *jsondoc.Value {
	hidden := w.Text(v.Str())
	if v.Kind() == jsondoc.Number && w.has(v.Text()) {
		hidden = Masked
	}

	switch {
	case hidden != v.Str() && (inContent || !slices.Contains(steering, key)):
		w.found = true
		return jsondoc.NewString(hidden)
	case isQuestion(key, v):
		return v
	}

	return v.MapChildren(func(inner string, child *jsondoc.Value) *jsondoc.Value {
		return w.walk(inner, child, inContent || key == "data" || key == "metadata")
	})
}

// isQuestion reports whether a value is the schema of a question, whose words must stay as they are:
// the password "password" would otherwise unmark the next password field.
func isQuestion(key string, v *jsondoc.Value) bool {
	return key == "form" && v.Get("properties") != nil ||
		slices.ContainsFunc(v.Get("metadata").Members(), func(m jsondoc.Member) bool { return m.Value.Get("type").Str() == "input_schema" })
}

// Text masks the secrets in plain text.
func (m Mask) Text(text string) string {
	text = hideTokens(text)
	for _, s := range m {
		if text == s.text || len(s.text) >= shortSecret {
			text = strings.ReplaceAll(text, s.text, s.cover)
		}
	}
	return text
}

// Error returns an error whose words are masked, if it is a fault that holds a secret.
func (m Mask) Error(err error) error {
	why := fault.From(err)
	if why == nil {
		return nil
	}

	hidden := *why
	hidden.Message = m.quote(why.Message)
	hidden.Details = nil

	for _, detail := range why.Details {
		hidden.Details = append(hidden.Details, m.quote(detail))
	}

	if hidden.Message == why.Message && slices.Equal(hidden.Details, why.Details) {
		return err // Callers know some errors by their identity.
	}

	return &hidden
}

// quote masks what an error quotes of an answer, which may be JSON, and may be cut off inside a secret.
func (m Mask) quote(text string) string {
	if plain := jsondoc.Unescaped(text); m.isIn(plain) || m.unfinished(strings.TrimSuffix(plain, "…")) >= Distinctive {
		text = m.Text(plain)
	}

	text = m.Text(text)
	whole := strings.TrimSuffix(text, "…")
	if start := m.unfinished(whole); start >= Distinctive || start >= shortSecret && whole != text {
		return whole[:len(whole)-start] + Masked
	}
	return text
}
