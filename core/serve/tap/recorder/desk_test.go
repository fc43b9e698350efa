package recorder_test

import (
	"cmp"
	"fmt"
	"math"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/zalando/go-keyring"
	"go.uber.org/goleak"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/finding"
	"a2adesk/core/connect/client"
	"a2adesk/core/connect/traffic"
	"a2adesk/core/run"
	"a2adesk/core/run/timeline"
	"a2adesk/core/serve/tap/recorder"
	"a2adesk/core/serve/tap/relay"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/protocol"
	"a2adesk/core/testkit/clocktest"
	"a2adesk/core/testkit/teamtest"
	"a2adesk/storage"
)

func TestMain(m *testing.M) {
	keyring.MockInit()
	goleak.VerifyTestMain(m, goleak.IgnoreAnyFunction("github.com/dlclark/regexp2.runClock"))
}

const cardText = `{
  "name": "Hotels",
  "supportedInterfaces": [
    {"url": "http://127.0.0.1:1/rpc", "protocolBinding": "JSONRPC", "protocolVersion": "1.0"},
    {"url": "http://127.0.0.1:1/rest", "protocolBinding": "HTTP+JSON", "protocolVersion": "1.0"}
  ],
  "capabilities": {"streaming": true},
  "securitySchemes": {
    "a": {"apiKeySecurityScheme": {"location": "header", "name": "X-Door"}},
    "b": {"apiKeySecurityScheme": {"location": "query", "name": "pin"}},
    "c": {"apiKeySecurityScheme": {"location": "cookie", "name": "crumb"}}
  },
  "skills": [{
    "id": "book", "name": "Book",
    "inputSchema": {"type": "object", "properties": {"word": {"type": "string", "format": "password"}}},
    "outputSchema": {"type": "object", "required": ["room"]}
  }]
}`

// disk is a store whose writes can be held up or made to fail.
type disk struct {
	*storage.Store

	mu      sync.Mutex
	failure error
}

func (d *disk) WriteTapped(batches []run.Batch) ([]run.ID, error) {
	d.mu.Lock()
	failure := d.failure
	d.mu.Unlock()

	if failure != nil {
		return nil, failure
	}
	return d.Store.WriteTapped(batches)
}

func (d *disk) fail(failure error) {
	d.mu.Lock()
	defer d.mu.Unlock()

	d.failure = failure
}

// judge gives every call the skill that its body names.
type judge struct{}

func (judge) Begin(c *relay.Call) (string, []finding.Finding) {
	if strings.Contains(c.Body, `"skillId":"book"`) {
		return "book", nil
	}
	return "", nil
}

func (judge) Answered(*relay.Call, relay.Response) {}

func (judge) Ended(*relay.Call, relay.Ending, string) []finding.Finding { return nil }

// desk is a recorder over a real store.
type desk struct {
	testing.TB
	folder   string
	agent    *relay.Agent
	clock    *clocktest.Clock
	disk     *disk
	runs     *run.Manager
	recorder *recorder.Recorder
	stop     func()
	// now is the time on the wire, which moves on a millisecond with each step of a call.
	now time.Time
}

func newDesk(t testing.TB) *desk {
	t.Helper()

	read, err := card.Read(card.Source{Data: []byte(cardText), AccountID: "http://127.0.0.1:1"})
	if err != nil {
		t.Fatal(err)
	}

	agent := &relay.Agent{Found: client.Found{Card: read}, Name: read.Name}
	d := &desk{TB: t, folder: t.TempDir(), agent: agent, now: time.Now(), stop: func() {}}
	d.restart()
	t.Cleanup(func() { d.stop() })

	return d
}

// restart is as if the program had been closed and started again.
func (d *desk) restart() {
	d.stop()

	store, err := storage.Open(d.folder)
	if err != nil {
		d.Fatal(err)
	}

	c := client.New("test")
	d.clock = clocktest.New()
	c.Clock = d.clock
	d.disk = &disk{Store: store}

	d.runs, err = run.NewManager(c, d.disk)
	if err != nil {
		d.Fatal(err)
	}

	d.recorder = recorder.New(d.runs, "tap-1", judge{})
	d.stop = func() {
		d.recorder.Close()
		d.runs.Close()
		c.Close()
		if err := store.Close(); err != nil {
			d.Error(err)
		}
	}
}

func (d *desk) tick() time.Time {
	d.now = d.now.Add(time.Millisecond)
	return d.now
}

// request describes a call. Its zero value is on JSON-RPC.
type request struct {
	operation protocol.Operation
	taskID    string
	body      string
	isREST    bool
	query     string
	header    http.Header
	plan      relay.Plan
}

func message(operation protocol.Operation, taskID, text string) request {
	const format = `{"jsonrpc":"2.0","id":1,"method":%q,"params":{"message":` +
		`{"messageId":"m","role":"ROLE_USER",%s"parts":[{"text":%q}]}}}`

	if taskID != "" {
		taskID = fmt.Sprintf(`"taskId":%q,`, taskID)
	}
	return request{operation: operation, body: fmt.Sprintf(format, operation, taskID, text)}
}

func about(operation protocol.Operation, taskID string) request {
	body := fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":%q,"params":{"id":%q}}`, operation, taskID)
	return request{operation: operation, taskID: taskID, body: body}
}

// call is one that has begun.
type call struct {
	desk        *desk
	observation relay.Observation
	isREST      bool
	hasResponse bool
}

