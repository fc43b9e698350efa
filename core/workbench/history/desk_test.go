package history_test

import (
	"bytes"
	"context"
	"testing"
	"time"

	"github.com/zalando/go-keyring"
	"go.uber.org/goleak"
	"pgregory.net/rapid"

	"a2adesk/core/connect/client"
	"a2adesk/core/run"
	"a2adesk/core/run/timeline"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/protocol"
	"a2adesk/core/testkit/agenttest"
	"a2adesk/core/workbench"
	"a2adesk/storage"
)

func TestMain(m *testing.M) {
	keyring.MockInit()
	goleak.VerifyTestMain(m, goleak.IgnoreAnyFunction("github.com/dlclark/regexp2.runClock"))
}

// desk is a workbench over a real store.
type desk struct {
	*workbench.Workbench
	t      rapid.TB
	folder string
}

func openDesk(t rapid.TB, folder string) *desk {
	t.Helper()
	d := &desk{t: t, folder: folder}
	store, err := storage.Open(folder)
	d.must(err)
	d.Workbench, err = workbench.Open(store, client.New("test"))
	d.must(err)
	return d
}

func newDesk(t testing.TB) *desk {
	t.Helper()
	d := openDesk(t, t.TempDir())
	t.Cleanup(d.quit)
	return d
}

func (d *desk) must(err error) {
	d.t.Helper()
	if err != nil {
		d.t.Fatal(err)
	}
}

func (d *desk) quit() {
	d.must(d.Close())
	d.Client.Close()
}

func (d *desk) restart() {
	d.quit()
	*d = *openDesk(d.t, d.folder)
}

func setupAt(url string) run.Setup {
	target := client.Target{Interface: card.Interface{URL: url, Binding: card.JSONRPC, Version: "1.0"}}
	return run.Setup{Agent: "A", Delivery: run.Stream, Target: target}
}

func say(text string) (out run.Outgoing) {
	out.Message.Parts = append(out.Message.Parts, protocol.Part{Content: text})
	return out
}

func (d *desk) finish(setup run.Setup, out run.Outgoing) *run.Run {
	r := d.Runs.Start(setup, out, nil)
	<-r.Done()
	return r
}

var (
	sent   = timeline.Entry{Kind: timeline.Sent, Operation: protocol.Stream, Raw: "{}"}
	closed = timeline.Entry{Kind: timeline.Closed, Operation: protocol.Stream}
	done   = frame(agenttest.Status("COMPLETED", ""))
)

func frame(result string) timeline.Entry {
	raw := `{"jsonrpc":"2.0","id":"1","result":` + result + `}`
	return timeline.Entry{Kind: timeline.Received, Operation: protocol.Stream, Raw: raw}
}

// entriesOf returns the entries of a stream that answers a text with some results.
func entriesOf(text string, results ...string) []timeline.Entry {
	request := sent
	request.Raw = `{"params":{"message":{"role":"ROLE_USER","parts":` + agenttest.TextParts(text) + `}}}`

	entries := []timeline.Entry{request}
	for _, result := range results {
		entries = append(entries, frame(result))
	}
	return append(entries, closed)
}

// add stores a run of exactly these entries.
func (d *desk) add(entries ...timeline.Entry) run.ID {
	d.t.Helper()
	return d.addWith(setupAt("http://127.0.0.1:1"), "A title", entries...)
}

func (d *desk) addWith(setup run.Setup, title string, entries ...timeline.Entry) run.ID {
	d.t.Helper()
	nextBatch := func() (batch []timeline.Entry, _ error) {
		count := min(len(entries), 1000)
		batch = append(batch, entries[:count]...)
		entries = entries[count:]
		return batch, nil
	}

	id, stored, err := d.Runs.Import(setup, title, time.Now(), nextBatch)
	d.must(err)
	d.must(stored())
	return id
}

func (d *desk) open(id run.ID) *run.Run {
	d.t.Helper()
	r, err := d.Runs.Open(id)
	d.must(err)
	return r
}

func (d *desk) entries(id run.ID) (all []timeline.Entry) {
	d.t.Helper()
	d.must(d.open(id).EachEntry(func(entry timeline.Entry) error {
		all = append(all, entry)
		return nil
	}))
	return all
}

func (d *desk) export(ids ...run.ID) *bytes.Buffer {
	d.t.Helper()
	var file bytes.Buffer
	d.must(d.History.Export(context.Background(), &file, ids))
	return &file
}
