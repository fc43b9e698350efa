package check

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"a2adesk/core/base/finding"
	"a2adesk/core/base/jsondoc"
)

// Flaw is a finding without all that differs from one check to the next, such as ports, ids, times, inputs and lines.
// Two checks of the same agent give equal flaws.
type Flaw struct {
	Group Group  `json:"group"`
	Rule  string `json:"rule"`
	// Subject is an interface, a skill's id or a case's name.
	Subject string `json:"subject,omitempty"`
	Path    string `json:"path,omitempty"`
	Message string `json:"message"`
}

// Flaw returns the flaw that one of the trial's findings shows.
func (t *Trial) Flaw(found finding.Finding) Flaw {
	flaw := Flaw{Group: t.Group, Rule: found.Rule, Subject: t.lastingSubject(), Message: generalize(found.Message)}

	switch t.Group {
	case Card, Schemas:
		flaw.Path = found.Path
	case Contract:
		firstSentence, _, _ := strings.Cut(flaw.Message, ". ") // The rest may tell of the input.
		flaw.Message = cmp.Or(found.Cause, firstSentence)
	case Suite:
		flaw.Path = found.Pointer
	case Protocol: // Its pointer is into whichever frame happened to show the flaw first.
	}

	return flaw
}

func (t *Trial) lastingSubject() string {
	if t.Group == Contract {
		return t.SkillID
	}

	return cmp.Or(t.CaseID, t.Subject)
}

// isCountable reports whether a second finding of the flaw is a second mistake. How often a running agent shows
// one mistake depends on timing and on the inputs.
func (f Flaw) isCountable() bool { return f.Group != Protocol && f.Group != Contract }

// HidesOthers reports whether the flaw is that the card or the agent could not be reached.
func (f Flaw) HidesOthers() bool {
	return slices.Contains([]string{ruleUnreadable.ID, "live-card", "live-interface", "live-site-answers"}, f.Rule)
}

func compareFlaws(a, b Flaw) int {
	return cmp.Or(
		slices.Index(Groups, a.Group)-slices.Index(Groups, b.Group),
		strings.Compare(a.Rule, b.Rule),
		strings.Compare(a.Subject, b.Subject),
		strings.Compare(a.Path, b.Path),
		strings.Compare(a.Message, b.Message),
	)
}

// changeable matches the parts of a message that may differ between two checks, and a run of them as one.
var changeable = sync.OnceValue(func() *regexp.Regexp {
	part := strings.Join([]string{
		`"(?:[^"\\]|\\.)*"`,
		`\S+://[^\s,;)]+`,
		`\[[0-9a-fA-F:]+\](?::\d+)?`,
		`\b[0-9a-fA-F]{8}-[0-9a-fA-F-]{27}`,
		`[\w.:+-]*\d(?:[\w.:+-]*\w)?(?: (?:[µm]?s|min|h)\b)?`,
		`\b(?:submitted|working)\b`,
	}, "|")

	return regexp.MustCompile(`(?:` + part + `)(?:,? ?(?:` + part + `))*`)
})

// generalize takes the quotations, addresses, numbers, ids and passing states out of a message.
func generalize(message string) string {
	return changeable().ReplaceAllString(message, "…")
}

// withPaths returns a copy of some findings in a card, with the Path of each.
func withPaths(doc *jsondoc.Value, findings []finding.Finding) []finding.Finding {
	findings = slices.Clone(findings)
	for i := range findings {
		findings[i].Path = pathOf(doc, findings[i].Pointer)
	}

	return findings
}

func pathOf(value *jsondoc.Value, pointer string) string {
	keys := jsondoc.SplitPointer(pointer)
	for i, key := range keys {
		isItem := value.Kind() == jsondoc.Array
		value = value.At(jsondoc.Child("", key))
		if isItem {
			keys[i] = nameOfItem(value)
		}
	}

	return jsondoc.Child("", keys...)
}

// nameOfItem never uses an address, which may hold a port or a credential.
func nameOfItem(item *jsondoc.Value) string {
	for _, key := range []string{"id", "skillId", "mediaType", "protocolBinding", "transport", "name"} {
		if name := item.Get(key).Str(); name != "" {
			return name
		}
	}

	return "*"
}

// Coverage says how much a check set out to try.
type Coverage struct {
	// IsLive is set if messages could be sent.
	IsLive bool
	// WholeGroups are those that were not narrowed to some interfaces or skills.
	WholeGroups []Group
}

// LookedFor reports whether the check would have found a flaw. Set wasLive if only live checks have found it so far,
// as a rule may pass on the few replies that a check without messages gets.
func (r *Report) LookedFor(flaw Flaw, wasLive bool) bool {
	if r.Stopped || wasLive && flaw.Group == Protocol && !r.IsLive {
		return false
	}

	subjectExists := false
	wasTried := false

	for i := range r.Trials {
		trial := &r.Trials[i]
		if trial.Rule.ID == ruleUnreadable.ID {
			return flaw.Rule == ruleUnreadable.ID
		}
		if trial.Group != flaw.Group || trial.lastingSubject() != flaw.Subject {
			continue
		}
		if trial.IsCutShort {
			return false
		}

		subjectExists = true
		if trial.wasTried() && (flaw.Group != Protocol || trial.Rule.ID == flaw.Rule) {
			wasTried = true
		}
	}

	// An interface, a skill or a schema that has left the card takes its flaws with it.
	return wasTried || !subjectExists && slices.Contains(r.WholeGroups, flaw.Group)
}

func (t *Trial) wasTried() bool {
	return t.Outcome() != Skipped || len(t.Known) > 0 || strings.HasPrefix(t.Skipped, reasonIgnored)
}
