package cli

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"a2adesk/core/card"
	"a2adesk/core/client"
	"a2adesk/core/fault"
	"a2adesk/core/jsondoc"
	"a2adesk/core/protocol"
	"a2adesk/core/question"
	"a2adesk/core/run"
	"a2adesk/core/workbench"
)

type sendFlags struct {
	parts                             partFlags
	skill, taskID, contextID          string
	transport                         string
	preference                        client.Preference
	stream, async, record, noValidate bool
}

func (in *invocation) sendCommand() *cobra.Command {
	var f sendFlags
	command := &cobra.Command{
		Use: "send [TEXT]", Short: "Send a message and print what comes back", Args: cobra.MaximumNArgs(1),
		Example: "  a2adesk send -a localhost:41300/hotels --text \"Two nights in Lisbon from tomorrow\" --stream",
		RunE: in.action(func(ctx context.Context, args []string) error {
			for _, text := range args {
				f.parts = append(f.parts, partFlag{kind: protocol.TextPart, value: text})
			}
			return in.send(ctx, &f)
		}),
	}
	flags := command.Flags()
	f.parts.register(flags)
	flags.StringVar(&f.skill, "skill", "", "the `id` of the skill to ask for")
	flags.StringVar(&f.taskID, "task-id", "", "continue the task with this `id`")
	flags.StringVar(&f.contextID, "context-id", "", "continue the conversation with this `id`")
	flags.StringVar(&f.transport, "transport", "", "the `binding` to use: jsonrpc")
	flags.StringVar(&f.preference.Endpoint, "endpoint", "", "send to this `URL` instead of the card's")
	flags.StringVar(&f.preference.Version, "a2a-version", "", "speak this `version`: 1.0 or 0.3")
	flags.BoolVar(&f.stream, "stream", false, "print each event as it arrives")
	flags.BoolVar(&f.async, "async", false, "print the task's id and do not wait")
	flags.BoolVar(&f.record, "record", false, "keep the run in the history")
	flags.BoolVar(&f.noValidate, "no-validate", false, "send data even if it breaks the skill's schema")
	command.MarkFlagsMutuallyExclusive("stream", "async")
	return command
}

var transports = map[string]card.Binding{
	"": "", "jsonrpc": card.JSONRPC, "rest": card.REST, "http+json": card.REST, "grpc": card.GRPC, "websocket": card.WebSocket, "site": card.Site,
}

func (f *sendFlags) check() error {
	var known bool
	if f.preference.Binding, known = transports[strings.ToLower(f.transport)]; !known {
		return fault.New(fault.Usage, "There is no transport %q", f.transport).WithHint("Use jsonrpc.")
	}
	if version := f.preference.Version; version != "" && protocol.DialectOf(version) == "" {
		return fault.New(fault.Usage, "There is no A2A version %q", version).WithHint("Use 1.0 or 0.3.")
	}
	return nil
}

// again is the start of a command that reaches the same agent in the same way.
func (f *sendFlags) again(agent string) string {
	command := "a2adesk send -a " + shellWord(agent)
	for _, flag := range [][2]string{{"endpoint", f.preference.Endpoint}, {"a2a-version", f.preference.Version}, {"transport", f.transport}} {
		if flag[1] != "" {
			command += " --" + flag[0] + " " + shellWord(flag[1])
		}
	}
	if f.record {
		command += " --record"
	}
	return command
}

func (f *sendFlags) delivery() run.Delivery {
	switch {
	case f.stream:
		return run.Stream
	case f.async:
		return run.Async
	}
	return run.Instant
}

