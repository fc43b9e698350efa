package workspace

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"a2adesk/core/base/finding"
	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/check"
)

// Checks is the part of a2adesk.yaml that says how agents are judged. The files that it names have not been read.
type Checks struct {
	Ignores    []check.Ignore
	Severities []check.SeverityChange
	HouseRules []HouseRule
	// Baseline is a file's path in the workspace, or "".
	Baseline string
	// Problems are those of the file's that would change a verdict.
	Problems []Problem
}

// HouseRule is a house rule as it is written.
type HouseRule struct {
	finding.Rule
	Description string
	IsForSkills bool
	// Schema is a JSON Schema, or the path of a file that has one.
	Schema *jsondoc.Value
	// Pointer locates the rule in a2adesk.yaml.
	Pointer string
}

var (
	checksKeys    = []string{"ignore", "severity", "rules", "baseline"}
	ignoreKeys    = []string{"rule", "path", "agent", "file", "reason"}
	severityKeys  = []string{"rule", "path", "agent", "file", "level"}
	houseRuleKeys = []string{"each", "schema", "severity", "description", "fix"}

	houseRuleName = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^[A-Za-z0-9][\w.-]{0,79}$`)
	})
)

// checksParser has problems of its own, so that they are known even if the rest of the file has too many.
type checksParser struct {
	parser
	houseRuleIDs []string
}

func (p *parser) readChecks(value *jsondoc.Value) {
	c := checksParser{parser: parser{source: p.source}}

	c.checkKeys(value, "/checks", checksKeys)
	c.readHouseRules(value.Get("rules"))
	c.readIgnores(value.Get("ignore"))
	c.readSeverities(value.Get("severity"))
	c.Checks.Baseline = c.text(value, "/checks", "baseline")

	slices.SortStableFunc(c.Problems, func(a, b Problem) int { return a.Line - b.Line })
	p.Checks = c.Checks
	p.Checks.Problems = c.Problems
	p.Problems = append(p.Problems, c.Problems...)
}

func (c *checksParser) checkKeys(value *jsondoc.Value, pointer string, known []string) {
	for _, member := range c.mapping(value, pointer, "This needs keys such as "+human.JoinOr(known)) {
		if !slices.Contains(known, member.Key) {
			c.reportUnknown(pointer, member.Key, known)
		}
	}
}

// text returns an object's member that is one text, or is absent.
func (c *checksParser) text(object *jsondoc.Value, pointer, key string) string {
	value := object.Get(key)
	if value.Kind() == jsondoc.Object || value.Kind() == jsondoc.Array {
		c.report(jsondoc.Child(pointer, key), "%s is one text", key)
		return ""
	}

	return strings.TrimSpace(textOf(value))
}

func (c *checksParser) severity(text, pointer string) finding.Severity {
	severity := finding.Severity(strings.ToLower(text))
	if !slices.Contains([]finding.Severity{finding.Error, finding.Warning, finding.Info}, severity) {
		c.report(pointer, "A severity is error, warning or info, not %q", human.Line(text, 80))
	}

	return severity
}

func (c *checksParser) readHouseRules(value *jsondoc.Value) {
	const expected = "rules gives each house rule a name, as in owner: {each: card, schema: owner.json}"

	for _, member := range c.mapping(value, "/checks/rules", expected) {
		pointer := jsondoc.Child("/checks/rules", member.Key)
		if !houseRuleName().MatchString(member.Key) {
			c.report(pointer, "%q cannot name a rule: use letters, digits, _ . and -", human.Line(member.Key, 80))
		}

		rule := c.readHouseRule(member.Value, pointer)
		rule.ID = check.HouseRuleID(member.Key)
		if slices.Contains(c.houseRuleIDs, rule.ID) {
			c.report(pointer, "An earlier rule is %s too", rule.ID)
		}

		c.houseRuleIDs = append(c.houseRuleIDs, rule.ID)
		c.Checks.HouseRules = append(c.Checks.HouseRules, rule)
	}
}

func (c *checksParser) readHouseRule(value *jsondoc.Value, pointer string) HouseRule {
	c.checkKeys(value, pointer, houseRuleKeys)

	each := strings.ToLower(c.text(value, pointer, "each"))
	if each != "card" && each != "skill" {
		c.report(pointer+"/each", "A house rule needs each: card, or each: skill")
	}

	schema := value.Get("schema")
	if schema.Kind() != jsondoc.Object && schema.Str() == "" {
		c.report(pointer+"/schema", "A house rule needs a schema: a JSON Schema, or the path of a file that has one")
	}

	severity := cmp.Or(c.text(value, pointer, "severity"), string(finding.Error))
	description := strings.TrimSuffix(c.text(value, pointer, "description"), ".")

	return HouseRule{
		Rule: finding.Rule{
			Severity: c.severity(severity, pointer+"/severity"),
			Demand:   cmp.Or(description, "Each "+each+" meets this house rule's schema"),
			Fix:      c.text(value, pointer, "fix"),
		},
		Description: description,
		IsForSkills: each == "skill",
		Schema:      schema,
		Pointer:     pointer,
	}
}

func (c *checksParser) readIgnores(value *jsondoc.Value) {
	const pointer = "/checks/ignore"

	switch {
	case value.Kind() == jsondoc.Object:
		c.report(pointer, "ignore is a list: start each entry with a dash")
	case value.Kind() != jsondoc.Array && textOf(value) != "":
		c.readIgnore(value, pointer)
	}

	for i, entry := range value.Items() {
		c.readIgnore(entry, jsondoc.Item(pointer, i))
	}
}

func (c *checksParser) readIgnore(entry *jsondoc.Value, pointer string) {
	var ignore check.Ignore

	if entry.Kind() == jsondoc.Object || entry.Kind() == jsondoc.Array {
		c.checkKeys(entry, pointer, ignoreKeys)
		ignore = check.Ignore{Selector: c.selector(entry, pointer), Reason: c.text(entry, pointer, "reason")}
	} else {
		ignore.Rule = c.rule(textOf(entry), pointer)
	}

	c.Checks.Ignores = append(c.Checks.Ignores, ignore)
}

func (c *checksParser) readSeverities(value *jsondoc.Value) {
	const pointer = "/checks/severity"

	for i, entry := range value.Items() {
		entryPointer := jsondoc.Item(pointer, i)
		c.checkKeys(entry, entryPointer, severityKeys)

		c.Checks.Severities = append(c.Checks.Severities, check.SeverityChange{
			Selector: c.selector(entry, entryPointer),
			Severity: c.severity(c.text(entry, entryPointer, "level"), entryPointer+"/level"),
		})
	}

	if value.Kind() == jsondoc.Array {
		return
	}

	for _, member := range c.mapping(value, pointer, "severity gives each rule a level, as in card-upgrade: warning") {
		memberPointer := jsondoc.Child(pointer, member.Key)
		c.Checks.Severities = append(c.Checks.Severities, check.SeverityChange{
			Selector: check.Selector{Rule: c.rule(member.Key, memberPointer)},
			Severity: c.severity(c.text(value, pointer, member.Key), memberPointer),
		})
	}
}

func (c *checksParser) rule(pattern, pointer string) string {
	pattern = strings.TrimSpace(pattern)
	if err := check.ValidateRulePattern(pattern, c.houseRuleIDs); err != nil {
		c.report(pointer, "%v", err)
	}

	return pattern
}

func (c *checksParser) selector(entry *jsondoc.Value, pointer string) check.Selector {
	// A key with no value would select everything, which is unlikely to be meant.
	pattern := func(key string) string {
		if entry.Get(key) != nil && strings.TrimSpace(textOf(entry.Get(key))) == "" {
			c.report(jsondoc.Child(pointer, key), "%s has no value", key)
		}
		return c.text(entry, pointer, key)
	}

	selector := check.Selector{
		Rule:  pattern("rule"),
		Agent: pattern("agent"),
		Path:  pattern("path"),
		File:  strings.ReplaceAll(pattern("file"), `\`, "/"),
	}

	if selector == (check.Selector{}) {
		c.report(pointer, "This needs a rule, a path, an agent or a file")
	}
	if selector.Rule != "" {
		c.rule(selector.Rule, pointer+"/rule")
	}
	if selector.Path != "" && !strings.HasPrefix(selector.Path, "/") {
		c.report(pointer+"/path", "path is a JSON Pointer, as in /skills/*/tags. For a card's file, use file")
	}

	return selector
}
