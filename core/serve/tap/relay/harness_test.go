package relay_test

import (
	"context"
	"slices"
	"sync"
	"testing"
	"time"

	"go.uber.org/goleak"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/finding"
	"a2adesk/core/connect/client"
	"a2adesk/core/serve/tap/relay"
	"a2adesk/core/spec/card"
)

const patience = 30 * time.Second

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// seen is all that an observer was told of one call.
type seen struct {
	*relay.Call
	plan     relay.Plan
	response relay.Response
	frames   []string
	notes    []finding.Finding
	holes    []*fault.Fault
	ending   relay.Ending

	ended chan<- *seen
}

func (s *seen) Response(response relay.Response)    { s.response = response }
func (s *seen) Frames(_ time.Time, frames []string) { s.frames = append(s.frames, frames...) }
func (s *seen) Note(note finding.Finding)           { s.notes = append(s.notes, note) }
func (s *seen) Hole(reason *fault.Fault)            { s.holes = append(s.holes, reason) }

func (s *seen) End(ending relay.Ending) {
	s.ending = ending
	s.ended <- s
}

func (s *seen) faultCode() fault.Code {
	if s.ending.Fault == nil {
		return ""
	}
	return s.ending.Fault.Code
}

// tap is a relay with a director and an observer that a test controls.
type tap struct {
	*relay.Relay
	client *client.Client
	begun  chan *relay.Call
	ended  chan *seen

	mu       sync.Mutex
	plans    []relay.Plan
	hasMocks bool
}

// planNext gives the next calls these plans. Those after them are passed on.
func (p *tap) planNext(plans ...relay.Plan) {
	p.mu.Lock()
	defer p.mu.Unlock()

	p.plans = slices.Clone(plans)
	p.hasMocks = slices.ContainsFunc(plans, func(plan relay.Plan) bool { return plan.IsMocked })
}

func (p *tap) Direct(*relay.Call) (plan relay.Plan) {
	p.mu.Lock()
	defer p.mu.Unlock()

	if len(p.plans) > 0 {
		plan = p.plans[0]
		p.plans = p.plans[1:]
	}
	return plan
}

func (p *tap) isMocking() bool {
	p.mu.Lock()
	defer p.mu.Unlock()

	return p.hasMocks
}

func (p *tap) Observe(call *relay.Call, plan relay.Plan) relay.Observation {
	select {
	case p.begun <- call:
	default:
	}

	return &seen{Call: call, plan: plan, ended: p.ended}
}

// failer is a *testing.T or a *rapid.T.
type failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

func receive[T any](t failer, from <-chan T) (value T) {
	t.Helper()

	select {
	case value = <-from:
	case <-time.After(patience):
		t.Fatalf("no %T came", value)
	}
	return value
}

// next waits for a call to end.
func (p *tap) next(t failer) *seen {
	t.Helper()
	return receive(t, p.ended)
}

func newClient(t testing.TB) *client.Client {
	c := client.New("test")
	t.Cleanup(c.Close)

	return c
}

func findCard(t testing.TB, c *client.Client, address string) client.Found {
	t.Helper()

	ref, err := client.ParseRef(address)
	must(t, err)
	found, err := c.FindCard(context.Background(), ref)
	must(t, err)

	return found
}

// startTap taps the agent at an address.
func startTap(t testing.TB, address string) *tap {
	t.Helper()

	c := newClient(t)
	return startTapFor(t, c, findCard(t, c, address))
}

// storedCard returns a card as if it had been fetched from a URL, which is empty for a file.
func storedCard(t testing.TB, text, url string) client.Found {
	t.Helper()

	source := card.Source{Data: []byte(text), URL: url}
	read, err := card.Read(source)
	must(t, err)

	return client.Found{Card: read, Source: source}
}

func startTapFor(t testing.TB, c *client.Client, found client.Found) *tap {
	t.Helper()

	p := &tap{client: c, begun: make(chan *relay.Call, 1000), ended: make(chan *seen, 1000)}
	options := relay.Options{Client: c, Director: p, Observer: p, HasMocks: p.isMocking}

	var err error
	p.Relay, err = relay.Listen(&relay.Agent{Found: found, Name: found.Card.Name}, options)
	must(t, err)
	t.Cleanup(func() { must(t, p.Close()) })

	return p
}

func must(t failer, err error) {
	t.Helper()

	if err != nil {
		t.Fatalf("%v", err)
	}
}
