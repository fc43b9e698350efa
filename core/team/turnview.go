package team

import (
	"fmt"
	"slices"
	"strings"

	"a2adesk/core/base/human"
	"a2adesk/core/run/answer"
	"a2adesk/core/run/timeline"
)

// Role is how a step came to be in a turn.
type Role string

// The roles.
const (
	// Planned is every step of a first request.
	Planned Role = ""
	// Asked is a step that the follow-up concerns.
	Asked Role = "asked"
	// Joined is a step that is new in this turn.
	Joined Role = "joined"
	// StoodBy is a step that was not asked. It runs again only if its input changes.
	StoodBy Role = "stood-by"
	// Left is a step that the user has done without, or whose member is no longer in the team. It is skipped.
	Left Role = "left"
)

// IsKept reports whether the step's result is that of an earlier turn.
func (p *Progress) IsKept() bool { return p.KeptFrom > 0 }

// DescribeRole says in a few words what the step had to do with its turn, such as "kept from turn 1", "asked: cheaper"
// or "from 4 results". It is empty for any other step of a first request.
func (p *Progress) DescribeRole() string {
	switch {
	case p.Role == Left:
		return "left"
	case p.Declined:
		return fmt.Sprint("declined, kept from turn ", p.KeptFrom)
	case p.IsKept():
		return fmt.Sprint("kept from turn ", p.KeptFrom)
	case p.IsFinal && p.Begun:
		return "from " + human.Count(p.sources, "result")
	case p.Unchanged:
		return "no change"
	case len(p.ChangedFields) > 0:
		return "changed: " + strings.Join(labelsOf(p.ChangedFields), ", ")
	case p.Role == Asked && len(p.Words) > 0:
		return "asked: " + strings.Join(p.Words, ", ")
	case p.Role == Asked || p.Role == Joined:
		return string(p.Role)
	default:
		return ""
	}
}

func labelsOf(names []string) []string {
	labels := make([]string, len(names))
	for i, name := range names {
		labels[i] = strings.ToLower(human.Label(name))
	}
	return labels
}

// Lead returns the step whose result leads the answer: the last, if it has completed with what it took from others.
// If there is none, the steps' results stand side by side.
func (v *View) Lead() *Progress {
	last := v.lastThatTook()
	if last == nil || !last.IsKept() {
		return last
	}

	// The turn changed nothing for that step, so the news is in the answers of the members that it asked.
	var answered []*Progress
	for i := range v.Steps {
		if step := &v.Steps[i]; step.Role == Asked && step.State == stateCompleted && !step.IsKept() {
			answered = append(answered, step)
		}
	}

	switch len(answered) {
	case 0:
		return last
	case 1:
		return answered[0]
	default:
		return nil
	}
}

func (v *View) lastThatTook() *Progress {
	for i := range slices.Backward(v.Steps) {
		step := &v.Steps[i]
		if step.Role == Left {
			continue
		}

		tookFromOthers := step.Agent != "" && (step.IsFinal || len(step.Take) > 0)
		if tookFromOthers && step.State == stateCompleted {
			return step
		}
		break
	}

	return nil
}

// waitedFor returns the indexes of the steps that held one up. A step that a review sent had waited for all before it.
func (v *View) waitedFor(step *Progress) []int {
	if !step.IsFinal && step.Role != StoodBy && len(step.ChangedFields) == 0 {
		return step.DependsOn
	}

	var indexes []int
	for i := range v.Steps {
		if other := &v.Steps[i]; other.Begun && other.Start < step.Start && other.End <= step.Start {
			indexes = append(indexes, i)
		}
	}

	return indexes
}

// Counts says how a turn's steps stand. Those that have left are not among them.
type Counts struct {
	// Total is the sum of Done, Skipped, Missing and Open.
	Total int
	// Done have a result, and Kept is how many of those have it from an earlier turn.
	Done int
	Kept int
	// Skipped were not needed.
	Skipped int
	// Missing have ended with no result, and Blocked is how many of those were never sent for lack of another's.
	Missing int
	Blocked int
	// Open have yet to end.
	Open int
}

// Counts counts the steps. One that was retried counts once.
func (v *View) Counts() Counts {
	counts := Counts{
		Total:   v.Count(func(p *Progress) bool { return p.Role != Left }),
		Done:    v.Count(func(p *Progress) bool { return p.State == stateCompleted }),
		Kept:    v.Count((*Progress).IsKept),
		Missing: v.Count((*Progress).IsMissing),
		Blocked: v.Count(func(p *Progress) bool { return p.State == timeline.Blocked }),
		Open:    v.Count(func(p *Progress) bool { return !p.IsOver() }),
	}
	counts.Skipped = counts.Total - counts.Done - counts.Missing - counts.Open

	return counts
}

// String words the counts, such as "3 of 5 done, 1 kept, 1 missing, 1 blocked".
func (c Counts) String() string {
	text := fmt.Sprintf("%d of %d done", c.Done, c.Total)
	note := func(count int, label string) {
		if count > 0 {
			text += fmt.Sprintf(", %d %s", count, label)
		}
	}

	note(c.Kept, "kept")
	note(c.Skipped, "skipped")
	note(c.Missing-c.Blocked, "missing")
	note(c.Blocked, "blocked")

	return text
}

// maxNamed is how many members a turn's summary names for one thing. More are counted.
const maxNamed = 3

// Describe sums a turn up in one line: the first line of a new leading answer, and what became of the members.
// It reads that answer, so it is not for every frame.
func (v *View) Describe() string {
	if v.FitsNobody {
		return "Nobody took this request"
	}

	var facts []string
	if lead := v.Lead(); lead != nil && !lead.IsKept() {
		if headline := lead.headline(); headline != "" {
			facts = append(facts, headline)
		}
	}

	note := func(verb string, test func(*Progress) bool) {
		if names := v.nameSteps(test); names != "" {
			facts = append(facts, names+" "+verb)
		}
	}

	isNew := func(p *Progress) bool { return p.State == stateCompleted && !p.IsKept() && !p.Unchanged && !p.IsFinal }
	note("answered", func(p *Progress) bool { return isNew(p) && p.Role == Planned })
	note("joined", func(p *Progress) bool { return isNew(p) && p.Role == Joined })
	note("left", func(p *Progress) bool { return p.Role == Left && p.hasJustLeft })
	note("changed", func(p *Progress) bool { return isNew(p) && (p.Role == Asked || p.Role == StoodBy) })
	note("missing", (*Progress).IsMissing)

	switch {
	case IsUnfinished(v.State):
		return v.Counts().String()
	case facts == nil:
		return "No change"
	default:
		return strings.Join(facts, answer.Separator)
	}
}

// nameSteps names the steps that pass a test, or counts them if they are many.
func (v *View) nameSteps(test func(*Progress) bool) string {
	var titles []string
	for i := range v.Steps {
		if test(&v.Steps[i]) {
			titles = append(titles, v.Steps[i].Title)
		}
	}

	if len(titles) > maxNamed {
		return human.Count(len(titles), "specialist")
	}
	return strings.Join(titles, ", ")
}

var emphasis = strings.NewReplacer("**", "", "~~", "", "`", "")

// headline returns the first line of the step's text, without its Markdown.
func (p *Progress) headline() string {
	output := p.maskedOutput()
	line, _, _ := strings.Cut(strings.TrimSpace(output.Text()), "\n")

	return human.Line(emphasis.Replace(strings.TrimLeft(line, "# ")), 100)
}
