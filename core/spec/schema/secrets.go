package schema

import (
	"slices"
	"strings"

	"a2adesk/core/base/jsondoc"
)

// HasSecrets reports whether any field is a password.
func (s *Schema) HasSecrets() bool {
	return slices.ContainsFunc(s.nodes, func(n *Node) bool { return n.Get("format").Str() == "password" })
}

// Secrets returns the value's passwords by pointer: the strings and numbers whose schema has that format.
func (s *Schema) Secrets(value *jsondoc.Value) map[string]string {
	secrets := map[string]string{}
	if s.HasSecrets() {
		s.Shape().collectSecrets(value, "", secrets)
	}
	return secrets
}

// collectSecrets looks under every alternative and condition, since hiding too much is the safe mistake.
func (s Shape) collectSecrets(value *jsondoc.Value, at string, secrets map[string]string) {
	for i := 0; i < len(s.nodes); i++ {
		n := s.nodes[i]
		possible := slices.Concat(n.Get("oneOf").Items(), n.Get("anyOf").Items(), []*jsondoc.Value{n.Get("then"), n.Get("else")})
		for _, m := range slices.Concat(n.Get("dependentSchemas").Members(), n.Get("dependencies").Members()) {
			possible = append(possible, m.Value)
		}

		for _, subschema := range possible {
			s = s.AndExact(s.schema.byValue[subschema])
		}

		if n.Get("format").Str() == "password" && (value.Kind() == jsondoc.Number || strings.TrimSpace(value.Str()) != "") {
			secrets[at] = value.Text()
		}
	}

	for _, m := range value.Members() {
		s.Property(m.Key).collectSecrets(m.Value, jsondoc.Child(at, m.Key), secrets)
	}

	for i, item := range value.Items() {
		s.Item(i).collectSecrets(item, jsondoc.Item(at, i), secrets)
	}
}

// WithoutSecrets returns the value with its passwords left out, fit to be stored.
func (s *Schema) WithoutSecrets(value *jsondoc.Value) *jsondoc.Value {
	secrets := s.Secrets(value)
	return value.Without(func(pointer string, _ *jsondoc.Value) bool { return secrets[pointer] != "" })
}
