package recorder_test

import (
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"a2adesk/core/base/fault"
	"a2adesk/core/connect/client"
	"a2adesk/core/connect/traffic"
	"a2adesk/core/run"
	sending "a2adesk/core/run/request"
	"a2adesk/core/run/timeline"
	"a2adesk/core/serve/tap/relay"
	"a2adesk/core/spec/protocol"
	"a2adesk/core/testkit/teamtest"
	"a2adesk/storage"
)

func TestACallIsAnOrdinaryRunWithTheTimesOfTheWire(t *testing.T) {
	const traceparent = "00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01"

	d := newDesk(t)
	sent := message(protocol.Send, "", "A room in Lisbon")
	sent.header = http.Header{"Traceparent": {traceparent}}

	c := d.begin(sent)
	started := d.now
	d.now = d.now.Add(time.Second)
	c.gets(task("t", "COMPLETED", "Room 12")).ends()

	r := d.onlyStored()
	expect(t, "outcome", outcome(r), "completed Room 12")
	expect(t, "title", r.Title(), "A room in Lisbon")
	expect(t, "tap", r.Setup.Tap, "tap-1")
	expect(t, "start", r.Started.Equal(started), true)
	expect(t, "elapsed", r.Snapshot().Elapsed, 1002*time.Millisecond)

	record := r.Traffic()[0]
	body, _ := record.Bodies.Request()
	expect(t, "request", body, sent.body)
	expect(t, "traceparent", traffic.HeaderValue(record.Headers, "traceparent"), traceparent)
	expect(t, "timing", record.Timing, traffic.Timing{FirstByte: 1001 * time.Millisecond, Total: 1003 * time.Millisecond})
	expect(t, "relayed", record.Relayed != nil, true)
}

func TestTheStateIsTrue(t *testing.T) {
	send := message(protocol.Send, "", "hi")
	stream := message(protocol.Stream, "", "hi")
	reply := `{"message":{"messageId":"r","role":"ROLE_AGENT","parts":[{"text":"Hello"}]}}`

	cases := map[string]struct {
		act  func(*desk)
		want string
	}{
		"a hang-up before the answer": {func(d *desk) { d.begin(send).fails(errHungUp) }, "interrupted"},
		"a hang-up in mid-stream": {
			func(d *desk) {
				d.begin(stream).gets(task("t", "WORKING", ""), chunk("t", "Ro", false)).fails(errHungUp)
			},
			"interrupted Ro",
		},
		"a hang-up after the last event": {
			func(d *desk) { d.begin(stream).gets(task("t", "COMPLETED", "Room")).fails(errHungUp) },
			"completed Room",
		},
		"a stream that ends too soon": {
			func(d *desk) { d.begin(stream).gets(task("t", "WORKING", "")).ends() },
			"interrupted",
		},
		"a stream of messages": {func(d *desk) { d.begin(stream).gets(reply).ends() }, "completed Hello"},
		"one that is cut":      {func(d *desk) { d.begin(stream).gets(reply).fails(errCut) }, "interrupted Hello"},
		"an HTTP error":        {func(d *desk) { d.begin(send).respond(503).fails(errUnavailable) }, "error"},
		"an HTTP error that looks like a task": {
			func(d *desk) { d.begin(send).respond(503).gets(task("t", "COMPLETED", "Room")).fails(errUnavailable) },
			"error",
		},
		"an empty answer": {func(d *desk) { d.begin(send).respond(200).ends() }, "error"},
		"a refusal":       {func(d *desk) { d.begin(send).getsRaw(taskNotFound).ends() }, "error"},
		"a poll for a missing task": {
			func(d *desk) { d.begin(about(protocol.GetTask, "t")).getsRaw(taskNotFound).ends() },
			"error",
		},
		"a cancel of a missing task": {
			func(d *desk) { d.begin(about(protocol.CancelTask, "t")).getsRaw(taskNotFound).ends() },
			"error",
		},
		"a poll for a task that began elsewhere": {
			func(d *desk) { d.begin(about(protocol.GetTask, "t")).gets(task("t", "COMPLETED", "Room")).ends() },
			"completed Room",
		},
		"a list": {
			func(d *desk) { d.begin(about(protocol.ListTasks, "")).gets(`{"tasks":[]}`).ends() },
			"answered",
		},
		"a list that fails": {func(d *desk) { d.begin(about(protocol.ListTasks, "")).fails(errUnavailable) }, "error"},
		"a malformed call":  {func(d *desk) { d.begin(request{body: "{oops"}).getsRaw(taskNotFound).ends() }, "error"},
		"a tap that stops":  {func(d *desk) { d.begin(send).gets(task("t", "WORKING", "")).ends() }, "interrupted"},
		"a cancel beside a stream that stays silent": {
			func(d *desk) {
				c := d.begin(stream).gets(task("t", "WORKING", ""))
				d.begin(about(protocol.CancelTask, "t")).gets(task("t", "CANCELED", "")).ends()
				c.fails(errHungUp)
			},
			"canceled",
		},
	}

	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			d := newDesk(t)
			c.act(d)

			r := d.onlyStored()
			expect(t, "outcome", outcome(r), c.want)
			expect(t, "listed state", d.summaries()[0].State, r.Snapshot().State)
			expect(t, "has rows", d.rows(r) != "", true)
		})
	}
}

