package card

import (
	"strings"

	"a2adesk/core/base/jsondoc"
)

// aliases lists where else cards in the wild keep a field, as paths from the object that should
// hold it. The snake_case spelling of any name is found without being listed.
var aliases = map[string][]string{
	"name":                {"displayName", "title", "agentName"},
	"description":         {"summary"},
	"id":                  {"skillId"},
	"url":                 {"endpoint/url", "endpoint", "serviceUrl", "serviceEndpoint", "baseUrl", "endpoints/a2a/url", "endpoints/a2a", "a2a/url", "a2a/endpoint"},
	"protocolVersion":     {"a2aVersion"},
	"preferredTransport":  {"transport"},
	"protocolBinding":     {"transport", "protocol", "binding", "type"},
	"transport":           {"protocolBinding", "protocol", "binding", "type"},
	"supportedInterfaces": {"interfaces"},
	"skills":              {"capabilities/skills", "capabilities/actions", "capabilities/tools", "services", "tools", "actions", "capabilities"},
	"organization":        {"name"},
	"pushNotifications":   {"push"},
	"authentication":      {"auth"},
}

// place is a value in the card with its pointer.
type place struct {
	*jsondoc.Value
	at string
}

func (p place) item(i int) place { return place{p.Items()[i], jsondoc.Item(p.at, i)} }

// nth returns a list's item, or an object's member, by its index.
func (p place) nth(i int) place {
	if p.Kind() == jsondoc.Array {
		return p.item(i)
	}
	return place{p.Members()[i].Value, jsondoc.Child(p.at, p.Members()[i].Key)}
}

// items yields the places in a list.
func (p place) items(yield func(place) bool) {
	for i := range p.Items() {
		if !yield(p.item(i)) {
			return
		}
	}
}

// members yields the places in an object, by key.
func (p place) members(yield func(string, place) bool) {
	for i, m := range p.Members() {
		if !yield(m.Key, p.nth(i)) {
			return
		}
	}
}

// key is the last step of the pointer.
func (p place) key() string { return p.at[strings.LastIndexByte(p.at, '/')+1:] }

// child finds a member under its camelCase or snake_case name. Null counts as absent.
func (p place) child(name string) place {
	if value := p.Get(name); value.Kind() > jsondoc.Null {
		return place{value, jsondoc.Child(p.at, name)}
	}

	for _, m := range p.Members() {
		if m.Value.Kind() > jsondoc.Null && strings.Contains(m.Key, "_") && jsondoc.CamelCase(m.Key) == name {
			return place{m.Value, jsondoc.Child(p.at, m.Key)}
		}
	}
	return place{nil, jsondoc.Child(p.at, name)}
}

func (p place) path(path string) place {
	for name := range strings.SplitSeq(path, "/") {
		p = p.child(name)
	}
	return p
}

// find looks for a field of a wanted kind that is not empty: where it belongs in the first scope, then
// under its aliases and in the other scopes. Failing that it returns whatever is where it belongs.
func (r *reader) find(scopes []place, name string, wanted func(*jsondoc.Value) bool) place {
	proper := scopes[0].child(name)
	if len(scopes) == 1 && scopes[0].Len() == 0 {
		return proper
	}

	for _, path := range append([]string{name}, aliases[name]...) {
		for _, scope := range scopes {
			found := scope.path(path)
			if found.Value == nil || !wanted(found.Value) || found.Kind() == jsondoc.String && found.Str() == "" || isEmptyList(found.Value) {
				continue
			}
			if found.at != proper.at {
				r.moved[proper.at] = found
			}
			return found
		}
	}

	return proper
}

func isAnything(*jsondoc.Value) bool { return true }

func isEmptyList(v *jsondoc.Value) bool { return v.Kind() == jsondoc.Array && v.Len() == 0 }

func ofKind(kind jsondoc.Kind) func(*jsondoc.Value) bool {
	return func(v *jsondoc.Value) bool { return v.Kind() == kind }
}

// typed finds a field of a kind, or else whatever is where it belongs.
func (r *reader) typed(scopes []place, name string, kind jsondoc.Kind) place {
	return r.find(scopes, name, ofKind(kind))
}

// text reads a scalar, or the first translation of a localised text.
func (p place) text() string {
	if p.Kind() == jsondoc.Object && p.Len() > 0 {
		return strings.TrimSpace(p.Members()[0].Value.Str())
	}
	if p.Kind() == jsondoc.Array || p.Kind() == jsondoc.Object {
		return ""
	}
	return strings.TrimSpace(p.Text())
}

// list reads a list of strings, or one string of them with commas between.
func (p place) list() []string {
	var texts []string
	for text := range strings.SplitSeq(p.Str(), ",") {
		text = strings.TrimSpace(text)
		if text != "" {
			texts = append(texts, text)
		}
	}

	for _, item := range p.Items() {
		if item.Kind() > jsondoc.Null {
			texts = append(texts, item.Text())
		}
	}

	return texts
}

func (r *reader) flag(scopes []place, name string) bool {
	return strings.EqualFold(r.typed(scopes, name, jsondoc.Bool).Text(), "true")
}
