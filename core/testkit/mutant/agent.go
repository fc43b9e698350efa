package mutant

import (
	"context"
	_ "embed"
	"fmt"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/a2aproject/a2a-go/v2/a2asrv"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/serve/host"
	"a2adesk/core/spec/protocol"
	"a2adesk/core/spec/schema"
)

//go:embed card.json
var cardText string

const pricePerCopy = 3

// shop is the agent. It prices the print job in a message's data, and answers any text by quoting it.
type shop struct {
	a2asrv.PassthroughCallInterceptor
	bug      Bug
	enforced *schema.Schema
}

func newAgent(bug Bug) (host.Agent, error) {
	card := jsondoc.MustParse(cardText)

	inputSchema := card.At("/skills/1/inputSchema")
	if bug.Enforces != nil {
		inputSchema = bug.Enforces(inputSchema)
	}

	enforced, err := schema.Load(inputSchema)
	if err != nil {
		return host.Agent{}, err
	}

	s := &shop{bug: bug, enforced: enforced}
	agent := host.Agent{
		Path:         "shop",
		Card:         card,
		Executor:     host.TurnFunc(s.work),
		Interceptors: []a2asrv.CallInterceptor{s},
		Interfaces:   host.AllInterfaces(),
	}
	if bug.Serve != nil {
		bug.Serve(&agent)
	}

	return agent, nil
}

// Before implements a2asrv.CallInterceptor. It refuses data that breaks the input schema.
func (s *shop) Before(
	ctx context.Context, _ *a2asrv.CallContext, request *a2asrv.Request,
) (context.Context, any, error) {
	send, isSend := request.Payload.(*a2a.SendMessageRequest)
	if !isSend || send == nil || send.Message == nil {
		return ctx, nil, nil
	}

	input := inputOf(host.FromSDKMessage(send.Message))
	err := s.validate(input)
	if s.bug.Admit != nil {
		err = s.bug.Admit(input, err)
	}

	return ctx, nil, err
}

func (s *shop) validate(input *jsondoc.Value) error {
	if input.Kind() == jsondoc.String {
		return nil
	}

	problems, err := s.enforced.Validate(input, nil)
	if len(problems) > 0 {
		return fmt.Errorf("%w: %s", a2a.ErrInvalidParams, problems[0])
	}

	return err
}

// inputOf returns a message's data, or else its text as a string.
func inputOf(message *protocol.Message) *jsondoc.Value {
	if data := host.DataOf(message); data != nil {
		return data
	}

	return jsondoc.NewString(message.Text())
}

func (s *shop) work(ctx context.Context, t *host.Turn) {
	if s.bug.Work != nil {
		s.bug.Work(ctx, t, s.workCorrectly)
		return
	}

	s.workCorrectly(ctx, t)
}

func (s *shop) workCorrectly(_ context.Context, t *host.Turn) {
	t.SendStatus(protocol.Working)

	input := inputOf(t.Message)
	result := resultFor(input)
	if s.bug.Result != nil {
		result = s.bug.Result(input, result)
	}

	part := protocol.Part{Kind: protocol.DataPart, Content: result.String()}
	if result.Kind() == jsondoc.String {
		part = protocol.Part{Content: result.Str()}
	}

	t.SendArtifact(protocol.Artifact{Name: "result", Parts: []protocol.Part{part}})
	t.SendStatus(protocol.Completed)
}

func resultFor(input *jsondoc.Value) *jsondoc.Value {
	if input.Kind() == jsondoc.String {
		return jsondoc.NewString("You asked: " + input.Str())
	}

	// A bug may let any input through, and the result must still match its schema.
	copies := wholeNumber(input.Get("copies"))
	result := jsondoc.NewObject(
		jsondoc.Pair("title", jsondoc.NewString(input.Get("title").Text())),
		jsondoc.Pair("copies", jsondoc.NewInt(copies)),
		jsondoc.Pair("price", jsondoc.NewInt(max(copies, 0)*pricePerCopy)),
	)
	if margin := input.Get("margin"); margin.Kind() == jsondoc.Number {
		result = result.With("margin", margin)
	}

	return result
}

// wholeNumber returns a number without its fraction, and 0 for anything else.
func wholeNumber(value *jsondoc.Value) int {
	if value.Rat() == nil {
		return 0
	}

	number, _ := value.Rat().Float64()
	return int(number)
}