func TestLaterCallsJoinTheirTaskOnAnyBindingAndAfterARestart(t *testing.T) {
	d := newDesk(t)
	d.begin(message(protocol.Send, "", "A room")).gets(task("t", "WORKING", "")).ends()
	d.begin(message(protocol.Send, "", "Another")).gets(task("u", "COMPLETED", "No")).ends()

	poll := request{operation: protocol.GetTask, taskID: "t", isREST: true}
	d.begin(poll).respond(503).fails(errUnavailable)
	d.begin(poll).gets(task("t", "INPUT_REQUIRED", "")).ends()
	d.begin(poll).gets(task("t", "INPUT_REQUIRED", "")).ends()

	d.restart()
	d.now = d.now.Add(24 * time.Hour)
	d.begin(about(protocol.CreatePush, "t")).gets(`{"id":"p","url":"http://127.0.0.1:1/hook"}`).ends()
	d.begin(message(protocol.Stream, "t", "For two")).gets(chunk("t", "Room 12", false), status("t", "COMPLETED")).ends()

	d.restart()
	d.now = d.now.Add(24 * time.Hour)
	d.begin(poll).gets(task("t", "COMPLETED", "Room 12")).ends()

	all := d.stored()
	expect(t, "runs", len(all), 2)
	expect(t, "outcome", outcome(all[0]), "completed Room 12")
	expect(t, "turns", all[0].Snapshot().Turns, 2)
	expect(t, "exchanges", len(all[0].Traffic()), 7)
	expect(t, "the pauses count as the agent's time", d.summaries()[0].Latency() > time.Second, false)
	expectIn(t, d.rows(all[0]), "error: HTTP 503")
	expectIn(t, d.rows(all[0]), "sent: CreateTaskPushNotificationConfig")
}

func TestACallerMayAnswerBeforeItsStreamHasClosed(t *testing.T) {
	d := newDesk(t)
	first := d.begin(message(protocol.Stream, "", "A room")).gets(task("t", "WORKING", ""), status("t", "INPUT_REQUIRED"))
	second := d.begin(message(protocol.Stream, "t", "For two")).gets(status("t", "WORKING"))
	first.ends()
	second.gets(chunk("t", "Room 12", false), status("t", "COMPLETED")).ends()

	r := d.onlyStored()
	expect(t, "outcome", outcome(r), "completed Room 12")
	expect(t, "shows an error", strings.Contains(d.rows(r), "error"), false)
	expect(t, "frames of the first", r.Traffic()[0].Frames, 2)
	expect(t, "frames of the second", r.Traffic()[1].Frames, 3)
}

