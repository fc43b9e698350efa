package history

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/limit"
	"a2adesk/core/run"
	"a2adesk/core/run/answer"
	"a2adesk/core/run/request"
	"a2adesk/core/run/timeline"
	"a2adesk/core/spec/framework"
	"a2adesk/core/spec/markdown"
	"a2adesk/core/spec/protocol"
	"a2adesk/core/spec/question"
)

const turnTimeLayout = "2006-01-02 15:04:05 MST"

// ConversationMarkdown writes every turn of a conversation, from the masked copies of its runs. Nothing that was
// said can become a link, an image, HTML or a turn. It reads the store.
func (h *History) ConversationMarkdown(c Conversation) (string, error) {
	var t transcript
	for _, summary := range c.Runs {
		r, err := h.runs.Open(summary.ID)
		if err != nil {
			return "", err
		}

		// Opening a run is what reveals the secrets in a title that was stored before they were masked.
		c.Title = r.Mask().Excerpt(c.Title)

		if err := t.addRun(r); err != nil {
			return "", err
		}
	}

	return markdown.Document(slices.Concat(t.head(&c), t.blocks)), nil
}

// transcript collects the blocks of a conversation's turns.
type transcript struct {
	blocks   []string
	turns    int
	tokens   int
	isMasked bool
	// pauses are the tool calls that the last question was about.
	pauses []framework.Pause
}

func (t *transcript) add(blocks ...string) { t.blocks = append(t.blocks, blocks...) }

func (t *transcript) head(c *Conversation) []string {
	facts := []string{c.Last().Agent, human.Count(t.turns, "turn")}
	if t.tokens > 0 {
		facts = append(facts, human.Count(t.tokens, "token"))
	}
	if t.isMasked {
		facts = append(facts, "secrets masked")
	}

	blocks := []string{"# " + markdown.Line(c.Title), factLine(facts...)}
	if id := c.ContextID(); id != "" {
		blocks = append(blocks, "Context: "+markdown.Code(id))
	}

	return blocks
}

func (t *transcript) addRun(r *run.Run) error {
	snapshot := r.Snapshot()
	t.isMasked = t.isMasked || snapshot.Masked

	turns := r.Turns()
	for i, turn := range turns {
		message, err := r.MessageOf(turn)
		if err != nil {
			return err
		}

		t.turns++
		t.tokens += turn.Answer.Usage.Total

		sentAt := r.Started.Add(turn.At).Local().Format(turnTimeLayout)
		t.add("## Turn "+strconv.Itoa(t.turns), factLine(sentAt, r.Setup.Skill))

		if message != nil {
			t.addParts("**You**", t.withDecisionsInWords(message.Parts))
		}

		t.addWork(&turn.Answer)
		t.addAnswer(r.Setup.Agent, &turn.Answer)

		if i == len(turns)-1 && snapshot.Fault != nil {
			t.add("**Error**", markdown.Quote(snapshot.Fault.Message))
		}

		t.add(factLine(outcomeFacts(&turn)...))
	}

	return nil
}

func (t *transcript) addParts(label string, parts []protocol.Part) {
	t.add(label)
	for _, part := range parts {
		t.add(markdown.Part(part)...)
	}
}

// withDecisionsInWords replaces each part that approves or rejects a tool call, whose form is the framework's own.
func (t *transcript) withDecisionsInWords(parts []protocol.Part) []protocol.Part {
	worded := slices.Clone(parts)
	for i, part := range parts {
		for _, pause := range t.pauses {
			approved, decides := pause.DecisionIn(part)
			switch {
			case decides && approved:
				worded[i] = request.TextPart("Approved " + pause.Call.Tool)
			case decides:
				worded[i] = request.TextPart("Rejected " + pause.Call.Tool)
			}
		}
	}

	return worded
}

// addWork adds the thoughts and the tool calls, in the order in which they came.
func (t *transcript) addWork(said *answer.Answer) {
	calls := said.Tools
	for _, thought := range said.Thoughts {
		for len(calls) > 0 && calls[0].Entry < thought.Entry {
			t.addCall(&calls[0])
			calls = calls[1:]
		}

		label := "**Thought**"
		if thought.Took > 0 {
			label += " for " + human.Duration(thought.Took)
		}
		t.add(label, markdown.Quote(thought.Text))
	}

	for i := range calls {
		t.addCall(&calls[i])
	}
}

func (t *transcript) addCall(call *answer.ToolCall) {
	label := "**Tool call** " + markdown.Code(cmp.Or(call.Tool, "unnamed"))
	if call.Approval != "" {
		label += answer.Separator + string(call.Approval)
	}
	if call.Took > 0 {
		label += answer.Separator + human.Duration(call.Took)
	}
	t.add(label)

	if call.Arguments != "" {
		t.add(jsonBlock(call.Arguments))
	}
	if call.Result != "" {
		t.add("Result:", jsonBlock(call.Result))
	}
}

func jsonBlock(content string) string {
	if len(content) <= limit.FormattedData {
		content = jsondoc.Indent(content)
	}

	return markdown.CodeBlock(content)
}

func (t *transcript) addAnswer(agent string, said *answer.Answer) {
	speaker := markdown.Line(cmp.Or(strings.TrimSpace(agent), "The agent"))

	for _, result := range said.Results {
		label := "**" + speaker + "**"
		if result.IsNamed {
			label += answer.Separator + markdown.Line(result.Title)
		}
		t.addParts(label, result.Parts)
	}

	if said.Question != nil {
		asked := question.FromMessage(said.Question)
		t.pauses = asked.Pauses
		t.addParts("**"+speaker+" asks**", questionParts(asked, said.Question))
	}
	if said.Failure != "" {
		t.add("**Reason**", markdown.Quote(said.Failure))
	}
}

// questionParts puts a question about tools in words, because their calls are written already.
func questionParts(asked question.Question, message *protocol.Message) []protocol.Part {
	if len(asked.Pauses) == 0 {
		return framework.WithRole(message.Parts, framework.Content)
	}

	words := slices.Compact([]string{asked.Summary(), cmp.Or(asked.Text, asked.Summary())})
	return []protocol.Part{request.TextPart(strings.Join(words, "\n\n"))}
}

func outcomeFacts(turn *timeline.Turn) []string {
	facts := []string{string(turn.State), human.Duration(turn.Took)}
	if turn.FirstToken > 0 {
		facts = append(facts, "first token "+human.Duration(turn.FirstToken))
	}
	if tokens := turn.Answer.Usage.Total; tokens > 0 {
		facts = append(facts, human.Count(tokens, "token"))
	}

	return facts
}

// factLine puts the facts that are not empty on one line, in italics.
func factLine(facts ...string) string {
	facts = slices.DeleteFunc(facts, func(fact string) bool { return fact == "" })
	return "*" + markdown.Line(strings.Join(facts, answer.Separator)) + "*"
}
