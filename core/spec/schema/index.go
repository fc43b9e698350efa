package schema

import (
	"net/url"
	"slices"
	"strings"

	"a2adesk/core/base/jsondoc"
)

// baseURL names the schema for the validator. Nothing is ever fetched from it.
const baseURL = "https://schema.invalid/root"

// hideBase removes baseURL from the library's messages.
var hideBase = strings.NewReplacer(baseURL, "", "https://schema.invalid/", "")

// index holds every subschema of a document, with its references resolved.
type index struct {
	root      *Node
	draft     int
	nodes     []*Node
	byValue   map[*jsondoc.Value]*Node
	byPointer map[string]*Node
	byURL     map[string]*Node // Resources, and anchors after a "#".
	dangling  []string         // Pointers to the references that lead nowhere.
	// unionOwners has the subschema that each oneOf or anyOf list is in.
	unionOwners map[*jsondoc.Value]*Node
	// maxNodes is where indexing stops. A schema that has more ends up with one node over it.
	maxNodes int
}

func isSchema(v *jsondoc.Value) bool {
	return v.Kind() == jsondoc.Object || v.Kind() == jsondoc.Bool
}

func newIndex(doc *jsondoc.Value, maxNodes int) *index {
	x := &index{
		maxNodes:  maxNodes,
		draft:     declaredDraft(doc.Get("$schema").Str()),
		byValue:   map[*jsondoc.Value]*Node{},
		byPointer: map[string]*Node{},
		byURL:     map[string]*Node{},

		unionOwners: map[*jsondoc.Value]*Node{},
	}

	base, _ := url.Parse(baseURL)
	x.root = x.add(doc, "", base)
	x.byURL[baseURL] = x.root

	for i := 0; i < len(x.nodes); i++ { // Following a reference may add nodes.
		x.linkRefs(x.nodes[i])
		x.linkMapping(x.nodes[i])
	}

	if x.draft == 0 {
		x.draft = x.guessDraft()
	}

	return x
}

// add indexes a subschema and those inside it. It returns nil for a value that is not a schema.
func (x *index) add(value *jsondoc.Value, pointer string, base *url.URL) *Node {
	if known := x.byPointer[pointer]; known != nil {
		return known
	}
	if !isSchema(value) || len(x.nodes) > x.maxNodes {
		return nil
	}

	n := &Node{Value: value, Pointer: pointer, base: base}
	x.nodes = append(x.nodes, n)
	x.byValue[value] = n
	x.byPointer[pointer] = n
	x.registerURLs(n)

	for _, union := range unionsOf(n) {
		x.unionOwners[union] = n
	}

	for _, m := range value.Members() {
		switch {
		case slices.Contains(SubschemaKeywords, m.Key):
			keywordPointer := jsondoc.Child(pointer, m.Key)
			x.add(m.Value, keywordPointer, n.base)
			for i, item := range m.Value.Items() {
				x.add(item, jsondoc.Item(keywordPointer, i), n.base)
			}
		case slices.Contains(SubschemaMapKeywords, m.Key):
			for _, named := range m.Value.Members() {
				x.add(named.Value, jsondoc.Child(pointer, m.Key, named.Key), n.base)
			}
		}
	}

	return n
}

// registerURLs records the URLs by which references may name a node.
func (x *index) registerURLs(n *Node) {
	idKeyword := "$id"
	if x.draft == 4 {
		idKeyword = "id"
	}

	anchors := []string{n.Get("$anchor").Str(), n.Get("$dynamicAnchor").Str()}
	if id := n.Get(idKeyword).Str(); id != "" {
		if resource, fragment, ok := resolve(n.base, id); ok {
			anchors = append(anchors, fragment)
			if id[0] != '#' {
				n.base = resource
				x.byURL[resource.String()] = n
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

// linkRefs resolves a node's references. A dynamic reference is treated as static. That affects
// shapes, and so forms, but not validation.
func (x *index) linkRefs(n *Node) {
	for _, keyword := range RefKeywords {
		ref := n.Get(keyword)
		if ref.Kind() != jsondoc.String {
			continue
		}

		var target *Node
		if resource, fragment, ok := resolve(n.base, ref.Str()); ok {
			if fragment == "" && declaredDraft(resource.String()) != 0 {
				continue // The validator has the meta-schemas built in.
			}
			target = x.findTarget(resource.String(), fragment)
		}

		if target == nil {
			x.dangling = append(x.dangling, jsondoc.Child(n.Pointer, keyword))
		} else {
			n.Refs = append(n.Refs, target)
		}
	}
}

// linkMapping resolves the references in the mapping of a node's discriminator.
func (x *index) linkMapping(n *Node) {
	for _, m := range mappingOf(n) {
		resource, fragment, ok := resolve(n.base, m.Value.Str())
		if !ok || m.Value.Str() == "" {
			continue
		}

		if target := x.findTarget(resource.String(), fragment); target != nil {
			if n.mapped == nil {
				n.mapped = map[string]*Node{}
			}
			n.mapped[m.Key] = target
		}
	}
}

// findTarget returns the subschema that an anchor or a pointer names within a resource, or nil.
func (x *index) findTarget(resource, fragment string) *Node {
	if isAnchor := fragment != "" && fragment[0] != '/'; isAnchor {
		return x.byURL[resource+"#"+fragment]
	}

	root := x.byURL[resource]
	if root == nil {
		return nil
	}

	pointer := jsondoc.Child(root.Pointer, jsondoc.SplitPointer(fragment)...)
	return x.add(root.At(fragment), pointer, root.base)
}

var draftByURL = map[string]int{
	"json-schema.org/draft-04/schema":      4,
	"json-schema.org/draft-06/schema":      6,
	"json-schema.org/draft-07/schema":      7,
	"json-schema.org/draft/2019-09/schema": 2019,
	"json-schema.org/draft/2020-12/schema": 2020,
}

// declaredDraft returns the draft that a $schema URL names, or 0.
func declaredDraft(address string) int {
	address = strings.TrimPrefix(address, "http://")
	address = strings.TrimPrefix(address, "https://")
	address = strings.TrimSuffix(address, "#")
	return draftByURL[address]
}

// guessDraft picks the newest draft in which a schema that declares none is valid.
func (x *index) guessDraft() int {
	for _, n := range x.nodes {
		if n.Get("items").Kind() == jsondoc.Array || n.Get("$recursiveRef") != nil {
			return 2019
		}
	}
	return 2020
}
