//go:build linux || darwin

package cli_test

import (
	"bytes"
	"crypto/rand"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"a2adesk/core/base/fault"
	"a2adesk/core/connect/client"
	"a2adesk/core/run"
	"a2adesk/core/run/timeline"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/protocol"
	"a2adesk/core/testkit/agenttest"
	"a2adesk/core/testkit/teamtest"
	"a2adesk/core/workbench"
	"a2adesk/storage"
)

// inChild runs a test again in a process of its own, whose limits then harm no other. It is true in that process.
func inChild(t *testing.T) bool {
	t.Helper()
	const variable = "A2ADESK_TEST_CHILD"
	if os.Getenv(variable) != "" {
		return true
	}

	child := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$", "-test.timeout=2m")
	child.Env = append(os.Environ(), variable+"=1")
	if out, err := child.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, out)
	}

	return false
}

func (t *terminal) must(err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// withRoom has the system refuse to write past some bytes in any file, for the length of some work.
func (t *terminal) withRoom(bytes uint64, work func()) {
	var before syscall.Rlimit
	t.must(syscall.Getrlimit(syscall.RLIMIT_FSIZE, &before))
	t.must(syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: bytes, Max: before.Max}))
	defer func() { t.must(syscall.Setrlimit(syscall.RLIMIT_FSIZE, &before)) }()

	work()
}

// noisy is an agent that says megabytes which do not shrink.
func noisy(_ agenttest.Request, reply agenttest.Reply) {
	for range 100 {
		reply.Stream(agenttest.Status("WORKING", agenttest.TextParts(noise(2000))))
	}

	reply.Stream(agenttest.Status("COMPLETED", ""))
}

func noise(words int) string {
	var text strings.Builder
	for range words {
		text.WriteString(rand.Text())
	}
	return text.String()
}

const littleRoom = 2 << 20

func TestAFullDiskIsShownAndSpoilsNothing(test *testing.T) {
	if !inChild(test) {
		return
	}

	t := recorded(test, "earlier")
	roomy := newTerminal(test)
	agent := agenttest.Start(test, agenttest.WithSkill(""), noisy)
	send := []string{"send", "-a", agent.URL, "--stream", "--record", "--text", "go"}
	earlier := t.run("history", "show", "1")
	roomy.expect(0, "completed", send...)
	t.stdin = roomy.run("history", "export").stdout

	t.withRoom(littleRoom, func() {
		t.expect(1, "The import failed|file too large|Nothing was imported", "history", "import", "-")
		t.lists("id", "1", "list")
		if got := t.run(send...); got.code != 1 || !strings.Contains(got.stderr, "could not be saved") || !strings.Contains(got.stderr, "file too large") {
			t.Errorf("exit %d, %s", got.code, got.stderr)
		}
	})

	t.lists("id", "1", "list", "--state", "completed")
	if got := t.run("history", "show", "1"); got != earlier {
		t.Errorf("the earlier run is now %+v", got)
	}

	fresh := newTerminal(test)
	t.withRoom(10_000, func() { fresh.expect(1, "file too large", "history", "list") })
	fresh.lists("id", "", "list")
}

func TestARewriteOnAFullDiskLeavesTheStoreAsItWas(test *testing.T) {
	if !inChild(test) {
		return
	}

	t := newTerminal(test)
	agent := agenttest.Start(test, agenttest.WithSkill(""), noisy)
	t.expect(0, "completed", "send", "-a", agent.URL, "--stream", "--record", "--text", "go")
	path := filepath.Join(t.home, storage.FileName)
	file, err := os.ReadFile(path)
	t.must(err)

	for _, says := range []string{"could not be compacted", "could not be repaired"} {
		t.withRoom(littleRoom, func() { t.expect(1, says+"|file too large|room for a second copy", "history", "compact") })
		after, _ := os.ReadFile(path)
		if beside, _ := filepath.Glob(path + ".[nd]*"); !bytes.Equal(after, file) || len(beside) > 0 {
			t.Errorf("%s, and the store has changed or has %v beside it", says, beside)
		}

		clear(file[:100])
		t.must(os.WriteFile(path, file, 0o600))
	}

	t.lists("state", "completed", "list")
}

