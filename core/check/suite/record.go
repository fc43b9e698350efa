package suite

import (
	"regexp"
	"strings"
	"time"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/kv"
	"a2adesk/core/base/secret"
	"a2adesk/core/base/yamldoc"
	"a2adesk/core/run"
	"a2adesk/core/run/request"
	"a2adesk/core/run/timeline"
	"a2adesk/core/spec/framework"
	"a2adesk/core/spec/protocol"
)

// These limit what a recorded case expects.
const (
	maxExpectedValues      = 5
	maxExpectedValueLength = 80
	maxExpectedWords       = 6
	minAllowedTime         = 5 * time.Second
)

const secretsOmitted = "Its secrets were replaced with " + secret.Masked +
	", and it cannot be sent until you fill them in."

// These match the names and the values that will probably differ next time.
var (
	volatileName = regexp.MustCompile(`(?:^|[_-])(?i:id|at)$|[a-z](?:Id|ID|At)$|` +
		`(?i)uuid|time|date|nonce|token|reference|duration|elapsed|latency`)
	volatileValue = regexp.MustCompile(`\d{4}-\d\d-\d\d|[0-9a-fA-F-]{20}|\d{10}|` + secret.Masked)
)

// CaseFromRuns makes a case that sends what the runs of one task sent, oldest first, and expects what the last of
// them got. If something could not be kept, omitted is a sentence that says what. It may read the store.
func CaseFromRuns(runs []*run.Run) (c Case, omitted string, err error) {
	r := runs[0]
	last := runs[len(runs)-1]
	snapshot := last.Snapshot()

	var sent []*protocol.Message
	for _, each := range runs {
		messages, err := each.Messages()
		if err != nil {
			return c, "", err
		}

		sent = append(sent, messages...)
	}
	if len(sent) == 0 {
		return c, "", fault.New(fault.Usage, "This run sent no message")
	}

	c.Expect, err = expectSameEnd(snapshot)
	if err != nil {
		return c, "", err
	}

	c.Name = r.Title()
	c.Skill = r.Setup.SkillID
	omitted = c.setMessages(sent)

	requestMetadata := r.Mask().Data(r.Setup.RequestMetadata)
	c.RequestMetadata.Value, _ = jsondoc.Parse(requestMetadata) // None is nil.
	if secret.IsMasked(requestMetadata) {
		omitted = secretsOmitted
	}

	delivery := r.Setup.Delivery
	if delivery == run.Instant || delivery == run.Poll || delivery == run.Push {
		c.Delivery = delivery
	}

	if c.Answers == nil { // Otherwise the elapsed time includes the user's.
		allowed := (3 * snapshot.Elapsed).Round(time.Second)
		c.Expect.Within = yamldoc.Span(max(allowed, minAllowedTime))
	}

	if c.Expect.State == protocol.Completed {
		c.Expect.OutputSchema = len(r.Setup.Outputs) > 0
		c.Expect.expectOutput(outputOf(last.Answer()))
	}

	if found := c.validate(); found != nil {
		return c, "", fault.New(fault.Usage, "A suite cannot send this run's message: %s", found.reason)
	}

	return c, omitted, nil
}

// expectSameEnd expects the state or the protocol error that a run ended with, if that can be repeated.
func expectSameEnd(snapshot run.Snapshot) (Expectation, error) {
	state := snapshot.State.Task()
	endedByItself := state.IsTerminal() && state != protocol.Canceled
	if endedByItself || state.IsWaiting() {
		return Expectation{State: state}, nil
	}

	err := snapshot.Fault
	isProtocolError := snapshot.State == timeline.Error && err.WireCode < 0
	if isProtocolError && !err.NeedsSignIn() {
		return Expectation{Error: string(err.Code)}, nil
	}

	return Expectation{}, fault.New(fault.Usage, "A run that is %s has no outcome to expect again", snapshot.State)
}

// setMessages sets the case's message and answers, and describes the first thing that was omitted from them.
func (c *Case) setMessages(sent []*protocol.Message) (firstOmitted string) {
	for i, original := range sent {
		message, omitted := convertMessage(original)
		if firstOmitted == "" {
			firstOmitted = omitted
		}

		switch {
		case i == 0:
			c.Message = message
		case original.TaskID != "": // A later message with no task is the first one, sent again after a sign-in.
			c.Answers = append(c.Answers, message)
		}
	}

	return firstOmitted
}

