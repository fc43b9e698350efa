package schema

import (
	"slices"
	"time"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/limit"
)

func isReadOnly(n *Node) bool { return n.Get("readOnly").IsTrue() }

// ReadOnly reports whether values here are the agent's to set.
func (s Shape) ReadOnly() bool { return slices.ContainsFunc(s.nodes, isReadOnly) }

// ForInput returns the schema as it applies to what an agent is sent: a read-only field is never required, unless it
// is a union's tag. Every subschema keeps its pointer. A nil schema gives nil.
func (s *Schema) ForInput() *Schema {
	if s == nil || s.input == nil {
		return s
	}
	return s.input
}

// readOnlyRewrites takes the read-only fields out of every list of required ones.
func (s *Schema) readOnlyRewrites() rewrites {
	if !slices.ContainsFunc(s.nodes, isReadOnly) {
		return nil
	}

	isTag := s.tagNames()
	changes := rewrites{}
	deadline := time.Now().Add(limit.ValidationTimeout)

	for _, n := range s.nodes {
		if time.Now().After(deadline) {
			break
		}

		// One subschema may require what another describes.
		object := s.ExactShape(n)
		for _, list := range object.withEveryBranch().Values("required") {
			for _, name := range list.Items() {
				if changes[name] == nil && !isTag[name.Str()] && object.Property(name.Str()).ReadOnly() {
					changes.add(name, func(*jsondoc.Value) *jsondoc.Value { return nil })
				}
			}
		}
	}

	return changes
}

// tagNames returns the names that any union of the schema has as its tag.
func (s *Schema) tagNames() map[string]bool {
	s.tagNamesOnce.Do(func() {
		s.isTagName = map[string]bool{}
		deadline := time.Now().Add(limit.ValidationTimeout)

		for _, n := range s.nodes {
			if name := discriminatorOf(n.Value); name != "" {
				s.isTagName[name] = true
			}

			for _, union := range unionsOf(n) {
				if time.Now().After(deadline) {
					return
				}
				if tag := s.tagOf(union); tag != nil {
					s.isTagName[tag.name] = true
				}
			}
		}
	})

	return s.isTagName
}
