package lint

import (
	"slices"
	"strings"

	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/schema"
)

// maxSuggestions bounds how many names are compared with all of an object's properties.
const maxSuggestions = 20

// checkRequiredNames reports the required names that no related subschema defines.
func (l *linter) checkRequiredNames() {
	if !slices.ContainsFunc(l.schema.Nodes(), requiresNameItLacks) {
		return
	}

	groups := newGroups(l.schema)
	exempt := l.exemptGroups(groups)

	reported := 0
	for _, n := range l.schema.Nodes() {
		for i, item := range n.Get("required").Items() {
			name := item.Str()
			if exempt[groups.root(n)] || groups.defines(n, name) || forbidsProperty(n, name) {
				continue
			}

			hint := ""
			if reported < maxSuggestions {
				hint = suggestProperty(n, name)
			}
			reported++

			pointer := jsondoc.Item(jsondoc.Child(n.Pointer, "required"), i)
			l.report(ruleRequiredUndefined, pointer, "%q is required, but is not among the properties%s",
				human.Line(name, 60), hint)
		}
	}
}

// exemptGroups returns the roots of the groups that may define a name without listing it, and of
// those that already have a finding for a broken reference or a misspelt "properties".
func (l *linter) exemptGroups(groups *groups) map[*schema.Node]bool {
	exempt := map[*schema.Node]bool{}
	for _, n := range l.schema.Nodes() {
		if describesUnnamedProperties(n) {
			exempt[groups.root(n)] = true
		}
	}

	for _, found := range l.findings {
		parent, key := splitPointer(found.Pointer)
		if slices.Contains(schema.RefKeywords, key) || human.ClosestWord(key, []string{"properties"}) != "" {
			exempt[groups.root(l.schema.NodeAt(parent))] = true
		}
	}

	return exempt
}

func suggestProperty(n *schema.Node, name string) string {
	intended := human.ClosestWord(name, n.Get("properties").Keys())
	if intended == "" {
		return ""
	}
	return "; " + human.Line(intended, 60) + " is likely meant"
}

func describesUnnamedProperties(n *schema.Node) bool {
	return n.Get("patternProperties").Len() > 0 ||
		n.Get("additionalProperties").Len() > 0 ||
		n.Get("unevaluatedProperties").Len() > 0
}

func requiresNameItLacks(n *schema.Node) bool {
	for _, name := range n.Get("required").Items() {
		if n.Get("properties").Get(name.Str()) == nil {
			return true
		}
	}
	return false
}

// forbidsProperty reports whether a subschema rejects every object that has a property.
func forbidsProperty(n *schema.Node, name string) bool {
	if own := n.Get("properties").Get(name); own != nil {
		return own.IsFalse()
	}
	return n.Get("additionalProperties").IsFalse() && n.Get("patternProperties").Len() == 0
}

func splitPointer(pointer string) (parent, key string) {
	slash := strings.LastIndexByte(pointer, '/')
	if slash < 0 {
		return "", pointer
	}
	return pointer[:slash], pointer[slash+1:]
}
