package card

import (
	"encoding/json"
	"strconv"
	"strings"

	"github.com/xeipuuv/gojsonschema"

	"a2adesk/core/base/jsondoc"
)

// checkStructure validates the card against the schema of each version that it claims.
func (c *checker) checkStructure() {
	c.markChecked(ruleMissing, ruleWrongType, ruleEmpty)
	if c.isSite {
		c.report(ruleSite, c.root.child("capabilities").pointer, "This is a site agent: its capabilities list actions")
		c.validate(c.root, siteCardSchema())
		return
	}

	c.markChecked(ruleSnakeCase, ruleMisplaced, ruleMisplacedOption)
	if c.root.pointer != "" {
		c.report(ruleMisplaced, c.root.pointer, "The card is wrapped in %s", c.root.pointer)
	}

	if c.claim.isCurrent {
		c.markChecked(ruleNoSkills)
		c.validate(c.root, currentCardSchema())
	}
	if c.claim.legacyVersion != "" {
		c.markChecked(ruleNull)
		c.validate(c.root, legacyCardSchema())
	}
}

// The validator keeps every error that it finds, so a huge card is validated in batches, until there are enough errors.
const (
	maxBatchValues      = 2000
	maxValidationErrors = 200 * maxPerRule
)

// subject is a value of the card, with the schema that it should follow.
type subject struct {
	node
	want *schemaNode
	// order is its position in the batch.
	order int
}

// pendingValue is a value that is waiting for validation, from the child at firstChild on.
type pendingValue struct {
	node
	want       *schemaNode
	firstChild int
}

// batch is a part of the card as the validator sees it: only the fields that the schema knows, each under its
// standard name. That way a field that is misspelt or misplaced is not also reported as missing.
type batch struct {
	formatChecker
	// subjects says where each value came from, by the validator's path to it.
	subjects map[string]subject
	// overflow holds the values that did not fit.
	overflow []pendingValue
}

// validate checks a part of the card against one of our own schemas.
func (c *checker) validate(n node, want *schemaNode) {
	formats := formatChecker{checker: c, isLegacySchema: strings.HasSuffix(want.section, legacySuffix)}
	queue := []pendingValue{{node: n, want: want}}
	errorCount := 0

	for len(queue) > 0 && errorCount < maxValidationErrors {
		next := queue[0]
		queue = queue[1:]

		b := &batch{formatChecker: formats, subjects: map[string]subject{}}
		doc := b.convert(next.node, next.want, gojsonschema.STRING_CONTEXT_ROOT, next.firstChild)
		result, _ := next.want.validator().Validate(gojsonschema.NewRawLoader(doc)) // A raw loader cannot fail.
		b.reportErrors(result.Errors())

		errorCount += len(result.Errors())
		queue = append(queue, b.overflow...)
	}
}

// convert turns a value into the untyped form that the validator takes.
func (b *batch) convert(n node, want *schemaNode, path string, firstChild int) any {
	b.subjects[path] = subject{node: n, want: want, order: len(b.subjects)}

	switch n.Kind() {
	case jsondoc.String:
		b.checkFormat(n, want)
		return n.Str()
	case jsondoc.Bool:
		return n.IsTrue()
	case jsondoc.Number:
		return json.Number("0") // No field takes a number, and the validator would expand 1e999999999.
	case jsondoc.Array:
		return b.convertElements(n, want, path, firstChild)
	case jsondoc.Object:
		return b.convertObject(n, want, path, firstChild)
	default:
		return nil
	}
}

func (b *batch) convertObject(n node, want *schemaNode, path string, firstChild int) map[string]any {
	if want.Get("oneOf") != nil {
		b.markChecked(ruleOneKind)
	}

	members := map[string]any{}
	for i, element := range b.convertElements(n, want, path, firstChild) {
		members[strconv.Itoa(i)] = element // A map's own keys are free text, which would make paths ambiguous.
	}

	for _, field := range want.fields {
		if found := b.resolveField(n, want, field); found.exists() {
			members[field.name] = b.convert(found, field.schemaNode, path+"/"+field.name, 0)
		}
	}
	return members
}

// convertElements converts the items of a list or the values of a map. Once the batch is full, it leaves the rest
// for a later one.
func (b *batch) convertElements(n node, want *schemaNode, path string, firstChild int) []any {
	elements := []any{}
	if want.element == nil || want.Get("type").Str() != n.Kind().String() {
		return elements
	}

	for i := firstChild; i < n.Len(); i++ {
		if len(b.subjects) >= maxBatchValues && i > firstChild {
			b.overflow = append(b.overflow, pendingValue{node: n, want: want, firstChild: i})
			break
		}

		elementPath := path + "/" + strconv.Itoa(i-firstChild)
		elements = append(elements, b.convert(n.childAt(i), want.element, elementPath, 0))
	}
	return elements
}

// placeholderSkills replaces skills that were read from capabilities, because those are validated as capabilities.
var placeholderSkills = jsondoc.MustParse(`[{"id":"-","name":"-","description":"-","tags":["-"]}]`)

// resolveField returns the value to validate for a field. It reports a field that is misplaced, null or in snake_case.
func (b *batch) resolveField(parent node, parentSchema *schemaNode, field schemaField) node {
	found := parent.child(field.name)
	if tagged := b.resolveTaggedCase(parent, parentSchema, field.name); tagged.exists() {
		return tagged
	}

	if elsewhere, isMoved := b.moved[found.pointer]; isMoved && isBlank(found.Value) {
		b.reportMisplaced(elsewhere, found, parentSchema, field)
		if elsewhere.pointer == jsondoc.Child(b.root.pointer, "capabilities") {
			elsewhere.Value = placeholderSkills
		}
		return elsewhere
	}

	if !found.exists() {
		isNull := parent.Get(field.name) != nil
		if isNull && b.isLegacySchema && !field.required && !b.claim.isOnlyV01() {
			b.report(withSection(ruleNull, parentSchema.section), found.pointer, "%s is null", field.name)
		}
		return found
	}

	if found.key() != field.name && !b.isSite {
		const fix = "Rename it to %s. With Pydantic, serialise the card with by_alias=True."
		rule := withFix(ruleSnakeCase, fix, field.name)
		b.report(rule, found.pointer, "%s should be spelt %s", found.key(), field.name)
	}

	// Generated code writes "" for a field that is not set.
	if isEmptyString(found.Value) && field.isOptionalFormattedString() {
		return node{}
	}
	return found
}

func (f schemaField) isOptionalFormattedString() bool {
	return !f.required && f.Get("type").Str() == "string" && f.Get("format") != nil
}

func (b *batch) reportMisplaced(actual, standard node, parentSchema *schemaNode, field schemaField) {
	if b.isSite {
		return
	}

	rule := ruleMisplacedOption
	if field.required {
		rule = ruleMisplaced
	}

	rule = withSection(rule, parentSchema.section)
	rule = withFix(rule, "Put it at %s. Other clients do not look anywhere else.", standard.pointer)
	b.report(rule, actual.pointer, "%s was read from %s", field.name, actual.pointer)
}
