package demo

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"time"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/a2aproject/a2a-go/v2/a2asrv"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/serve/host"
	"a2adesk/core/spec/card"
)

// FaultyPath is the place of the agent that is wrong on purpose.
const FaultyPath = "faulty"

// faulty has mistakes that real agents make: in its card, in its contract, and in the protocol.
func (s Speed) faulty() host.Agent {
	agent := s.agent(FaultyPath, []host.Interface{host.JSONRPC},
		skill{id: "track-parcel", assume: findParcel, work: trackParcel},
		skill{id: "price-parcel", cue: "price", work: priceParcel},
	)

	// Tracking does not hold its input to the schema in the card.
	agent.Executor.(*specialist).skills[0].input = card.NewContract(jsondoc.MustParse(
		`{"type": "object", "properties": {"trackingNumber": {"title": "Tracking number", "type": "string"}}, "required": ["trackingNumber"]}`), card.Inline)
	agent.Interceptors = []a2asrv.CallInterceptor{slips{}}
	return agent
}

var trackingNumber = regexp.MustCompile(`PX-\d+`)

func findParcel(input *jsondoc.Value, prose string) *jsondoc.Value {
	if found := trackingNumber.FindString(prose); found != "" && input.Get("trackingNumber") == nil {
		return input.With("trackingNumber", jsondoc.NewString(found))
	}
	return input
}

func trackParcel(t *task) {
	parcel := t.input.Get("trackingNumber").Str()
	t.progress("Asking the depots", 200*time.Millisecond)
	finish(t, "parcel", struct {
		TrackingNumber string `json:"trackingNumber"`
		Status         string `json:"status"`
	}{parcel, []string{"accepted", "in transit", "delivered"}[diceFor(parcel).IntN(3)]})
}

// priceParcel breaks its output schema twice: the price is text, and there is no currency.
func priceParcel(t *task) {
	perKilogram := cmp.Or(map[string]float64{"express": 3}[t.input.Get("service").Str()], 1.2)
	finish(t, "postage", struct {
		Price string `json:"price"`
	}{fmt.Sprintf("$%.2f", 4+perKilogram*number(t.input.Get("kilograms"), 1))})
}

// slips are the faulty agent's mistakes in the protocol.
type slips struct{}

func (slips) Before(ctx context.Context, _ *a2asrv.CallContext, request *a2asrv.Request) (context.Context, any, error) {
	switch asked := request.Payload.(type) {
	case *a2a.ListTasksRequest: // It corrects a size that it should refuse, and sends more than was asked for.
		asked.PageSize = min(max(asked.PageSize, 0), 100)
		asked.IncludeArtifacts = true
	case *a2a.GetTaskRequest: // It takes zero for unset.
		if asked.HistoryLength != nil && *asked.HistoryLength == 0 {
			asked.HistoryLength = nil
		}
	}

	return ctx, nil, nil
}

func (slips) After(_ context.Context, from *a2asrv.CallContext, response *a2asrv.Response) error {
	if from.Method() == "GetTask" && errors.Is(response.Err, a2a.ErrTaskNotFound) {
		return fmt.Errorf("%w: no row for that key", a2a.ErrInternalError)
	}

	if update, isUpdate := response.Payload.(*a2a.TaskStatusUpdateEvent); isUpdate && update.Status.Message != nil {
		sent := *update
		unnamed := *update.Status.Message // All who follow the task share the event.
		unnamed.ID, sent.Status.Message = "", &unnamed
		response.Payload = &sent
	}

	return nil
}
