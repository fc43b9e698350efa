package suite

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/variable"
	"a2adesk/core/base/yamldoc"
	"a2adesk/core/run"
	"a2adesk/core/spec/protocol"
)

// Destination describes the suite that a recorded case is for.
type Destination struct {
	// Variables are those that the suite will have. They are nil if {{name}} is plain text there.
	Variables *variable.Set
	// KeepFile saves a file that was sent, and returns its path from the suite's folder. If it is nil, files are
	// left out.
	KeepFile func(file protocol.Part) (path string, err error)
}

// recordedTask is the messages that one task got, which become a turn and its answers.
type recordedTask struct {
	first, last *run.Run
	messages    []sentMessage
}

// sentMessage is a message as it went, and as the user wrote it. Both are masked.
type sentMessage struct {
	sent    *protocol.Message
	written run.WrittenMessage
}

// recorder makes one case.
type recorder struct {
	Destination
	// hasVariables is set if braces that were plain text have to be escaped.
	hasVariables bool
	// taskIDs are the conversation's own, which will be others next time.
	taskIDs []string
	// varying has the words that variables have put into the messages so far.
	varying   map[string]bool
	omissions []string
}

// CaseFromRuns makes a case that repeats a conversation, whose recorded runs are given oldest first, and expects of
// each turn what it got. It has the variables as they were written, and no secret. Omitted has a sentence for each kind
// of thing that could not be kept. It may read the store.
func CaseFromRuns(runs []*run.Run, to Destination) (c Case, omitted string, err error) {
	tasks, err := tasksOf(runs)
	if err != nil {
		return c, "", err
	}

	r := newRecorder(to, tasks)
	for i, task := range tasks {
		expect, err := expectSameEnd(task.last)

		// A tapped call that went wrong is the one most worth a test, though not of going wrong again.
		lacksOwnOutcome := task.last.Setup.Tap != "" && (err != nil || task.last.Snapshot().Injected != "")
		if lacksOwnOutcome {
			err = nil
		}

		if err != nil && len(tasks) == 1 {
			return c, "", err
		}
		if err != nil {
			r.omit(fmt.Sprintf("Turn %d was left out, because it is %s.", i+1, task.last.Snapshot().State))
			continue
		}

		if len(c.Turns) > 0 && c.Turns[len(c.Turns)-1].Expect.State.IsWaiting() {
			r.omit(fmt.Sprintf("Turn %d began a new task, but will now answer the question before it.", i+1))
		}

		turn, err := r.turnOf(task, expect)
		if err != nil {
			return c, "", err
		}

		if lacksOwnOutcome {
			turn.Expect = Expectation{Outcome: Outcome{State: protocol.Completed}}
			r.omit("The call had a fault or no outcome, so the test expects only that its task completes.")
		}

		c.Name = cmp.Or(c.Name, task.first.Title())
		c.Turns = append(c.Turns, turn)
	}

	c.shorten()
	if found := c.validate(); found != nil {
		return c, "", fault.New(fault.Usage, "A suite cannot repeat this conversation: %s", found.reason)
	}

	r.noteUndefined(c)
	return c, strings.Join(r.omissions, " "), nil
}

// tasksOf joins the runs of one task, since the command line records each answer as a run of its own.
func tasksOf(runs []*run.Run) ([]recordedTask, error) {
	var tasks []recordedTask
	for _, r := range runs {
		messages, err := messagesOf(r)
		if err != nil {
			return nil, err
		}
		if len(messages) == 0 {
			continue
		}

		taskID := messages[0].sent.TaskID
		if n := len(tasks); n > 0 && taskID != "" && taskID == tasks[n-1].first.UnmaskedTotals().TaskID {
			tasks[n-1].last = r
			tasks[n-1].messages = append(tasks[n-1].messages, messages...)
			continue
		}

		tasks = append(tasks, recordedTask{first: r, last: r, messages: messages})
	}

	if len(tasks) == 0 {
		return nil, fault.New(fault.Usage, "This run sent no message")
	}

	return tasks, nil
}

func messagesOf(r *run.Run) ([]sentMessage, error) {
	all, err := r.Messages()

	var messages []sentMessage
	for i, message := range all {
		// A later message with no task is the first one, sent again after a sign-in.
		if i == 0 || message.TaskID != "" {
			messages = append(messages, sentMessage{sent: message, written: r.AsWritten(message)})
		}
	}

	return messages, err
}

