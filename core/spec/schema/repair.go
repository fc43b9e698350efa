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

// repairs holds the edits that make a schema usable, and the findings that explain them.
type repairs struct {
	// edits holds the new values by pointer. Nil removes a value.
	edits    map[string]*jsondoc.Value
	findings []finding.Finding
}

func (r *repairs) set(pointer string, value *jsondoc.Value) {
	if r.edits == nil {
		r.edits = map[string]*jsondoc.Value{}
	}
	r.edits[pointer] = value
}

// drop removes a value and reports it, unless it is already edited.
func (r *repairs) drop(rule finding.Rule, pointer, message string) {
	if _, isEdited := r.edits[pointer]; !isEdited {
		r.set(pointer, nil)
		r.findings = append(r.findings, rule.At(pointer, message))
	}
}

// inspect finds the mistakes that the library would report only one at a time, or crash on.
func (x *index) inspect() repairs {
	var r repairs
	for _, pointer := range x.dangling {
		ref := human.Line(x.root.At(pointer).Str(), 120)
		if strings.HasPrefix(ref, "#") {
			r.drop(ruleUnresolvedRef, pointer, fmt.Sprintf("The reference %q leads nowhere", ref))
		} else {
			message := fmt.Sprintf("The reference %q leaves the schema, and is not followed", ref)
			r.drop(ruleExternalRef, pointer, message)
		}
	}

	for _, n := range x.nodes {
		r.dropUnusableKeywords(n)

		// These two idioms of OpenAPI 3.0 would change the schema's meaning if they were only dropped.
		r.translateNullable(n)
		if x.draft != 4 {
			r.translateExclusiveFlag(n, "exclusiveMinimum", "minimum")
			r.translateExclusiveFlag(n, "exclusiveMaximum", "maximum")
		}
	}

	return r
}

func (r *repairs) dropUnusableKeywords(n *Node) {
	for _, m := range n.Members() {
		switch {
		case m.Key == "$schema" && declaredDraft(m.Value.Str()) == 0:
			message := "Unknown draft " + human.Line(m.Value.String(), 120)
			r.drop(ruleUnknownDraft, jsondoc.Child(n.Pointer, m.Key), message)
		case m.Key == "pattern":
			r.dropIfBadPattern(m.Value.Str(), n, m.Key)
		case m.Key == "patternProperties":
			for _, property := range m.Value.Members() {
				r.dropIfBadPattern(property.Key, n, m.Key, property.Key)
			}
		case !holdsSubschemas(m.Key) && hasOversized(m.Value):
			r.drop(ruleInvalidKeyword, jsondoc.Child(n.Pointer, m.Key), m.Key+" holds a number too large to work with")
		}
	}
}

// dropIfBadPattern drops the value that the keys lead to from a node, if a pattern does not compile.
func (r *repairs) dropIfBadPattern(source string, n *Node, keys ...string) {
	if _, err := compilePattern(source, 0); err != nil {
		message := fmt.Sprintf("The pattern %q does not compile", human.Line(source, 120))
		r.drop(ruleBadPattern, jsondoc.Child(n.Pointer, keys...), message)
	}
}

// translateNullable replaces "nullable": true with keywords that allow null.
func (r *repairs) translateNullable(n *Node) {
	if !n.Get("nullable").IsTrue() {
		return
	}

	const message = `nullable is OpenAPI; JSON Schema lists "null" among the types`
	r.drop(RuleForeignKeyword, jsondoc.Child(n.Pointer, "nullable"), message)

	typeName := n.Get("type").Str()
	if typeName != "" && typeName != "null" {
		r.set(jsondoc.Child(n.Pointer, "type"), jsondoc.NewStrings(typeName, "null"))
	}

	if values := n.Get("enum").Items(); values != nil && jsondoc.Index(values, jsondoc.NewNull()) < 0 {
		values = append(slices.Clip(values), jsondoc.NewNull())
		r.set(jsondoc.Child(n.Pointer, "enum"), jsondoc.NewArray(values...))
	}

	if typeName != "" || n.Pointer == "" {
		return
	}

	// The type comes from another subschema, so that becomes one branch of a union with null.
	for _, keyword := range []string{"$ref", "allOf", "oneOf", "anyOf"} {
		if value := n.Get(keyword); value != nil {
			branch := jsondoc.NewObject(jsondoc.Pair(keyword, value))
			rest := n.With("nullable", nil).With(keyword, nil)
			r.set(n.Pointer, rest.With("anyOf", jsondoc.NewArray(branch, typeSchema("null"))))
			return
		}
	}
}

