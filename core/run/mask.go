package run

import (
	"cmp"
	"slices"
	"strings"

	"a2adesk/core/jsondoc"
)

// masked stands in the record for a secret.
const masked = "••••••"

func isMasked(_ string, value *jsondoc.Value) bool { return strings.Contains(value.Str(), masked) }

// mask is some secrets, the longest first, so that one which holds another is hidden whole.
type mask []string

func (m mask) with(secrets []string) mask {
	all := slices.Concat(m, secrets)
	slices.SortFunc(all, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	return slices.Compact(all)
}

func (m *Manager) protect(setup Setup, secrets []string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	agent := cmp.Or(setup.AgentID, setup.Agent)
	m.masks[agent] = m.masks[agent].with(secrets)
}

func (m *Manager) maskOf(setup Setup) mask {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.masks[cmp.Or(setup.AgentID, setup.Agent)]
}

// shortSecret is the length below which a secret could be part of any word, so only an exact echo is masked.
const shortSecret = 4

// steering lists the protocol's own fields. A PIN that turns up in a task's id does so by chance,
// and masking it there would lose the task.
var steering = []string{"jsonrpc", "method", "kind", "state", "role", "timestamp", "id", "taskId", "contextId", "messageId", "artifactId", "code"}

// apply returns a frame with the secrets masked. One that holds none comes back byte for byte.
func (m mask) apply(raw string) string {
	// Only an escape could spell a secret in another way.
	if !slices.ContainsFunc(m, func(secret string) bool { return strings.Contains(raw, secret) || strings.Contains(raw, `\`) }) {
		return raw
	}
	doc, err := jsondoc.Parse(raw)
	if err != nil {
		return m.text(raw)
	}
	found := false
	var walk func(key string, v *jsondoc.Value, inContent bool) *jsondoc.Value
	walk = func(key string, v *jsondoc.Value, inContent bool) *jsondoc.Value {
		hidden := m.text(v.Str())
		if v.Kind() == jsondoc.Number && slices.Contains(m, v.Text()) {
			hidden = masked
		}
		switch {
		case hidden != v.Str() && (inContent || !slices.Contains(steering, key)):
			found = true
			return jsondoc.NewString(hidden)
		case isQuestion(key, v):
			return v
		}
		return v.MapChildren(func(inner string, child *jsondoc.Value) *jsondoc.Value {
			return walk(inner, child, inContent || key == "data" || key == "metadata")
		})
	}
	if hidden := walk("", doc, false); found {
		return hidden.String()
	}
	return raw
}

// isQuestion reports whether a value is the schema of a question, whose words must stay as they are:
// the password "password" would otherwise unmark the next password field.
func isQuestion(key string, v *jsondoc.Value) bool {
	return key == "form" && v.Get("properties") != nil ||
		slices.ContainsFunc(v.Get("metadata").Members(), func(m jsondoc.Member) bool { return m.Value.Get("type").Str() == "input_schema" })
}

func (m mask) text(text string) string {
	for _, secret := range m {
		if text == secret {
			return masked
		}
		if len(secret) >= shortSecret {
			escaped := jsondoc.NewString(secret).String() // As it reads when JSON is echoed as text.
			text = strings.ReplaceAll(strings.ReplaceAll(text, secret, masked), escaped[1:len(escaped)-1], masked)
		}
	}
	return text
}
