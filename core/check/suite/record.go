package suite

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strings"
	"time"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/secret"
	"a2adesk/core/base/yamldoc"
	"a2adesk/core/run"
	"a2adesk/core/run/timeline"
	"a2adesk/core/spec/protocol"
)

const (
	// recordedValues is how many of a result's values a new case expects.
	recordedValues = 5
	leastPatience  = 5 * time.Second
)

// fleeting matches the names and the values that will not be the same next time.
var (
	fleetingName  = regexp.MustCompile(`(?:^|[_-])(?i:id|at)$|[a-z](?:Id|ID|At)$|(?i)uuid|time|date|nonce|token|reference|duration|elapsed|latency`)
	fleetingValue = regexp.MustCompile(`\d{4}-\d\d-\d\d|[0-9a-fA-F-]{20}|\d{10}|` + secret.Masked)
)

// FromRun makes a case that sends what a run sent, and expects what it got. LeftOut words what could
// not be kept, if anything. It may read the store.
func FromRun(r *run.Run, title string) (c Case, leftOut string, err error) {
	now := r.Snapshot()
	sent, err := r.Messages()
	switch state := now.State.Task(); {
	case err != nil:
		return c, "", err
	case len(sent) == 0:
		return c, "", fault.New(fault.Usage, "This run sent no message")
	case state.Terminal() && state != protocol.Canceled || state.Waiting():
		c.Expect.State = state
	case now.State == timeline.Error && now.Fault.WireCode < 0 && !now.Fault.NeedsSignIn():
		c.Expect.Error = string(now.Fault.Code)
	default:
		return c, "", fault.New(fault.Usage, "A run that is %s has no outcome to expect again", now.State)
	}

	c.Name = title
	c.Skill = r.Setup.SkillID
	for i, message := range sent {
		m, lacks := messageOf(message)
		leftOut = cmp.Or(leftOut, lacks)
		if i == 0 {
			c.Message = m
		} else if message.TaskID != "" { // One with no task is the first again, after signing in.
			c.Answers = append(c.Answers, m)
		}
	}

	if r.Setup.Delivery == run.Instant || r.Setup.Delivery == run.Poll || r.Setup.Delivery == run.Push {
		c.Delivery = r.Setup.Delivery
	}
	if c.Answers == nil { // The user's own time is no measure.
		c.Expect.Within = yamldoc.Span(max(leastPatience, (3 * now.Elapsed).Round(time.Second)))
	}
	if c.Expect.State == protocol.Completed {
		c.Expect.learn(outcomeOf(r), len(r.Setup.Outputs) > 0)
	}
	if c.tidy() != nil {
		return c, "", fault.New(fault.Usage, "A suite cannot send this run's message: %v", c.tidy())
	}

	return c, leftOut, nil
}

func messageOf(message *protocol.Message) (m Message, leftOut string) {
	metadata, _ := jsondoc.Parse(message.Metadata)
	m.Metadata.Value = metadata.With("skillId", nil)
	m.Text = message.Text()

	for _, part := range message.Parts {
		switch data, _ := jsondoc.Parse(part.Content); {
		case part.Kind == protocol.LinkPart:
			m.URLs = append(m.URLs, part.Content)
		case part.Kind == protocol.FilePart:
			leftOut = "Its files were left out."
		case part.Kind == protocol.DataPart && m.Data.Value != nil:
			leftOut = "Only its first data part was kept."
		case part.Kind == protocol.DataPart:
			m.Data.Value = data.Without(func(_ string, v *jsondoc.Value) bool { return strings.Contains(v.Str(), secret.Masked) })
			if strings.Contains(part.Content, secret.Masked) {
				leftOut = "Its passwords were left out."
			}
		}
	}

	return m, leftOut
}

func (e *Expectation) learn(got outcome, hasSchema bool) {
	e.OutputSchema = Flag(hasSchema)
	var walk func(at, name string, v *jsondoc.Value)
	walk = func(at, name string, v *jsondoc.Value) {
		for _, m := range v.Members() {
			walk(jsondoc.Child(at, m.Key), m.Key, m.Value)
		}

		if items := v.Items(); len(items) > 0 {
			walk(jsondoc.Item(at, 0), name, items[0])
		}
		if v.Len() == 0 && e.Values.Len() < recordedValues && len(v.Text()) <= 80 && !fleetingName.MatchString(name) && !fleetingValue.MatchString(v.Text()) {
			e.Values.Value = e.Values.With(at, v)
		}
	}

	if len(got.data) > 0 {
		walk("", "", got.data[len(got.data)-1])
		return
	}

	line, _, _ := strings.Cut(strings.TrimSpace(got.text), "\n")
	if words := strings.Fields(fleetingValue.Split(line, 2)[0]); len(words) > 0 {
		e.Text = Texts{strings.Join(words[:min(len(words), 6)], " ")}
	}
}

// outcome is all that a run produced.
type outcome struct {
	text string
	data []*jsondoc.Value
}

func outcomeOf(r *run.Run) (got outcome) {
	var texts []string
	for _, result := range r.Results(math.MaxInt) {
		for _, part := range result.Parts {
			if part.Kind == protocol.TextPart {
				texts = append(texts, part.Content)
			}
			if data, _ := jsondoc.Parse(part.Content); part.Kind == protocol.DataPart && data != nil || part.Kind == protocol.TextPart && data.Len() > 0 {
				got.data = append(got.data, data)
			}
		}
	}

	if said := r.Snapshot().Status.Message.Text(); !slices.Contains(texts, said) {
		texts = append(texts, said)
	}

	got.text = strings.TrimSpace(strings.Join(texts, "\n"))
	return got
}