func TestAPolledTaskIsLiveUntilItsCallerGoesAway(t *testing.T) {
	d := newDesk(t)
	d.begin(message(protocol.Send, "", "A room")).gets(task("t", "WORKING", "")).ends()

	r := d.awaitFirst("working", 1)
	expect(t, "live", r.Snapshot().Live, true)

	teamtest.Eventually(t, "the run is no longer live", func() bool {
		d.clock.Advance(time.Minute)
		return !r.Snapshot().Live
	})
	d.awaitFirst(timeline.Interrupted, 1)

	d.begin(about(protocol.GetTask, "t")).gets(task("t", "COMPLETED", "Room 12")).ends()
	d.awaitFirst("completed", 2)
	expect(t, "outcome", outcome(r), "completed Room 12")
}

func TestAnOpenCallShowsWhileItLasts(t *testing.T) {
	d := newDesk(t)
	c := d.begin(message(protocol.Stream, "", "A room"))

	r := d.awaitFirst(timeline.Sending, 1)
	expect(t, "method", r.Traffic()[0].Method, http.MethodPost)

	c.gets(task("t", "WORKING", ""))
	d.awaitFirst("working", 1)

	// The stream never says so.
	d.begin(about(protocol.GetTask, "t")).gets(task("t", "COMPLETED", "Room 12")).ends()
	teamtest.Eventually(t, "the poll is believed", func() bool {
		d.clock.Advance(time.Second)
		return outcome(r) == "completed Room 12" && !r.Snapshot().Live
	})
}

func TestNothingIsEverSentOnATappedRun(t *testing.T) {
	d := newDesk(t)
	d.begin(message(protocol.Send, "", "A room")).gets(task("t", "INPUT_REQUIRED", "")).ends()
	d.begin(message(protocol.Send, "", "Another")).gets(task("u", "WORKING", "")).ends()

	for i, r := range d.stored() {
		before := r.Snapshot().Entries

		r.Resume()
		r.Cancel()
		r.Reply(run.Outgoing{Message: protocol.Message{Parts: []protocol.Part{{Content: "yes"}}}})
		r.CancelAndWait()

		expect(t, "a reply is refused", sending.Reply(r, sending.Request{}) != nil, true)
		expect(t, "entries", r.Snapshot().Entries, before)
		expect(t, "pending", d.summaries()[i].Pending, false)
	}
}

func TestWhatTheTapDidIsMarkedAndNotBlamedOnTheAgent(t *testing.T) {
	d := newDesk(t)

	refused := message(protocol.Send, "", "A room")
	refused.plan = relay.Plan{Injected: "503", Reply: &relay.Reply{Status: 503}}
	d.begin(refused).respond(503).fails(errUnavailable)

	cut := message(protocol.Stream, "", "A room")
	cut.plan = relay.Plan{Injected: "a cut", Cuts: true}
	d.begin(cut).gets(task("t", "WORKING", ""), chunk("t", "Ro", false)).fails(errCut)
	d.begin(about(protocol.Subscribe, "t")).gets(chunk("t", "12", true), status("t", "COMPLETED")).ends()

	mocked := message(protocol.Send, "", "A room")
	mocked.body = strings.Replace(mocked.body, `"parts"`, `"metadata":{"skillId":"book"},"parts"`, 1)
	mocked.plan = relay.Plan{IsMocked: true, Reply: &relay.Reply{Frames: []relay.Frame{{}}}}
	d.begin(mocked).getsRaw(task("u", "COMPLETED", "{}")).ends()

	mocked.plan = relay.Plan{}
	d.begin(mocked).getsRaw(task("v", "COMPLETED", "{}")).ends()

	all := d.stored()
	expect(t, "refused", outcome(all[0]), "error  tap-injected")
	expect(t, "cut", outcome(all[1]), "completed Ro12 tap-injected")
	expect(t, "mocked", outcome(all[2]), "completed {} tap-mocked")
	expectIn(t, outcome(all[3]), "result-breaks-schema")
	expectIn(t, d.rows(all[0]), "error: HTTP 503 (Injected by the tap: 503)")
	expect(t, "summary", d.summaries()[0].Injected, "503")
	expect(t, "summary", d.summaries()[2].IsMocked, true)

	var text strings.Builder
	expect(t, "error", all[2].Traffic()[0].WriteText(func(piece string) { text.WriteString(piece) }), nil)
	expectIn(t, text.String(), "* Mocked by the tap")
}

