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

// steering lists the protocol's own fields. A PIN that turns up in a task's id does so by chance,
// and masking it there would lose the task.
var steering = []string{"jsonrpc", "method", "kind", "state", "role", "timestamp", "id", "taskId", "contextId", "messageId", "artifactId"}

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
	var walk func(key string, v *jsondoc.Value, inContent bool) *jsondoc.Value
	walk = func(key string, v *jsondoc.Value, inContent bool) *jsondoc.Value {
		if masked := m.text(v.Str()); masked != v.Str() && (inContent || !slices.Contains(steering, key)) {
			found = true
			return jsondoc.NewString(masked)
		}
		return v.MapChildren(func(inner string, child *jsondoc.Value) *jsondoc.Value {
			return walk(inner, child, inContent || key == "data" || key == "metadata")
		})
	}
	if masked := walk("", doc, false); found {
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
