package card

import (
	"strings"

	"a2adesk/core/base/jsondoc"
)

// aliases lists where else real cards keep a field, as paths from the object that should hold it.
// The snake_case spelling of any name is found without being listed.
var aliases = map[string][]string{
	"name":        {"displayName", "title", "agentName"},
	"description": {"summary"},
	"id":          {"skillId"},
	"url": {
		"endpoint/url", "endpoint", "serviceUrl", "serviceEndpoint", "baseUrl",
		"endpoints/a2a/url", "endpoints/a2a", "a2a/url", "a2a/endpoint",
	},
	"protocolVersion":     {"a2aVersion"},
	"preferredTransport":  {"transport"},
	"protocolBinding":     {"transport", "protocol", "binding", "type"},
	"transport":           {"protocolBinding", "protocol", "binding", "type"},
	"supportedInterfaces": {"interfaces"},
	"skills": {
		"capabilities/skills", "capabilities/actions", "capabilities/tools",
		"services", "tools", "actions", "capabilities",
	},
	"organization":      {"name"},
	"pushNotifications": {"push"},
	"authentication":    {"auth"},
}

// fieldFinder finds fields wherever a card keeps them, and remembers those that were not where they belong.
type fieldFinder struct {
	// moved holds the fields that were found elsewhere, by the pointer at which they belong.
	moved map[string]node
}

func newFieldFinder() fieldFinder {
	return fieldFinder{moved: map[string]node{}}
}

// find returns the first value of a field that is accepted and not blank. The field belongs in the first scope,
// but find also looks in the other scopes and under the aliases. If that fails, it returns whatever is where
// the field belongs.
func (f fieldFinder) find(scopes []node, name string, accept func(*jsondoc.Value) bool) node {
	standard := scopes[0].child(name)
	if len(scopes) == 1 && scopes[0].Len() == 0 {
		return standard
	}

	paths := append([]string{name}, aliases[name]...)
	for _, path := range paths {
		for _, scope := range scopes {
			found := scope.path(path)
			if isBlank(found.Value) || !accept(found.Value) {
				continue
			}

			if found.pointer != standard.pointer {
				f.moved[standard.pointer] = found
			}
			return found
		}
	}

	return standard
}

func (f fieldFinder) findString(scopes []node, name string) node {
	return f.find(scopes, name, hasKind(jsondoc.String))
}

func (f fieldFinder) findArray(scopes []node, name string) node {
	return f.find(scopes, name, hasKind(jsondoc.Array))
}

func (f fieldFinder) findObject(scopes []node, name string) node {
	return f.find(scopes, name, hasKind(jsondoc.Object))
}

// findFlag reports whether a field is true, as a boolean or as a string.
func (f fieldFinder) findFlag(scopes []node, name string) bool {
	found := f.find(scopes, name, hasKind(jsondoc.Bool))
	return strings.EqualFold(found.Text(), "true")
}

func acceptAny(*jsondoc.Value) bool { return true }

func hasKind(kind jsondoc.Kind) func(*jsondoc.Value) bool {
	return func(v *jsondoc.Value) bool { return v.Kind() == kind }
}