func TestAnUnsavedRunCanStillBeExported(test *testing.T) {
	if !inChild(test) {
		return
	}

	t := newTerminal(test)
	other := newTerminal(test)
	agent := agenttest.Start(test, "", noisy)
	store, err := storage.Open(t.home)
	t.must(err)
	bench, err := workbench.Open(store, client.New("test"))
	t.must(err)
	defer bench.Close()

	t.withRoom(littleRoom, func() {
		setup := run.Setup{Delivery: run.Stream, Target: client.Target{Interface: card.Interface{URL: agent.URL, Binding: card.JSONRPC, Version: "1.0"}}}
		r := bench.Runs.Start(setup, run.Outgoing{Message: protocol.Message{Parts: []protocol.Part{{Content: "go"}}}}, nil)
		<-r.Done()
		teamtest.Eventually(test, "the fault", func() bool { return r.Snapshot().SaveFault != nil })
		t.must(store.DeleteRuns()) // It waits for the queue.
	})

	runtime.GC() // Nothing is showing the run.
	var file strings.Builder
	t.must(bench.History.Export(test.Context(), &file, []run.ID{1}))
	other.stdin = file.String()
	other.lists("events", "101", "import", "-")
	other.lists("state", "completed", "list")
}

func TestAFullDiskSaysHowMuchOfARunWasSaved(test *testing.T) {
	if !inChild(test) {
		return
	}

	t := newTerminal(test)
	store, err := storage.Open(t.home)
	t.must(err)
	bench, err := workbench.Open(store, client.New("test"))
	t.must(err)
	defer bench.Close()

	for _, c := range []struct {
		fullAfter protocol.State
		says      string
		stored    timeline.State
	}{
		{protocol.Working, "could not be saved beyond entry 3: ", timeline.Interrupted},
		{protocol.Completed, "All that this run sent and received was saved", "completed"},
	} {
		heard := make(chan struct{})
		agent := agenttest.Start(test, "", func(_ agenttest.Request, reply agenttest.Reply) {
			reply.Stream(agenttest.Task("WORKING"))
			<-heard
			reply.Stream(agenttest.Status("COMPLETED", agenttest.TextParts("Done")))
		})

		reached := make(chan struct{})
		isFull := make(chan struct{})
		listener := func(news []timeline.News) {
			if news[0].Event.Status.State == c.fullAfter {
				close(reached)
				<-isFull
			}
			if news[0].Event.Status.State == protocol.Working {
				close(heard)
			}
		}

		endpoint := card.Interface{URL: agent.URL, Binding: card.JSONRPC, Version: "1.0"}
		setup := run.Setup{Delivery: run.Stream, Target: client.Target{Interface: endpoint}}
		r := bench.Runs.Start(setup, run.Outgoing{Message: protocol.Message{Parts: []protocol.Part{{}}}}, listener)
		<-reached
		store.Flush()

		var unsaved *fault.Fault
		t.withRoom(1, func() {
			close(isFull)
			<-r.Done()
			unsaved = bench.Runs.AwaitSaved()
		})

		stored, _ := store.Runs()
		if !strings.Contains(unsaved.Message, c.says) || !strings.Contains(unsaved.Message, "file too large") ||
			stored[0].State != c.stored {
			t.Errorf("the store has %+v, and it says %q", stored[0], unsaved.Message)
		}

		t.must(bench.Runs.Delete(r.ID))
	}
}

func TestACommandWaitsToLearnWhetherItsRunWasSaved(test *testing.T) {
	if !inChild(test) {
		return
	}

	t := recorded(test, "earlier")
	agent := agenttest.Start(test, agenttest.WithSkill(""), func(_ agenttest.Request, reply agenttest.Reply) {
		// The writer is still compressing this when the run ends.
		reply.Stream(agenttest.Status("COMPLETED", agenttest.TextParts(strings.Repeat(" ", 8<<20)+noise(200_000))))
	})

	t.withRoom(littleRoom, func() {
		t.expect(1, "could not be saved beyond entry", "send", "-a", agent.URL, "--stream", "--record", "--text", "go")
	})
}
