package run

import (
	"slices"
	"strings"

	"a2adesk/core/jsondoc"
)

// Masked stands in the record for a secret.
const Masked = "••••••"

// mask is the secrets of a run.
type mask []string

// shortSecret is the length below which a secret could be part of any word, so only an exact echo is masked.
const shortSecret = 4

// apply returns a frame with the secrets masked. One that holds none comes back byte for byte.
func (m mask) apply(raw string) string {
	if len(m) == 0 {
		return raw
	}
	doc, err := jsondoc.Parse(raw)
	if err != nil {
		return m.text(raw)
	}
	found := false
	var walk func(key string, v *jsondoc.Value) *jsondoc.Value
	walk = func(key string, v *jsondoc.Value) *jsondoc.Value {
		if v.Kind() != jsondoc.String {
			return v.MapChildren(walk)
		}
		// These words steer the protocol; a password that happens to equal one gives nothing away.
		if masked := m.text(v.Str()); masked != v.Str() && !slices.Contains([]string{"kind", "state", "role", "method", "jsonrpc"}, key) {
			found = true
			return jsondoc.NewString(masked)
		}
		return v
	}
	if masked := walk("", doc); found {
		return masked.String()
	}
	return raw
}

// Unmasked leaves the masked values out of recorded data, so that the mask is never sent as a password.
func Unmasked(data *jsondoc.Value) *jsondoc.Value {
	if data.Str() == Masked {
		return nil
	}
	return data.MapChildren(func(_ string, child *jsondoc.Value) *jsondoc.Value { return Unmasked(child) })
}

func (m mask) text(text string) string {
	for _, secret := range m {
		if text == secret {
			return Masked
		}
		if len(secret) >= shortSecret {
			escaped := jsondoc.NewString(secret).String() // As it reads when JSON is echoed as text.
			text = strings.NewReplacer(secret, Masked, escaped[1:len(escaped)-1], Masked).Replace(text)
		}
	}
	return text
}
