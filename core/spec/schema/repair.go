package schema

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"a2adesk/core/base/finding"
	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
)

// repairs are edits that make a schema usable, each with its finding.
type repairs struct {
	edits    map[string]*jsondoc.Value
	findings []finding.Finding
}

func (r *repairs) edit(pointer string, value *jsondoc.Value) {
	if r.edits == nil {
		r.edits = map[string]*jsondoc.Value{}
	}
	r.edits[pointer] = value
}

func (r *repairs) drop(rule finding.Rule, pointer, message string) {
	if _, done := r.edits[pointer]; !done {
		r.edit(pointer, nil)
		r.findings = append(r.findings, rule.At(pointer, message))
	}
}

// inspect finds the flaws that the validator would stop at one by one, or crash on.
func (x *index) inspect() repairs {
	var r repairs
	for _, pointer := range x.dangling {
		ref := human.Line(x.root.At(pointer).Str(), 120)
		if strings.HasPrefix(ref, "#") {
			r.drop(ruleUnresolvedRef, pointer, fmt.Sprintf("The reference %q leads nowhere", ref))
		} else {
			r.drop(ruleExternalRef, pointer, fmt.Sprintf("The reference %q leaves the schema, and is not followed", ref))
		}
	}

	for _, n := range x.nodes {
		x.inspectNode(n, &r)
	}

	return r
}

func (x *index) inspectNode(n *Node, r *repairs) {
	checkPattern := func(pattern string, keys ...string) {
		if _, err := compilePattern(pattern, 0); err != nil {
			r.drop(ruleBadPattern, jsondoc.Child(n.Pointer, keys...), fmt.Sprintf("The pattern %q does not compile", human.Line(pattern, 120)))
		}
	}

	for _, m := range n.Members() {
		switch {
		case m.Key == "$schema" && declaredDraft(m.Value.Str()) == 0:
			r.drop(ruleUnknownDraft, jsondoc.Child(n.Pointer, m.Key), "Unknown draft "+human.Line(m.Value.String(), 120))
		case m.Key == "pattern":
			checkPattern(m.Value.Str(), m.Key)
		case m.Key == "patternProperties":
			for _, pattern := range m.Value.Members() {
				checkPattern(pattern.Key, m.Key, pattern.Key)
			}
		case slices.Contains(SubschemaKeywords, m.Key), slices.Contains(SubschemaMapKeywords, m.Key):
		case hasOversized(m.Value):
			r.drop(ruleInvalidKeyword, jsondoc.Child(n.Pointer, m.Key), m.Key+" holds a number too large to work with")
		}
	}

	x.translateOpenAPI(n, r)
}

// translateOpenAPI respells the two idioms of OpenAPI 3.0 that would otherwise change a schema's meaning.
func (x *index) translateOpenAPI(n *Node, r *repairs) {
	if n.Get("nullable").IsTrue() {
		r.drop(RuleForeignKeyword, jsondoc.Child(n.Pointer, "nullable"), `nullable is OpenAPI; JSON Schema lists "null" among the types`)
		allowNull(n, r)
	}

	for _, bound := range [][2]string{{"exclusiveMinimum", "minimum"}, {"exclusiveMaximum", "maximum"}} {
		if x.draft != 4 && n.Get(bound[0]).IsTrue() && n.Get(bound[1]).Rat() != nil {
			pointer := jsondoc.Child(n.Pointer, bound[0])
			r.edit(pointer, n.Get(bound[1]))
			r.findings = append(r.findings, RuleForeignKeyword.At(pointer, bound[0]+" has been a number since draft 6"))
		}
	}
}

func allowNull(n *Node, r *repairs) {
	name := n.Get("type").Str()
	values := n.Get("enum").Items()
	if name != "" && name != "null" {
		r.edit(jsondoc.Child(n.Pointer, "type"), jsondoc.NewStrings(name, "null"))
	}
	if values != nil && jsondoc.Index(values, jsondoc.NewNull()) < 0 {
		r.edit(jsondoc.Child(n.Pointer, "enum"), jsondoc.NewArray(append(slices.Clip(values), jsondoc.NewNull())...))
	}

	for _, keyword := range []string{"$ref", "allOf", "oneOf", "anyOf"} {
		if rule := n.Get(keyword); rule != nil && name == "" && n.Pointer != "" {
			either := jsondoc.NewArray(jsondoc.NewObject(jsondoc.Pair(keyword, rule)), typed("null"))
			r.edit(n.Pointer, n.With("nullable", nil).With(keyword, nil).With("anyOf", either))
			return
		}
	}
}

func hasOversized(v *jsondoc.Value) bool {
	return v.Oversized() || slices.ContainsFunc(v.Items(), hasOversized) ||
		slices.ContainsFunc(v.Members(), func(m jsondoc.Member) bool { return hasOversized(m.Value) })
}

// dropInvalid removes each keyword that the draft's own schema rejects.
func (x *index) dropInvalid(invalid *jsonschema.SchemaValidationError) repairs {
	var r repairs
	failure, ok := errors.AsType[*jsonschema.ValidationError](invalid.Err)
	if !ok {
		return r
	}

	within := pointerOf(invalid.URL)
	for _, pointer := range deepestLocations(failure) {
		owner := within + pointer
		for owner != "" && (owner == within+pointer || x.byPointer[owner] == nil) {
			owner = owner[:strings.LastIndexByte(owner, '/')]
		}

		keys := jsondoc.Keys((within + pointer)[len(owner):])
		if len(keys) == 0 {
			continue
		}

		isSubschema := len(keys) > 1 && (slices.Contains(SubschemaMapKeywords, keys[0]) || slices.Contains(SubschemaKeywords, keys[0]))
		if !isSubschema {
			keys = keys[:1]
		}

		at := jsondoc.Child(owner, keys[:min(len(keys), 2)]...)
		complaint := fmt.Sprintf("%s is not valid for %s", human.Line(x.root.At(at).String(), 60), strings.Join(keys, "/"))
		if meant := respell(keys[0], x.root.At(at)); meant != nil && !isSubschema {
			r.drop(ruleMisspeltValue, at, complaint+"; it is read as "+meant.String())
			r.edit(at, meant)
		} else if r.drop(ruleInvalidKeyword, at, complaint); isSubschema {
			r.edit(at, jsondoc.NewObject()) // The field stays, free of rules.
		}
	}

	return r
}

// respell returns what an invalid keyword plainly means, such as "STRING" or "int" for a type and "5" for 5, or nil.
func respell(keyword string, value *jsondoc.Value) *jsondoc.Value {
	text := strings.ToLower(strings.TrimSpace(value.Str()))
	if name := typeAliases[text]; keyword == "type" && name != "" {
		return jsondoc.NewString(name)
	}
	if literal, _ := jsondoc.Parse(text); literal.Kind() == jsondoc.Bool || literal.Rat() != nil {
		return literal
	}
	return nil
}

// deepestLocations lists where a value failed, without the places that only contain a failure.
func deepestLocations(failure *jsonschema.ValidationError) []string {
	var all []string
	contains := map[string]bool{}
	var collect func(*jsonschema.ValidationError)

	collect = func(e *jsonschema.ValidationError) {
		all = append(all, jsondoc.Child("", e.InstanceLocation...))
		for depth := range e.InstanceLocation {
			contains[jsondoc.Child("", e.InstanceLocation[:depth]...)] = true
		}

		for _, cause := range e.Causes {
			collect(cause)
		}
	}

	collect(failure)
	slices.Sort(all)
	return slices.DeleteFunc(slices.Compact(all), func(pointer string) bool { return contains[pointer] })
}
