package schema

import (
	"slices"
	"strings"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/variable"
)

func isPassword(n *Node) bool { return n.Get("format").Str() == "password" }

func isWriteOnly(n *Node) bool { return n.Get("writeOnly").IsTrue() }

func marksSecret(n *Node) bool { return isPassword(n) || isWriteOnly(n) }

// HasSecrets reports whether any field is a password, or is write-only.
func (s *Schema) HasSecrets() bool { return slices.ContainsFunc(s.nodes, marksSecret) }

// Secrets returns a value's secrets by pointer: the strings and numbers that are passwords or are write-only.
func (s *Schema) Secrets(value *jsondoc.Value) map[string]string {
	secrets := map[string]string{}
	if s.HasSecrets() {
		s.Shape().collectSecrets(value, "", false, secrets)
	}
	return secrets
}

// WithoutSecrets returns the value with its secrets left out, so that it can be stored.
func (s *Schema) WithoutSecrets(value *jsondoc.Value) *jsondoc.Value {
	secrets := s.Secrets(value)
	return value.Without(func(pointer string, _ *jsondoc.Value) bool { return secrets[pointer] != "" })
}

// collectSecrets looks under every alternative and condition, since hiding too much is the safe mistake.
func (s Shape) collectSecrets(value *jsondoc.Value, pointer string, inWriteOnly bool, secrets map[string]string) {
	s = s.withEveryBranch()
	if len(s.nodes) == 0 && !inWriteOnly {
		return
	}

	inWriteOnly = inWriteOnly || slices.ContainsFunc(s.nodes, isWriteOnly)

	hasContent := value.Kind() == jsondoc.Number || strings.TrimSpace(value.Str()) != ""
	isVariable := variable.Alone(value.Str()) != "" // It only names the secret.
	if hasContent && !isVariable && (inWriteOnly || slices.ContainsFunc(s.nodes, isPassword)) {
		secrets[pointer] = value.Text()
	}

	for key, member := range value.EachMember {
		s.Property(key).collectSecrets(member, jsondoc.Child(pointer, key), inWriteOnly, secrets)
	}
	for i, item := range value.EachItem {
		s.Item(i).collectSecrets(item, jsondoc.Item(pointer, i), inWriteOnly, secrets)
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