func newRecorder(to Destination, tasks []recordedTask) *recorder {
	r := &recorder{Destination: to, hasVariables: to.Variables != nil, varying: map[string]bool{}}
	for _, task := range tasks {
		r.taskIDs = append(r.taskIDs, task.first.UnmaskedTotals().TaskID)

		isTemplate := func(m sentMessage) bool { return m.written.IsTemplate }
		r.hasVariables = r.hasVariables || slices.ContainsFunc(task.messages, isTemplate)
	}

	return r
}

func (r *recorder) omit(sentence string) {
	if !slices.Contains(r.omissions, sentence) {
		r.omissions = append(r.omissions, sentence)
	}
}

// noteUndefined names the variables whose values came from a flag, a row or an earlier turn.
func (r *recorder) noteUndefined(c Case) {
	var used uses
	used.find(c.Value(), false)

	defined := r.Variables.Names()
	undefined := slices.DeleteFunc(used.all, func(name string) bool { return slices.Contains(defined, name) })
	if r.hasVariables && len(undefined) > 0 {
		r.omit("It needs a value for {{" + strings.Join(undefined, "}}, {{") + "}}.")
	}
}

func (r *recorder) turnOf(task recordedTask, expect Expectation) (Turn, error) {
	setup := &task.first.Setup
	turn := Turn{
		Skill:         setup.SkillID,
		OutputModes:   setup.Options.OutputModes,
		HistoryLength: setup.Options.HistoryLength,
		Expect:        expect,
	}

	if setup.Delivery != run.Stream && slices.Contains(allowedDeliveries, setup.Delivery) {
		turn.Delivery = setup.Delivery
	}

	var before Message
	for i, original := range task.messages {
		r.noteVarying(original)

		written := original.written
		if r.hasVariables {
			written = written.AsTemplate()
		}

		message, err := r.messageOf(written, setup.SkillID)
		if err != nil {
			return turn, err
		}

		if i == 0 {
			turn.Message = message
			turn.Constraints = r.objectOf(task.first.Mask().Data(written.Constraints))
		} else {
			turn.Answers = append(turn.Answers, r.withoutInherited(message, before))
		}
		before = message
	}

	r.expectSameResult(&turn, task.last)
	return turn, nil
}

// withoutInherited leaves out of an answer what it would carry over from the message before it.
func (r *recorder) withoutInherited(answer, before Message) Message {
	drop := func(own *yamldoc.Data, inherited yamldoc.Data) {
		if own.IsZero() && !inherited.IsZero() {
			r.omit("An answer that had no metadata will carry that of the message before it.")
		}
		if jsondoc.Equal(own.Value, inherited.Value) {
			own.Value = nil
		}
	}

	drop(&answer.Metadata, before.Metadata)
	drop(&answer.RequestMetadata, before.RequestMetadata)

	if slices.Equal(answer.Extensions, before.Extensions) {
		answer.Extensions = nil
	}

	return answer
}

// shorten writes a case of one turn without a list, and otherwise writes once each setting that all its turns have.
func (c *Case) shorten() {
	if len(c.Turns) == 1 {
		c.Turn = c.Turns[0]
		c.Turns = nil
		return
	}
	if len(c.Turns) == 0 {
		c.Turns = []Turn{}
		return
	}

	first := c.Turns[0]
	isShared := func(key string) bool {
		own := Case{Turn: first}.Value().Get(key)
		differs := func(t Turn) bool { return !jsondoc.Equal(Case{Turn: t}.Value().Get(key), own) }

		return own != nil && !slices.ContainsFunc(c.Turns, differs)
	}

	for key, share := range map[string]func(){
		"skill":           func() { c.Skill = first.Skill },
		"delivery":        func() { c.Delivery = first.Delivery },
		"metadata":        func() { c.Metadata = first.Metadata },
		"requestMetadata": func() { c.RequestMetadata = first.RequestMetadata },
		"extensions":      func() { c.Extensions = first.Extensions },
		"outputModes":     func() { c.OutputModes = first.OutputModes },
		"historyLength":   func() { c.HistoryLength = first.HistoryLength },
		"constraints":     func() { c.Constraints = first.Constraints },
	} {
		if isShared(key) {
			share()
		}
	}

	for i := range c.Turns {
		c.Turns[i].dropShared(c.Turn)
	}
}
