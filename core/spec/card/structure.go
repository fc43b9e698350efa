package card

import (
	"encoding/json"
	"strconv"
	"strings"

	"github.com/xeipuuv/gojsonschema"

	"a2adesk/core/base/jsondoc"
)

// structure holds the card to the schema of each version that it claims.
func (j *judge) structure() {
	j.try(ruleMissing, ruleType, ruleEmpty)
	if j.site {
		j.report(ruleSite, j.root.child("capabilities").at, "This is a site agent: its capabilities list actions")
		j.conform(siteOutline(), j.root)
		return
	}

	j.try(ruleSnakeCase, ruleMisplaced, ruleMisplacedOption)
	if j.root.at != "" {
		j.report(ruleMisplaced, j.root.at, "The card is wrapped in %s", j.root.at)
	}

	if j.claim.current {
		j.try(ruleNoSkills)
		j.conform(currentOutline(), j.root)
	}

	if j.claim.legacy != "" {
		j.try(ruleNull)
		j.conform(legacyOutline(), j.root)
	}
}

// The validator keeps every error that it finds, so a huge card is given to it in batches, until enough have come.
const (
	batchValues = 2000
	maxErrors   = 200 * maxPerRule
)

// spot is a value of the card, with what should be there.
type spot struct {
	place
	want  *outline
	order int
}

// batch is a part of the card as the validator sees it: only the fields that the schema knows, each
// under its proper name. So a field that is misspelt or misplaced is not also missing.
type batch struct {
	*judge
	legacy bool
	// spots says where each value came from, by the validator's path to it.
	spots map[string]spot
	later []remainder
}

// remainder is a value of which the children from some index on are still to be validated.
type remainder struct {
	spot
	from int
}

func (j *judge) conform(root *outline, at place) {
	errors := 0
	for queue := []remainder{{spot: spot{place: at, want: root}}}; len(queue) > 0 && errors < maxErrors; queue = queue[1:] {
		next := queue[0]
		b := &batch{judge: j, legacy: strings.HasSuffix(root.section, legacySuffix), spots: map[string]spot{}}
		doc := b.tidy(next.place, next.want, gojsonschema.STRING_CONTEXT_ROOT, next.from)
		result, _ := next.want.validator().Validate(gojsonschema.NewRawLoader(doc)) // A raw loader cannot fail.
		errors += b.explain(result.Errors())
		queue = append(queue, b.later...)
	}
}

// tidy converts a value to the untyped form that the validator takes.
func (b *batch) tidy(p place, o *outline, path string, from int) any {
	b.spots[path] = spot{p, o, len(b.spots)}
	switch p.Kind() {
	case jsondoc.String:
		b.formatted(p, o)
		return p.Str()
	case jsondoc.Bool:
		return p.IsTrue()
	case jsondoc.Number:
		return json.Number("0") // No field takes a number, and the validator would expand 1e999999999.
	case jsondoc.Array:
		return b.children(p, o, path, from)
	case jsondoc.Object:
		if o.Get("oneOf") != nil {
			b.try(ruleOneKind)
		}

		members := map[string]any{}
		for i, child := range b.children(p, o, path, from) {
			members[strconv.Itoa(i)] = child // A map's keys are free text, which would make paths ambiguous.
		}

		for _, f := range o.fields {
			if found := b.field(p, o, f); found.Value != nil {
				members[f.name] = b.tidy(found, f.outline, path+"/"+f.name, 0)
			}
		}

		return members
	}

	return nil
}

// children tidies the items of a list or the values of a map, and leaves some for later once the batch is full.
func (b *batch) children(p place, o *outline, path string, from int) []any {
	children := []any{}
	for i := from; o.each != nil && o.Get("type").Str() == p.Kind().String() && i < p.Len(); i++ {
		if len(b.spots) >= batchValues && i > from {
			b.later = append(b.later, remainder{spot{place: p, want: o}, i})
			break
		}
		children = append(children, b.tidy(p.nth(i), o.each, path+"/"+strconv.Itoa(i-from), 0))
	}
	return children
}

// field finds what the card gives for a field, and reports it if it is under another name.
func (b *batch) field(holder place, o *outline, f outlineField) place {
	found := holder.child(f.name)
	isBlank := found.Value == nil || isEmptyList(found.Value) || found.Kind() == jsondoc.String && found.Str() == ""
	elsewhere, isMoved := b.moved[found.at]
	switch {
	case isMoved && isBlank:
		b.misplaced(elsewhere, found, o, f)
		if elsewhere.at == jsondoc.Child(b.root.at, "capabilities") {
			return place{standInSkills, elsewhere.at}
		}
		return elsewhere
	case found.Value == nil:
		if b.legacy && !f.required && holder.Get(f.name) != nil && !b.claim.isEarliest() {
			b.report(under(o.section, ruleNull), found.at, "%s is null", f.name)
		}
	case found.key() != f.name && !b.site:
		b.report(fixedBy(ruleSnakeCase, "Rename it to %s. With Pydantic, serialise the card with by_alias=True.", f.name),
			found.at, "%s should be spelt %s", found.key(), f.name)
	}

	if isBlank && !f.required && f.Get("type").Str() == "string" && found.Kind() == jsondoc.String && f.Get("format") != nil {
		return place{} // Generated code writes "" for what is not set.
	}

	return found
}

// standInSkills takes the place of skills that were read from capabilities, which are judged as those.
var standInSkills = jsondoc.MustParse(`[{"id":"-","name":"-","description":"-","tags":["-"]}]`)

func (b *batch) misplaced(found, proper place, holder *outline, f outlineField) {
	rule := ruleMisplacedOption
	if f.required {
		rule = ruleMisplaced
	}

	if !b.site {
		b.report(fixedBy(under(holder.section, rule), "Put it at %s. Other clients do not look anywhere else.", proper.at),
			found.at, "%s was read from %s", f.name, found.at)
	}
}