func TestATaskThatIsPolledForEverGoesOnInAnotherRun(t *testing.T) {
	d := newDesk(t)
	d.begin(message(protocol.Send, "", "A room")).gets(task("t", "WORKING", "")).ends()
	for range 10_001 {
		d.begin(about(protocol.GetTask, "t")).gets(task("t", "WORKING", "")).ends()
	}
	d.begin(about(protocol.GetTask, "t")).gets(task("t", "COMPLETED", "Room 12")).ends()

	d.restart()
	second := d.open(d.summaries()[1].ID)
	expect(t, "outcome", outcome(second), "completed Room 12")
	expect(t, "exchanges", second.Snapshot().Exchanges, 3)
}

func TestAnotherProcessSeesALiveRunUntilItsTapIsKilled(t *testing.T) {
	d := newDesk(t)
	d.begin(message(protocol.Send, "", "A room")).gets(task("t", "WORKING", "")).ends()
	id := d.awaitFirst("working", 1).ID

	store, err := storage.Open(d.folder)
	expect(t, "error", err, nil)
	other, err := run.NewManager(client.New("test"), store)
	expect(t, "error", err, nil)

	r, err := other.Open(id)
	expect(t, "error", err, nil)
	expect(t, "elsewhere", r.Snapshot().IsElsewhere, true)
	expect(t, "it can be deleted there", other.Delete(id) == nil, false)

	// The tap ends without its last write.
	d.disk.fail(io.ErrClosedPipe)
	d.recorder.Close()

	expect(t, "error", other.CheckOthers(), nil)
	expect(t, "state", r.Snapshot().State, timeline.Interrupted)

	other.Close()
	expect(t, "error", store.Close(), nil)

	d.restart()
	d.begin(about(protocol.ListPush, "t")).gets(`{"configs":[]}`).ends()
	expect(t, "state after a call that says nothing of it", d.onlyStored().Snapshot().State, timeline.Interrupted)
}

func TestACallAboutADeletedRunMakesAnother(t *testing.T) {
	d := newDesk(t)
	d.begin(message(protocol.Send, "", "A room")).gets(task("t", "WORKING", "")).ends()

	expect(t, "error", d.runs.Delete(d.awaitFirst("working", 1).ID), nil)
	d.begin(about(protocol.GetTask, "t")).gets(task("t", "COMPLETED", "Room 12")).ends()

	r := d.onlyStored()
	expect(t, "outcome", outcome(r), "completed Room 12")
	expectIn(t, d.rows(r), "The earlier part of this task was deleted")
}

func TestAFrameThatCannotBeReadLeavesAMarkedHole(t *testing.T) {
	d := newDesk(t)
	c := d.begin(message(protocol.Stream, "", "A room")).gets(task("t", "WORKING", ""), chunk("t", "Ro", false))
	c.observation.Hole(fault.New(fault.BadReply, "A frame is too large"))
	c.gets(status("t", "COMPLETED")).ends()

	expect(t, "missed", d.recorder.Counts().Missed, 1)

	r := d.onlyStored()
	expect(t, "outcome", outcome(r), "completed Ro text-unconfirmed")
	expectIn(t, d.rows(r), "gap: A part of the answer is missing here. A frame is too large")
}
