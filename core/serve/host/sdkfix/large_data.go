package sdkfix

// The SDK decodes data into maps, copies a task with gob for each event, and marshals a reply once for each level
// of its types. Together that takes nearly 200 times the size of a data part.
//
// We stash large data before the SDK reads a request, and give it a placeholder. Between its transports and its
// handler, a placeholder becomes LargeData and back again. The data is restored as the response is written.

import (
	"context"
	"crypto/rand"
	"encoding/gob"
	"encoding/json"
	"errors"
	"strings"
	"sync"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/a2aproject/a2a-go/v2/a2asrv"

	"a2adesk/core/serve/host/wire"
	"a2adesk/core/spec/stash"
)

// LargeData is the value of a data part, as JSON on one line. The copies of a task share its text.
type LargeData struct {
	JSON string
}

func init() {
	gob.Register(LargeData{})
	gob.Register(largeDataIndex(0))
}

// MarshalJSON returns the text.
func (d LargeData) MarshalJSON() ([]byte, error) { return []byte(d.JSON), nil }

// beingCopied holds each text from when gob encodes it until gob decodes it, which the SDK does at once.
var beingCopied sync.Map

// GobEncode returns a key in place of the text.
func (d LargeData) GobEncode() ([]byte, error) {
	key := rand.Text()
	beingCopied.Store(key, d)
	return []byte(key), nil
}

// GobDecode takes the text that GobEncode left.
func (d *LargeData) GobDecode(key []byte) error {
	original, found := beingCopied.LoadAndDelete(string(key))
	if !found {
		return errors.New("large data can be decoded only once")
	}

	*d = original.(LargeData)
	return nil
}

// largeDataIndex stands for large data that has been detached from a task.
type largeDataIndex int

// DetachLargeData returns a copy of a task that can be kept as a gob, and the large data that it leaves out.
func DetachLargeData(task *a2a.Task) (detached *a2a.Task, large []LargeData) {
	detach := dataMapper(func(value any) any {
		if data, isLarge := value.(LargeData); isLarge {
			large = append(large, data)
			return largeDataIndex(len(large) - 1)
		}
		return value
	})

	detached = detach.payload(task).(*a2a.Task)
	return detached, large
}

// AttachLargeData undoes DetachLargeData.
func AttachLargeData(detached *a2a.Task, large []LargeData) *a2a.Task {
	attach := dataMapper(func(value any) any {
		if index, isDetached := value.(largeDataIndex); isDetached {
			return large[index]
		}
		return value
	})

	return attach.payload(detached).(*a2a.Task)
}

// stashKey is the key of a request's stash in its context.
type stashKey struct{}

// SwapLargeData returns an interceptor that turns the placeholders of a request into LargeData, and the
// LargeData of a reply into placeholders. It needs StashJSON or StashGRPC around the transport.
func SwapLargeData() a2asrv.CallInterceptor {
	return largeDataInterceptor{}
}

type largeDataInterceptor struct{}

func (largeDataInterceptor) Before(
	ctx context.Context,
	_ *a2asrv.CallContext,
	request *a2asrv.Request,
) (context.Context, any, error) {
	stashed, _ := ctx.Value(stashKey{}).(*stash.Stash)
	send, _ := request.Payload.(*a2a.SendMessageRequest)
	if stashed == nil || stashed.IsEmpty() || send == nil {
		return ctx, nil, nil
	}

	send.Message = dataMapper(func(value any) any {
		if text := string(wire.Encode(value)); strings.Contains(text, stash.Marker) {
			return LargeData{JSON: stashed.Restore(text)}
		}
		return value
	}).message(send.Message)

	return ctx, nil, nil
}

func (largeDataInterceptor) After(ctx context.Context, _ *a2asrv.CallContext, response *a2asrv.Response) error {
	if stashed, _ := ctx.Value(stashKey{}).(*stash.Stash); stashed != nil {
		response.Payload = toPlaceholders(stashed).payload(response.Payload)
	}
	return nil
}

// WithPlaceholders returns a copy of an event whose large data is stashed.
func WithPlaceholders[T a2a.Event](event T, stashed *stash.Stash) T {
	return toPlaceholders(stashed).payload(event).(T)
}

func toPlaceholders(stashed *stash.Stash) dataMapper {
	return func(value any) any {
		if data, isLarge := value.(LargeData); isLarge {
			value = nil
			_ = json.Unmarshal([]byte(stashed.Put(data.JSON).String()), &value) // A placeholder is valid JSON.
		}
		return value
	}
}
