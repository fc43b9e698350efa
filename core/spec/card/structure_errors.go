package card

import (
	"slices"
	"strconv"
	"strings"

	"github.com/xeipuuv/gojsonschema"

	"a2adesk/core/base/finding"
	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
)

// validationError is an error of the validator, with the value that it is about.
type validationError struct {
	subject
	gojsonschema.ResultError
}

// reportErrors turns the validator's errors into findings.
func (b *batch) reportErrors(results []gojsonschema.ResultError) {
	errs := make([]validationError, len(results))
	hasUnclearKind := map[int]bool{} // By the subject's order.
	for i, result := range results {
		s := b.subjects[result.Context().String("/")]
		errs[i] = validationError{subject: s, ResultError: result}
		if result.Type() == "number_one_of" {
			hasUnclearKind[s.order] = true
		}
	}
	slices.SortStableFunc(errs, func(a, b validationError) int { return a.order - b.order })

	for _, e := range errs {
		switch e.Type() {
		case "required":
			name, _ := e.Details()["property"].(string)

			// An object of unclear kind also lacks the field of each kind, which says nothing new.
			if field := e.want.field(name); field.required || !hasUnclearKind[e.order] {
				b.reportMissing(e.subject, field)
			}
		case "invalid_type":
			wanted := e.want.describeTypes()
			rule := e.want.advise(ruleWrongType, "Write it as "+wanted)
			b.report(rule, e.pointer, "%s should be %s, not %s", e.displayName(), wanted, typeNames[e.Kind().String()])
		case "string_gte", "array_min_items":
			b.reportEmpty(e.subject)
		case "enum":
			allowed := human.JoinOr(stringList(e.want.Get("enum")))
			rule := e.want.advise(ruleUnknownValue, "Use one of these, in the same case")
			b.report(rule, e.pointer, "%s should be %s", e.displayName(), allowed)
		case "format":
			rule := e.want.advise(ruleURL, "Write the whole URL, with its scheme")
			b.report(rule, e.pointer, "%s is not an absolute URL", e.displayName())
		case "number_one_of":
			b.reportNotOneKind(e.subject)
		}
	}
}

// displayName returns what to call a value in a message.
func (s subject) displayName() string {
	keys := jsondoc.SplitPointer(s.pointer)
	last := keys[len(keys)-1]
	if index, err := strconv.Atoi(last); err == nil && len(keys) > 1 {
		list := keys[len(keys)-2]
		return "Item " + strconv.Itoa(index+1) + " of " + human.Line(list, 60)
	}
	return human.Line(last, 60)
}

// advise returns a rule with this schema's section, and with a fix that ends in the schema's example.
func (s *schemaNode) advise(rule finding.Rule, advice string) finding.Rule {
	if example := s.example(); example != "" {
		advice += ", such as " + example
	}

	rule.Section = s.section
	rule.Fix = advice + "."
	return rule
}

// optionalInV01 lists the fields that 0.1 did not yet require, by the title of their object's schema.
var optionalInV01 = map[string][]string{
	"Agent card (A2A 0.3)": {"description", "defaultInputModes", "defaultOutputModes"},
	"Skill":                {"description", "tags"},
	"Provider":             {"url"},
}

// mayOmit reports whether an older card may lack a field that the schema of 0.3 requires.
func (b *batch) mayOmit(parent subject, fieldName string) bool {
	if !b.isLegacySchema {
		return false
	}
	if fieldName == "protocolVersion" { // Cards before 0.2.5 had none, and its absence has a rule of its own.
		return true
	}

	title := parent.want.Get("title").Str()
	return b.claim.isOnlyV01() && slices.Contains(optionalInV01[title], fieldName)
}

func (b *batch) reportMissing(parent subject, field schemaField) {
	if b.mayOmit(parent, field.name) || b.isTruncated(ruleMissing) {
		return
	}

	message := field.name + " is missing"
	if parent.Get(field.name) != nil {
		message = field.name + " is required, but is null"
	} else if similar := human.ClosestWord(field.name, parent.Keys()); similar != "" {
		message += "; " + strconv.Quote(similar) + " may be a misspelling of it"
	}

	rule := field.advise(ruleMissing, "Add "+field.name+" as "+field.describeTypes())
	rule.Section = parent.want.section
	rule.Fix += " " + field.Get("description").Str()
	b.add(rule.At(jsondoc.Child(parent.pointer, field.name), message))
}

func (b *batch) reportEmpty(s subject) {
	if s.pointer == jsondoc.Child(b.root.pointer, "skills") {
		b.report(ruleNoSkills, s.pointer, "The card lists no skills")
		return
	}

	rule := s.want.advise(ruleEmpty, "Fill it in")
	if citesSpecification(rule) && !b.isLegacySchema { // 1.0 states this rule once, for all objects.
		rule.Section = ruleEmpty.Section
	}
	b.report(rule, s.pointer, "%s is required, but is empty", s.displayName())
}

func (b *batch) reportNotOneKind(s subject) {
	var kinds, present []string
	for _, alternative := range s.want.Get("oneOf").Items() {
		kind := alternative.At("/required/0").Str()
		kinds = append(kinds, kind)
		if s.child(kind).exists() {
			present = append(present, kind)
		}
	}

	if len(present) == 0 {
		rule := s.want.advise(ruleOneKind, "Put its fields under the key for its kind")
		b.report(rule, s.pointer, "%s needs one of %s", s.displayName(), human.JoinOr(kinds))
		return
	}

	rule := withSection(ruleOneKind, s.want.section)
	rule = withFix(rule, "Keep one, and move the rest to entries of their own if they are needed.")
	b.report(rule, s.pointer, "%s may have only one of %s", s.displayName(), strings.Join(present, " and "))
}
