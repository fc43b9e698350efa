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

// explain turns the validator's errors into findings, and counts them.
func (b *batch) explain(errors []gojsonschema.ResultError) int {
	type failure struct {
		spot
		gojsonschema.ResultError
	}

	failures := make([]failure, len(errors))
	// An object with no clear kind also lacks the field of each kind, which says nothing new.
	kindless := map[int]bool{}
	for i, e := range errors {
		failures[i] = failure{b.spots[e.Context().String("/")], e}
		if e.Type() == "number_one_of" {
			kindless[failures[i].order] = true
		}
	}

	slices.SortStableFunc(failures, func(a, b failure) int { return a.order - b.order })
	for _, f := range failures {
		switch f.Type() {
		case "required":
			name, _ := f.Details()["property"].(string)
			if field := f.want.field(name); field.required || !kindless[f.order] {
				b.missing(f.spot, field)
			}
		case "invalid_type":
			b.report(f.advised(ruleType, "Write it as "+human.Or(f.want.kinds())), f.at, "%s should be %s, not %s",
				f.name(), human.Or(f.want.kinds()), typeWords[f.Kind().String()])
		case "string_gte", "array_min_items":
			b.empty(f.spot)
		case "enum":
			b.report(f.advised(ruleValue, "Use one of these, in the same case"), f.at, "%s should be %s", f.name(), human.Or(place{Value: f.want.Get("enum")}.list()))
		case "format":
			b.report(f.advised(ruleURL, "Write the whole URL, with its scheme"), f.at, "%s is not an absolute URL", f.name())
		case "number_one_of":
			b.notOneKind(f.spot)
		}
	}

	return len(errors)
}

// name is what to call a value in a message.
func (s spot) name() string {
	keys := jsondoc.Keys(s.at)
	last := keys[len(keys)-1]
	if index, err := strconv.Atoi(last); err == nil && len(keys) > 1 {
		return "Item " + strconv.Itoa(index+1) + " of " + human.Line(keys[len(keys)-2], 60)
	}
	return human.Line(last, 60)
}

// advised gives a rule this spot's section, and advice that ends in an example.
func (s spot) advised(rule finding.Rule, advice string) finding.Rule {
	if example := s.want.example(); example != "" {
		advice += ", such as " + example
	}
	return fixedBy(under(s.want.section, rule), "%s.", advice)
}

// optionalAtFirst lists the fields that 0.1 did not yet require, by the title of their object.
var optionalAtFirst = map[string][]string{
	"Agent card (A2A 0.3)": {"description", "defaultInputModes", "defaultOutputModes"}, "Skill": {"description", "tags"}, "Provider": {"url"},
}

func (b *batch) missing(holder spot, f outlineField) {
	// A card from before 0.2.5 had no protocolVersion, and its absence has a rule of its own.
	if b.legacy && (f.name == "protocolVersion" || b.claim.isEarliest() && slices.Contains(optionalAtFirst[holder.want.Get("title").Str()], f.name)) {
		return
	}
	if b.cut[ruleMissing.ID] {
		return
	}

	message := f.name + " is missing"
	if holder.Get(f.name) != nil {
		message = f.name + " is required, but is null"
	} else if meant := human.Likely(f.name, holder.Keys()); meant != "" {
		message += "; " + strconv.Quote(meant) + " may be a misspelling of it"
	}

	rule := spot{want: f.outline}.advised(ruleMissing, "Add "+f.name+" as "+human.Or(f.kinds()))
	b.add(fixedBy(under(holder.want.section, rule), "%s %s", rule.Fix, f.Get("description").Str()).At(jsondoc.Child(holder.at, f.name), message))
}

func (b *batch) empty(s spot) {
	if s.at == jsondoc.Child(b.root.at, "skills") {
		b.report(ruleNoSkills, s.at, "The card lists no skills")
		return
	}

	rule := s.advised(ruleEmpty, "Fill it in")
	if strings.HasPrefix(rule.Section, "§") && !b.legacy { // 1.0 says it once for all objects.
		rule.Section = ruleEmpty.Section
	}

	b.report(rule, s.at, "%s is required, but is empty", s.name())
}

func (b *batch) notOneKind(s spot) {
	var kinds, present []string
	for _, alternative := range s.want.Get("oneOf").Items() {
		kind := alternative.At("/required/0").Str()
		kinds = append(kinds, kind)
		if s.child(kind).Value != nil {
			present = append(present, kind)
		}
	}

	if len(present) == 0 {
		b.report(s.advised(ruleOneKind, "Put its fields under the key for its kind"), s.at, "%s needs one of %s", s.name(), human.Or(kinds))
		return
	}

	b.report(fixedBy(under(s.want.section, ruleOneKind), "Keep one, and move the rest to entries of their own if they are needed."),
		s.at, "%s may have only one of %s", s.name(), strings.Join(present, " and "))
}