func (in *invocation) send(ctx context.Context, f *sendFlags) error {
	if err := f.check(); err != nil {
		return err
	}
	parts, err := in.loadParts(f.parts)
	if err != nil {
		return err
	}
	ref, found, err := in.findCard(ctx)
	if err != nil {
		return err
	}
	c := in.withSchemas(ctx, found).Card
	skill, err := f.pickSkill(c, parts)
	if err != nil {
		return err
	}
	target, err := client.Choose(c, f.preference)
	if err != nil {
		return err
	}
	out, err := in.compose(ctx, f, target, skill, parts)
	if err != nil {
		return err
	}
	setup := run.NewSetup(c, target, skill, f.delivery())
	if f.stream && setup.Delivery != run.Stream {
		in.warn("The card does not offer streaming, so the answer comes as one reply.")
	}
	printer := &runPrinter{in: in, streams: f.stream, again: f.again(in.agent), otherOrigin: target.AtCardOrigin(found.Source.URL)}
	if !f.record {
		runs, _ := run.NewManager(in.client, nil, func() {}) // With no journal there is nothing to fail.
		defer runs.Close()
		return printer.finish(printer.follow(ctx, runs, setup, out))
	}
	var finished *run.Run
	err = in.withWorkbench(func(bench *workbench.Workbench) error {
		if saved, ok := bench.Agents.Match(ref, found.Source.URL); ok {
			setup.AgentID, setup.Agent = saved.ID, saved.Name()
		}
		finished = printer.follow(ctx, bench.Runs, setup, out)
		return nil
	})
	if finished == nil {
		return err
	}
	return cmp.Or(printer.finish(finished), err)
}

// pickSkill takes the card's only skill to be the one that data is meant for.
func (f *sendFlags) pickSkill(c *card.Card, parts []loadedPart) (*card.Skill, error) {
	switch {
	case f.skill != "":
		return findSkill(c, f.skill)
	case len(c.Skills) == 1 && c.Skills[0].Input.Binding() && slices.ContainsFunc(parts, func(p loadedPart) bool { return p.data != nil }):
		return &c.Skills[0], nil
	}
	return nil, nil
}

// compose builds the message. Data follows the skill's schema or, on a waiting task, the question's.
func (in *invocation) compose(ctx context.Context, f *sendFlags, target client.Target, skill *card.Skill, parts []loadedPart) (run.Outgoing, error) {
	out := run.Outgoing{Message: protocol.Message{TaskID: f.taskID, ContextID: f.contextID}}
	var asked question.Question
	if skill != nil {
		out.ForSkill(skill.ID)
	}
	if f.taskID != "" && slices.ContainsFunc(parts, func(p loadedPart) bool { return p.data != nil }) {
		asked = in.pendingQuestion(ctx, target, f.taskID)
	}
	for _, part := range parts {
		if part.data == nil {
			out.Add(part.Part)
			continue
		}
		if skill != nil && f.taskID == "" {
			asked.Contract = skill.InputOf(part.MediaType)
		}
		loaded, _ := asked.Contract.Schema() // Validation reports the error.
		out.Protect(loaded, part.data)
		if !f.noValidate && asked.Contract.Binding() {
			if err := validate(asked.Contract, part.data); err != nil {
				return out, err
			}
		}
		wrapped := asked.Answer(part.data, false)
		wrapped.MediaType = cmp.Or(part.MediaType, wrapped.MediaType)
		out.Add(wrapped)
	}
	return out, nil
}

// pendingQuestion is empty if the task asks nothing, or cannot be read.
func (in *invocation) pendingQuestion(ctx context.Context, target client.Target, taskID string) (asked question.Question) {
	var task protocol.Event
	err := in.client.Exchange(ctx, target.Encode(protocol.Call{Operation: protocol.GetTask, TaskID: taskID}), func(frames []string) {
		task = new(protocol.Decoder).Decode(frames[0])
	})
	if why := cmp.Or(fault.From(err), task.Fault); why != nil {
		in.warn("The task's question could not be read, so the data goes unchecked and untagged: " + why.Message)
	} else if task.Status.State.Waiting() {
		asked = question.Of(task.Status.Message)
	}
	return asked
}

func validate(contract *card.Contract, data *jsondoc.Value) error {
	const hint = "Nothing was sent. Add --no-validate to send it anyway."
	problems, err := contract.Validate(data)
	if err != nil {
		return fault.New(fault.Usage, "The data could not be checked against the schema: %v", err).WithHint(hint)
	}
	if len(problems) == 0 {
		return nil
	}
	refusal := fault.New(fault.Usage, "The data does not match the schema").WithHint(hint)
	for _, problem := range problems[:min(len(problems), 50)] {
		refusal.Details = append(refusal.Details, problem.String())
	}
	return refusal
}