// translateExclusiveFlag replaces an exclusive keyword that is true with the limit that it qualifies.
func (r *repairs) translateExclusiveFlag(n *Node, exclusiveKeyword, limitKeyword string) {
	if !n.Get(exclusiveKeyword).IsTrue() || n.Get(limitKeyword).Rat() == nil {
		return
	}

	pointer := jsondoc.Child(n.Pointer, exclusiveKeyword)
	r.set(pointer, n.Get(limitKeyword))
	r.findings = append(r.findings, RuleForeignKeyword.At(pointer, exclusiveKeyword+" has been a number since draft 6"))
}

func hasOversized(v *jsondoc.Value) bool {
	if v.IsOversized() || slices.ContainsFunc(v.Items(), hasOversized) {
		return true
	}
	return slices.ContainsFunc(v.Members(), func(m jsondoc.Member) bool { return hasOversized(m.Value) })
}

// dropInvalid removes or corrects each keyword that the draft's meta-schema rejects.
func (x *index) dropInvalid(invalid *jsonschema.SchemaValidationError) repairs {
	var r repairs
	failure, ok := errors.AsType[*jsonschema.ValidationError](invalid.Err)
	if !ok {
		return r
	}

	base := pointerOf(invalid.URL)
	for _, location := range deepestLocations(failure) {
		x.repairInvalid(base+location, &r)
	}

	return r
}

// repairInvalid repairs the keyword that holds the invalid value at a pointer.
func (x *index) repairInvalid(invalid string, r *repairs) {
	owner := x.enclosingSubschema(invalid)
	keys := jsondoc.SplitPointer(invalid[len(owner):])
	if len(keys) == 0 {
		return
	}

	keyword := keys[0]
	isSubschema := len(keys) > 1 && holdsSubschemas(keyword)
	if !isSubschema {
		keys = keys[:1]
	}

	pointer := jsondoc.Child(owner, firstN(keys, 2)...)
	value := x.root.At(pointer)
	message := fmt.Sprintf("%s is not valid for %s", human.Line(value.String(), 60), strings.Join(keys, "/"))

	if isSubschema {
		r.drop(ruleInvalidKeyword, pointer, message)
		r.set(pointer, jsondoc.NewObject()) // The field stays, but allows any value.
		return
	}

	intended := intendedValue(keyword, value)
	if intended == nil {
		r.drop(ruleInvalidKeyword, pointer, message)
		return
	}

	r.drop(ruleMisspeltValue, pointer, message+"; it is read as "+intended.String())
	r.set(pointer, intended)
}

// enclosingSubschema returns the pointer of the nearest subschema above a pointer.
func (x *index) enclosingSubschema(pointer string) string {
	for pointer != "" {
		pointer = pointer[:strings.LastIndexByte(pointer, '/')]
		if x.byPointer[pointer] != nil {
			break
		}
	}
	return pointer
}

// intendedValue returns what an invalid value plainly means, or nil. For example, "STRING" and "int"
// mean types, and "5" means 5.
func intendedValue(keyword string, value *jsondoc.Value) *jsondoc.Value {
	text := strings.ToLower(strings.TrimSpace(value.Str()))
	if name := typeAliases[text]; keyword == "type" && name != "" {
		return jsondoc.NewString(name)
	}
	if literal, _ := jsondoc.Parse(text); literal.Kind() == jsondoc.Bool || literal.Rat() != nil {
		return literal
	}
	return nil
}

// deepestLocations lists the pointers at which a value failed, except those above another failure.
func deepestLocations(failure *jsonschema.ValidationError) []string {
	var pointers []string
	isAbove := map[string]bool{}

	var collect func(e *jsonschema.ValidationError)
	collect = func(e *jsonschema.ValidationError) {
		pointers = append(pointers, instancePointer(e))
		for depth := range e.InstanceLocation {
			isAbove[jsondoc.Child("", e.InstanceLocation[:depth]...)] = true
		}
		for _, cause := range e.Causes {
			collect(cause)
		}
	}
	collect(failure)

	slices.Sort(pointers)
	pointers = slices.Compact(pointers)
	return slices.DeleteFunc(pointers, func(pointer string) bool { return isAbove[pointer] })
}