func (d *desk) begin(r request) *call {
	target := client.Target{Interface: d.agent.Card.Interfaces[0]}
	if r.isREST {
		target.Interface = d.agent.Card.Interfaces[1]
	}

	observed := &relay.Call{
		Agent:     d.agent,
		Target:    target,
		Operation: r.operation,
		TaskID:    r.taskID,
		Started:   d.tick(),
		Kind:      traffic.HTTP,
		Method:    http.MethodPost,
		URL:       target.URL + r.query,
		Header:    r.header,
		Body:      r.body,
	}

	return &call{desk: d, observation: d.recorder.Observe(observed, r.plan), isREST: r.isREST}
}

func (c *call) respond(status int) *call {
	if !c.hasResponse {
		header := http.Header{"Content-Type": {"application/json"}}
		c.observation.Response(relay.Response{At: c.desk.tick(), Protocol: "HTTP/1.1", Status: status, Header: header})
	}

	c.hasResponse = true
	return c
}

// gets has the call receive events, each in its binding's envelope.
func (c *call) gets(events ...string) *call {
	for _, event := range events {
		if !c.isREST {
			event = `{"jsonrpc":"2.0","id":1,"result":` + event + `}`
		}
		c.getsRaw(event)
	}

	return c
}

func (c *call) getsRaw(frame string) *call {
	c.respond(http.StatusOK).observation.Frames(c.desk.tick(), []string{frame})
	return c
}

func (c *call) ends() { c.fails(nil) }

func (c *call) fails(failure *fault.Fault) {
	c.observation.End(relay.Ending{At: c.desk.tick(), Fault: failure})
}

var (
	errHungUp      = fault.New(fault.Stopped, "The caller hung up")
	errCut         = fault.New(fault.Interrupted, "The connection broke")
	errUnavailable = &fault.Fault{Code: fault.BadReply, Message: "HTTP 503", WireCode: http.StatusServiceUnavailable}
)

const taskNotFound = `{"jsonrpc":"2.0","id":1,"error":{"code":-32001,"message":"No such task"}}`

func task(id, state, text string) string {
	artifacts := ""
	if text != "" {
		artifacts = fmt.Sprintf(`,"artifacts":[{"artifactId":"a","parts":[{"text":%q}]}]`, text)
	}

	const format = `{"task":{"id":%q,"contextId":"c","status":{"state":"TASK_STATE_%s"}%s}}`
	return fmt.Sprintf(format, id, state, artifacts)
}

func status(id, state string) string {
	return fmt.Sprintf(`{"statusUpdate":{"taskId":%q,"contextId":"c","status":{"state":"TASK_STATE_%s"}}}`, id, state)
}

func chunk(id, text string, appends bool) string {
	const format = `{"artifactUpdate":{"taskId":%q,"contextId":"c","append":%t,` +
		`"artifact":{"artifactId":"a","parts":[{"text":%q}]}}}`
	return fmt.Sprintf(format, id, appends, text)
}

// summaries returns those of the tapped runs, oldest first.
func (d *desk) summaries() []run.Summary {
	if _, err := d.runs.LoadTapped(); err != nil {
		d.Fatal(err)
	}

	all, _ := d.runs.List(math.MaxInt, nil)
	slices.SortFunc(all, func(a, b run.Summary) int { return cmp.Compare(a.ID, b.ID) })

	return all
}

// stored restarts, and returns the runs as the store has them.
func (d *desk) stored() (all []*run.Run) {
	d.restart()

	for _, summary := range d.summaries() {
		all = append(all, d.open(summary.ID))
	}
	return all
}

func (d *desk) onlyStored() *run.Run {
	d.Helper()

	all := d.stored()
	if len(all) != 1 {
		d.Fatalf("got %d runs, want one", len(all))
	}
	return all[0]
}

func (d *desk) open(id run.ID) *run.Run {
	r, err := d.runs.Open(id)
	if err != nil {
		d.Fatal(err)
	}
	return r
}

// awaitFirst waits until the first run is listed in a state, with a number of exchanges.
func (d *desk) awaitFirst(state timeline.State, exchanges int) (r *run.Run) {
	d.Helper()

	teamtest.Eventually(d, "the run is "+string(state), func() bool {
		all := d.summaries()
		if len(all) == 0 || all[0].State != state {
			return false
		}

		r = d.open(all[0].ID)
		return r.Snapshot().Exchanges == exchanges && r.Snapshot().Entries == all[0].Entries
	})
	return r
}

// outcome is a run's state and answer, and the rules of its findings.
func outcome(r *run.Run) string {
	answer := r.Answer()

	words := []string{string(r.Snapshot().State), answer.Text()}
	for _, found := range r.Findings() {
		words = append(words, found.Rule)
	}
	return strings.TrimSpace(strings.Join(words, " "))
}

func (d *desk) rows(r *run.Run) string {
	rows, err := r.Rows(0, math.MaxInt)
	if err != nil {
		d.Fatal(err)
	}

	var lines []string
	for _, row := range rows {
		lines = append(lines, fmt.Sprintf("%s: %s", row.Kind, row.Summary))
	}
	return strings.Join(lines, "\n")
}

// everything returns all the text that is stored of a run.
func (d *desk) everything(r *run.Run) string {
	text := r.Title() + fmt.Sprint(r.Setup)

	err := r.EachEntry(func(entry timeline.Entry) error {
		text += entry.Raw + "\n"
		return nil
	})
	if err != nil {
		d.Fatal(err)
	}
	return text
}

func expect[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()

	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func expectIn(t testing.TB, text, wanted string) {
	t.Helper()

	if !strings.Contains(text, wanted) {
		t.Errorf("%q is not in:\n%s", wanted, text)
	}
}
