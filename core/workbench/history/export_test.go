package history_test

import (
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"a2adesk/core/base/fault"
	"a2adesk/core/run"
	"a2adesk/core/run/timeline"
	"a2adesk/core/spec/protocol"
	"a2adesk/core/testkit/agenttest"
)

func TestWhatIsExportedIsImportedTheSame(test *testing.T) {
	oddPrefixes := []string{"", "\xff\xc2", "\u0085\x7f\u2028\ufeff\r\n"}
	anyEntry := rapid.Custom(func(t *rapid.T) timeline.Entry {
		text := rapid.String().Draw(t, "text")
		entry := rapid.SampledFrom([]timeline.Entry{
			sent,
			done,
			closed,
			frame(agenttest.Status("WORKING", agenttest.TextParts(text))),
			frame(agenttest.Artifact("a", agenttest.TextParts(text), true)),
			{
				Kind:      timeline.Kind(rapid.IntRange(1, 5).Draw(t, "kind")),
				Operation: protocol.Operation(rapid.IntRange(0, int(protocol.NumOperations)-1).Draw(t, "operation")),
				Raw:       rapid.SampledFrom(oddPrefixes).Draw(t, "odd") + text,
			},
		}).Draw(t, "entry")

		entry.At = time.Duration(rapid.Int32Min(0).Draw(t, "at")) * time.Microsecond
		return entry
	})

	here := newDesk(test)
	there := newDesk(test)
	rapid.Check(test, func(t *rapid.T) {
		here.t = t
		there.t = t
		defer func() {
			here.t = test
			there.t = test
		}()

		id := here.add(rapid.SliceOfN(anyEntry, 1, 30).Draw(t, "entries")...)
		first, err := there.History.Import(test.Context(), here.export(id))
		there.must(err)
		there.restart()
		want := here.open(id)
		got := there.open(first.Added[0])
		diff := cmp.Diff(here.entries(id), there.entries(got.ID)) +
			cmp.Diff(want.Answer().Results, got.Answer().Results) +
			cmp.Diff(want.Snapshot().Totals, got.Snapshot().Totals)
		if diff != "" || got.Snapshot().State != want.Snapshot().State || !got.Started.Equal(want.Started) {
			t.Fatal("it differs", diff)
		}

		again, err := there.History.Import(test.Context(), here.export(id))
		if err != nil || len(again.Added) > 0 || !slices.Equal(again.Existing, first.Added) {
			t.Fatalf("a second import: %v, %v", again, err)
		}
	})
}

func TestAFileThatIsCutShortOrWrongImportsNothing(t *testing.T) {
	here := newDesk(t)
	there := newDesk(t)
	file := here.export(here.add(sent, done, closed), here.add(sent, done)).String()
	wrong := map[string]string{
		"":        "not a file of exported runs",
		"\x89PNG": "not a file of exported runs",
		strings.Replace(file, `"version":1`, `"version":"1"`, 1): "Line 1 cannot be imported",
		file + file:  "goes on after its last run",
		file + "xyz": "goes on after its last run",
		strings.Replace(file, `"version":1`, `"version":2`, 1):          "version 2",
		strings.Replace(file, `"runs":2`, `"runs":2000000000`, 1):       "ends too soon",
		strings.Replace(file, `"entries":2`, `"entries":2000000000`, 1): "ends too soon",
		strings.Replace(file, `"entries":2`, `"entries":-2`, 1):         "Line 6 cannot be imported",
		strings.Replace(file, `"closed"`, `"shut"`, 1):                  "Line 5 cannot be imported",
	}

	for length := 1; length < len(file)-1; length += 7 {
		wrong[file[:length]] = ""
	}

	for text, want := range wrong {
		_, err := there.History.Import(t.Context(), strings.NewReader(text))
		stored, _ := there.Store.Runs()
		refused := err != nil && fault.From(err).Code == fault.Usage && strings.Contains(err.Error(), want)
		if !refused || len(stored) > 0 || len(there.Runs.IDs(nil)) > 0 {
			t.Fatalf("%q: got %v and %d runs, want %q", text, err, len(stored), want)
		}
	}
}

func TestRunsThatBeganTogetherAreNotTakenForOne(t *testing.T) {
	d := newDesk(t)
	file := strings.Replace(d.export(d.add(sent, done)).String(), "A title", "Another", 1)
	if got, err := d.History.Import(t.Context(), strings.NewReader(file)); err != nil || len(got.Added) != 1 {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestAnImportedRunNeverCausesARequest(t *testing.T) {
	for _, state := range []string{"WORKING", "INPUT_REQUIRED", "AUTH_REQUIRED"} {
		here := newDesk(t)
		there := newDesk(t)
		agent := agenttest.Start(t, "", func(_ agenttest.Request, reply agenttest.Reply) { reply.Result(agenttest.Task(state)) })
		setup := setupAt("")
		setup.Delivery = run.Async
		setup.Target.URL = agent.URL
		imported, err := there.History.Import(t.Context(), here.export(here.finish(setup, say("go")).ID))
		there.must(err)
		there.restart()
		there.must(there.ResumeUnfinished())
		there.must(there.ResumeInterrupted(t.Context()))
		r := there.open(imported.Added[0])
		for _, act := range []func(){r.Resume, r.Cancel, r.CancelWhenTaskKnown, r.ContinueAfterSignIn, r.CancelAndWait, func() { r.Reply(say("yes")) }} {
			act()
			<-r.Done()
		}

		there.restart()
		summary, _ := there.Runs.Get(r.ID)
		if agent.Calls() != "SendMessage" || summary.Pending || summary.Entries != len(here.entries(1)) {
			t.Errorf("%s: called %s, and left %+v", state, agent.Calls(), summary)
		}
	}
}

func TestAnExportHoldsNoCredentialOrPath(t *testing.T) {
	d := newDesk(t)
	agent := agenttest.Start(t, "", func(request agenttest.Request, reply agenttest.Reply) {
		http.SetCookie(reply, &http.Cookie{Name: "session", Value: "private-cookie"})
		agenttest.Echo(request, reply)
	})

	setup := setupAt(agent.URL + "/rpc?api_key=private-key")
	out := say("it is private-word")
	setup.AgentID = "private-id"
	setup.Target.AccountID = "file:///home/private/card.json"
	out.Secrets = []string{"private-word"}
	r := d.finish(setup, out)
	d.restart()
	file := d.export(r.ID).String()
	if strings.Contains(file, "private") || !strings.Contains(file, "TASK_STATE_COMPLETED") {
		t.Error(file)
	}
}

func longRun(d *desk, events int) run.ID {
	entries := []timeline.Entry{sent}
	for n := range events {
		entries = append(entries, frame(agenttest.Status("WORKING", agenttest.TextParts(fmt.Sprint("step ", n)))))
	}
	return d.add(append(entries, done, closed)...)
}

func BenchmarkExportAndImport(b *testing.B) {
	d := newDesk(b)
	id := longRun(d, 100_000)
	file := d.export(id).String()
	b.Run("export", func(b *testing.B) {
		b.SetBytes(int64(len(file)))
		for b.Loop() {
			d.must(d.History.Export(b.Context(), io.Discard, []run.ID{id}))
		}
	})

	b.Run("import", func(b *testing.B) {
		b.SetBytes(int64(len(file)))
		for b.Loop() {
			_, err := newDesk(b).History.Import(b.Context(), strings.NewReader(file))
			d.must(err)
		}
	})
}
