package schema

import (
	"net/url"
	"slices"
	"strings"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/limit"
)

// baseURL names the schema for the validator. Nothing is ever fetched from it.
const baseURL = "https://schema.invalid/root"

var hideBase = strings.NewReplacer(baseURL, "", "https://schema.invalid/", "")

// The keywords that hold subschemas: one or a list of them, or a map of them by name.
var (
	directKeywords = []string{
		"items", "prefixItems", "additionalItems", "unevaluatedItems", "contains",
		"additionalProperties", "unevaluatedProperties", "propertyNames", "contentSchema",
		"allOf", "anyOf", "oneOf", "not", "if", "then", "else",
	}
	namedKeywords = []string{"properties", "patternProperties", "dependentSchemas", "dependencies", "$defs", "definitions"}
	refKeywords   = []string{"$ref", "$dynamicRef", "$recursiveRef"}
)

// node is one subschema.
type node struct {
	*jsondoc.Value
	at   string
	base *url.URL
	refs []*node
}

// index knows every subschema of a document and where its references lead.
type index struct {
	root      *node
	draft     int
	nodes     []*node
	byValue   map[*jsondoc.Value]*node
	byPointer map[string]*node
	byURL     map[string]*node // Resources, and anchors after a "#".
	dangling  []string         // Pointers to the references that lead nowhere.
}

func isSchema(v *jsondoc.Value) bool { return v.Kind() == jsondoc.Object || v.Kind() == jsondoc.Bool }

func newIndex(doc *jsondoc.Value) *index {
	x := &index{
		draft:   declaredDraft(doc.Get("$schema").Str()),
		byValue: map[*jsondoc.Value]*node{}, byPointer: map[string]*node{}, byURL: map[string]*node{},
	}

	base, _ := url.Parse(baseURL)
	x.root = x.add(doc, "", base)
	x.byURL[baseURL] = x.root

	for i := 0; i < len(x.nodes); i++ { // Following a reference may add nodes.
		x.link(x.nodes[i])
	}

	if x.draft == 0 {
		x.draft = x.guessDraft()
	}

	return x
}

func (x *index) add(value *jsondoc.Value, at string, base *url.URL) *node {
	if known := x.byPointer[at]; known != nil || !isSchema(value) || len(x.nodes) > limit.Subschemas {
		return known
	}

	n := &node{Value: value, at: at, base: base}
	x.nodes, x.byValue[value], x.byPointer[at] = append(x.nodes, n), n, n
	x.name(n)

	for _, m := range value.Members() {
		switch {
		case slices.Contains(directKeywords, m.Key):
			x.add(m.Value, jsondoc.Child(at, m.Key), n.base)
			for i, item := range m.Value.Items() {
				x.add(item, jsondoc.Item(jsondoc.Child(at, m.Key), i), n.base)
			}
		case slices.Contains(namedKeywords, m.Key):
			for _, named := range m.Value.Members() {
				x.add(named.Value, jsondoc.Child(at, m.Key, named.Key), n.base)
			}
		}
	}

	return n
}

// name records the URLs by which references may know a node.
func (x *index) name(n *node) {
	idKeyword := "$id"
	if x.draft == 4 {
		idKeyword = "id"
	}

	anchors := []string{n.Get("$anchor").Str(), n.Get("$dynamicAnchor").Str()}
	if id := n.Get(idKeyword).Str(); id != "" {
		if resource, fragment, ok := resolve(n.base, id); ok {
			anchors = append(anchors, fragment)
			if id[0] != '#' {
				n.base, x.byURL[resource.String()] = resource, n
			}
		}
	}

	for _, anchor := range anchors {
		if anchor != "" {
			x.byURL[n.base.String()+"#"+anchor] = n
		}
	}
}

func resolve(base *url.URL, ref string) (resource *url.URL, fragment string, ok bool) {
	parsed, err := url.Parse(ref)
	if err != nil {
		return nil, "", false
	}
	if strings.HasPrefix(ref, "#") {
		return base, parsed.Fragment, true
	}

	resource = base.ResolveReference(parsed)
	resource.Fragment = ""
	resource.RawFragment = ""
	return resource, parsed.Fragment, true
}

// link follows a node's references. A dynamic one is read as static, which only the form relies on.
func (x *index) link(n *node) {
	for _, keyword := range refKeywords {
		ref := n.Get(keyword)
		if ref.Kind() != jsondoc.String {
			continue
		}

		resource, fragment, ok := resolve(n.base, ref.Str())
		var target *node
		switch {
		case !ok:
		case fragment == "" && declaredDraft(resource.String()) != 0:
			continue // The validator has the drafts' own schemas built in.
		case fragment != "" && fragment[0] != '/':
			target = x.byURL[resource.String()+"#"+fragment]
		default:
			if home := x.byURL[resource.String()]; home != nil {
				target = x.add(home.At(fragment), jsondoc.Child(home.at, jsondoc.Keys(fragment)...), home.base)
			}
		}

		if target == nil {
			x.dangling = append(x.dangling, jsondoc.Child(n.at, keyword))
		} else {
			n.refs = append(n.refs, target)
		}
	}
}

// declaredDraft returns the draft that a $schema URL names, or 0.
func declaredDraft(address string) int {
	address = strings.TrimPrefix(strings.TrimPrefix(address, "http://"), "https://")
	return map[string]int{
		"json-schema.org/draft-04/schema":      4,
		"json-schema.org/draft-06/schema":      6,
		"json-schema.org/draft-07/schema":      7,
		"json-schema.org/draft/2019-09/schema": 2019,
		"json-schema.org/draft/2020-12/schema": 2020,
	}[strings.TrimSuffix(address, "#")]
}

// guessDraft picks the newest draft in which an undeclared schema's idioms are valid.
func (x *index) guessDraft() int {
	draft := 2020
	for _, n := range x.nodes {
		if n.Get("items").Kind() == jsondoc.Array || n.Get("$recursiveRef") != nil {
			draft = 2019
		}
	}
	return draft
}