func convertMessage(original *protocol.Message) (message Message, omitted string) {
	metadata, _ := jsondoc.Parse(original.Metadata)
	message.Metadata.Value = metadata.With("skillId", nil)
	message.Text = original.Text()

	for _, part := range original.Parts {
		own := yamldoc.Data{Value: request.OwnMetadata(part)}

		switch {
		case framework.RoleOf(part) == framework.ToolResult:
			message.setToolResult(framework.ReadResult(part))

		case part.Kind == protocol.TextPart && own.Value != nil:
			if message.Text == "" || message.PartMetadata.Text.Value != nil {
				omitted = "The metadata of one of its text parts was left out."
				continue
			}
			message.PartMetadata.Text = own

		case part.Kind == protocol.LinkPart:
			message.addURL(part.Content, own)

		case part.Kind == protocol.FilePart:
			omitted = "Its files were left out."

		case part.Kind == protocol.DataPart && message.Data.Value != nil:
			omitted = "Only its first data part was kept."

		case part.Kind == protocol.DataPart:
			data, _ := jsondoc.Parse(part.Content)
			message.Data.Value = data.Without(isMasked)
			message.PartMetadata.Data = own
			if strings.Contains(part.Content, secret.Masked) {
				omitted = "Its passwords were left out."
			}
		}
	}

	partMetadata, _ := kv.Marshal(message.PartMetadata) // All its types encode.
	if secret.IsMasked(message.Text + strings.Join(message.URLs, "") + original.Metadata + string(partMetadata)) {
		omitted = secretsOmitted
	}

	return message, omitted
}

// setToolResult leaves out the call's id, which will be another next time.
func (m *Message) setToolResult(result framework.Result) {
	if approved, isDecision := result.Decision(); isDecision {
		m.Approve = new(Flag(approved))
		return
	}

	data, _ := jsondoc.Parse(result.Value)
	m.Data.Value = data.Without(isMasked)
}

// addURL keeps the list of metadata in step with the URLs, and no longer than it has to be.
func (m *Message) addURL(address string, metadata yamldoc.Data) {
	if metadata.Value != nil {
		for len(m.PartMetadata.URLs) < len(m.URLs) {
			m.PartMetadata.URLs = append(m.PartMetadata.URLs, yamldoc.Data{Value: jsondoc.NewObject()})
		}
		m.PartMetadata.URLs = append(m.PartMetadata.URLs, metadata)
	}

	m.URLs = append(m.URLs, address)
}

func isMasked(_ string, value *jsondoc.Value) bool {
	return strings.Contains(value.Str(), secret.Masked)
}

// expectOutput expects a few stable values from the last data or, if there is none, the start of the text.
func (e *Expectation) expectOutput(output taskOutput) {
	if len(output.data) > 0 {
		e.expectStableValues("", "", output.data[len(output.data)-1])
		return
	}

	firstLine, _, _ := strings.Cut(strings.TrimSpace(output.text), "\n")
	stableStart := volatileValue.Split(firstLine, 2)[0]

	words := strings.Fields(stableStart)
	if len(words) > maxExpectedWords {
		words = words[:maxExpectedWords]
	}
	if len(words) > 0 {
		e.Text = Texts{strings.Join(words, " ")}
	}
}

// expectStableValues walks a value in order, taking only the first item of each list.
func (e *Expectation) expectStableValues(pointer, name string, value *jsondoc.Value) {
	for key, member := range value.EachMember {
		e.expectStableValues(jsondoc.Child(pointer, key), key, member)
	}
	if first := value.Item(0); first != nil {
		e.expectStableValues(jsondoc.Item(pointer, 0), name, first)
	}

	isLeaf := value.Len() == 0
	if isLeaf && e.Values.Len() < maxExpectedValues && isStable(name, value.Text()) {
		e.Values.Value = e.Values.With(pointer, value)
	}
}

// isStable reports whether a value is short, and likely to be the same next time.
func isStable(name, text string) bool {
	return len(text) <= maxExpectedValueLength && !volatileName.MatchString(name) && !volatileValue.MatchString(text)
}
