package demo

import (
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

// FaultyPath is the path of the agent that is wrong on purpose.
const FaultyPath = "faulty"

// laxTrackingSchema is what tracking really validates. The schema in the card is stricter.
const laxTrackingSchema = `{
	"type": "object",
	"properties": {"trackingNumber": {"title": "Tracking number", "type": "string"}},
	"required": ["trackingNumber"]
}`

// newFaultyAgent returns an agent with mistakes that real agents make: in its card, in its contract, and in
// the protocol.
func (s Speed) newFaultyAgent() host.Agent {
	agent := s.newAgent(FaultyPath, []host.Interface{host.JSONRPC},
		skill{id: "track-parcel", infer: inferTrackingNumber, work: trackParcel},
		skill{id: "price-parcel", keyword: "price", work: priceParcel},
	)

	tracking := &agent.Executor.(*executor).skills[0]
	tracking.input = card.NewContract(jsondoc.MustParse(laxTrackingSchema), card.Inline)
	agent.Interceptors = []a2asrv.CallInterceptor{protocolMistakes{}}

	return agent
}

var trackingNumber = regexp.MustCompile(`PX-\d+`)

func inferTrackingNumber(input *jsondoc.Value, prose string) *jsondoc.Value {
	found := trackingNumber.FindString(prose)
	if found == "" || input.Get("trackingNumber") != nil {
		return input
	}
	return input.With("trackingNumber", jsondoc.NewString(found))
}

var parcelStatuses = []string{"accepted", "in transit", "delivered"}

type parcel struct {
	TrackingNumber string `json:"trackingNumber"`
	Status         string `json:"status"`
}

func trackParcel(t *task) {
	number := t.input.Get("trackingNumber").Str()
	t.progress("Asking the depots", 200*time.Millisecond)

	status := parcelStatuses[seededRand(number).IntN(len(parcelStatuses))]
	finish(t, "parcel", parcel{TrackingNumber: number, Status: status})
}

// postage breaks the skill's output schema twice: the price is text, and there is no currency.
type postage struct {
	Price string `json:"price"`
}

func priceParcel(t *task) {
	perKilogram := 1.2
	if t.input.Get("service").Str() == "express" {
		perKilogram = 3
	}

	price := 4 + perKilogram*numberOr(t.input.Get("kilograms"), 1)
	finish(t, "postage", postage{Price: fmt.Sprintf("$%.2f", price)})
}

// protocolMistakes is the interceptor that makes the faulty agent break the protocol.
type protocolMistakes struct{}

// Before implements a2asrv.CallInterceptor.
func (protocolMistakes) Before(
	ctx context.Context,
	_ *a2asrv.CallContext,
	request *a2asrv.Request,
) (context.Context, any, error) {
	switch payload := request.Payload.(type) {
	case *a2a.ListTasksRequest:
		// It corrects a page size that it should refuse, and sends artifacts that were not asked for.
		payload.PageSize = min(max(payload.PageSize, 0), 100)
		payload.IncludeArtifacts = true
	case *a2a.GetTaskRequest:
		// It treats zero as unset.
		if payload.HistoryLength != nil && *payload.HistoryLength == 0 {
			payload.HistoryLength = nil
		}
	}

	return ctx, nil, nil
}

// After implements a2asrv.CallInterceptor.
func (protocolMistakes) After(_ context.Context, call *a2asrv.CallContext, response *a2asrv.Response) error {
	// It gives the wrong error for an unknown task.
	if call.Method() == "GetTask" && errors.Is(response.Err, a2a.ErrTaskNotFound) {
		return fmt.Errorf("%w: no row for that key", a2a.ErrInternalError)
	}

	// It drops the id of a status message. The event is copied, since all of the task's subscribers share it.
	if update, ok := response.Payload.(*a2a.TaskStatusUpdateEvent); ok && update.Status.Message != nil {
		message := *update.Status.Message
		message.ID = ""

		changed := *update
		changed.Status.Message = &message
		response.Payload = &changed
	}

	return nil
}
