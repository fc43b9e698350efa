package mock_test

import (
	"context"
	"net/http"
	"testing"

	"github.com/a2aproject/a2a-go/v2/a2a"

	"a2adesk/core/serve/host"
	"a2adesk/core/serve/mock"
	"a2adesk/core/spec/card"
	"a2adesk/core/testkit/hosttest"
	"a2adesk/core/testkit/official"
)

// laggingWriter writes nothing until the mock's turn is over.
type laggingWriter struct {
	http.ResponseWriter
	turnOver <-chan struct{}
}

func (w laggingWriter) Write(data []byte) (int, error) {
	<-w.turnOver
	return w.ResponseWriter.Write(data)
}

func (w laggingWriter) Flush() { _ = http.NewResponseController(w.ResponseWriter).Flush() }

func TestAStreamThatLagsIsCutAtTheSamePlace(t *testing.T) {
	read, err := card.Read(card.Source{Data: []byte(hosttest.Agent().Card.String())})
	if err != nil {
		t.Fatal(err)
	}

	agent := mock.New(read, mock.Behaviour{DropsStream: true}, nil).Agent()

	turnOver := make(chan struct{})
	work := agent.Executor.(host.TurnFunc)
	agent.Executor = host.TurnFunc(func(ctx context.Context, turn *host.Turn) {
		defer close(turnOver)
		work(ctx, turn)
	})

	dropStreams := agent.Middleware
	agent.Middleware = func(next http.Handler) http.Handler {
		return dropStreams(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.Method == http.MethodPost {
				w = laggingWriter{ResponseWriter: w, turnOver: turnOver}
			}
			next.ServeHTTP(w, r)
		}))
	}

	server, err := host.Start(0, nil, agent)
	if err != nil {
		t.Fatal(err)
	}
	defer server.Close()

	var events []a2a.Event
	var broken error
	for event, err := range official.Dial(t, server.URL(agent))[0].SendStreamingMessage(t.Context(), request("", "Working on it")) {
		events = append(events, event)
		broken = err
	}

	if got := summarize(events); broken == nil || got != "working Reading the request" {
		t.Errorf("got %q, and then %v", got, broken)
	}
}
