package schema

import (
	"slices"
	"strings"

	"a2adesk/core/base/jsondoc"
)

func isPassword(n *Node) bool { return n.Get("format").Str() == "password" }

// HasSecrets reports whether any field is a password.
func (s *Schema) HasSecrets() bool { return slices.ContainsFunc(s.nodes, isPassword) }

// Secrets returns a value's passwords by pointer: the strings and numbers whose schema has that format.
func (s *Schema) Secrets(value *jsondoc.Value) map[string]string {
	secrets := map[string]string{}
	if s.HasSecrets() {
		s.Shape().collectSecrets(value, "", secrets)
	}
	return secrets
}

// WithoutSecrets returns the value with its passwords left out, so that it can be stored.
func (s *Schema) WithoutSecrets(value *jsondoc.Value) *jsondoc.Value {
	secrets := s.Secrets(value)
	return value.Without(func(pointer string, _ *jsondoc.Value) bool { return secrets[pointer] != "" })
}

// collectSecrets looks under every alternative and condition, since hiding too much is the safe mistake.
func (s Shape) collectSecrets(value *jsondoc.Value, pointer string, secrets map[string]string) {
	s = s.withEveryBranch()

	hasContent := value.Kind() == jsondoc.Number || strings.TrimSpace(value.Str()) != ""
	if hasContent && slices.ContainsFunc(s.nodes, isPassword) {
		secrets[pointer] = value.Text()
	}

	for _, m := range value.Members() {
		s.Property(m.Key).collectSecrets(m.Value, jsondoc.Child(pointer, m.Key), secrets)
	}
	for i, item := range value.Items() {
		s.Item(i).collectSecrets(item, jsondoc.Item(pointer, i), secrets)
	}
}

// withEveryBranch adds every subschema that a union, a condition or a dependency might apply.
func (s Shape) withEveryBranch() Shape {
	for i := 0; i < len(s.nodes); i++ { // A branch may have branches of its own.
		for _, branch := range possibleSubschemas(s.nodes[i]) {
			s = s.AndExact(s.schema.byValue[branch])
		}
	}

	return s
}
