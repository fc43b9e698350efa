package storage

import (
	"fmt"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"sync"
	"testing"
	"time"

	"a2adesk/core/connect/client"
	"a2adesk/core/run"
	"a2adesk/core/run/timeline"
	"a2adesk/core/spec/protocol"
	"a2adesk/core/testkit/agenttest"
)

// script is a message that says how many frames to stream, and how many at a time.
type script struct{ frames, burst int }

func scriptOf(text string) (s script) {
	_, _ = fmt.Sscanf(text, "%dx%d", &s.frames, &s.burst)
	return s
}

func (s script) result(n int) string {
	switch n {
	case 0:
		return agenttest.Task("SUBMITTED")
	case s.frames - 1:
		return agenttest.Status("COMPLETED", "")
	}
	return agenttest.Status("WORKING", agenttest.TextParts(fmt.Sprint("step ", n)))
}

func playScripts(request agenttest.Request, reply agenttest.Reply) {
	s := scriptOf(request.At("/params/message/parts/0/text").Str())
	for n := range s.frames {
		reply.Stream(s.result(n))
		if n%s.burst == 0 {
			select {
			case <-reply.Disconnected:
				return
			case <-time.After(time.Duration(2+s.burst) * time.Millisecond):
			}
		}
	}
}

// checkPrefixes returns how many frames each run has, by its title, and then deletes the runs.
func checkPrefixes(t *testing.T, folder string) map[string]int {
	s := open(t, folder)
	defer s.Close()

	runs, err := run.NewManager(client.New("test"), s)
	if err != nil || s.Repaired() != nil {
		t.Fatal(err, s.Repaired())
	}
	defer runs.Close()

	stored := map[string]int{}
	for _, id := range runs.IDs(nil) {
		summary, _ := runs.Get(id)
		played := scriptOf(summary.Title)
		count := 0
		for _, entry := range entriesOf(t, s, id) {
			if entry.Kind == timeline.Received {
				if entry.Raw != frame(played.result(count)).Raw {
					t.Fatalf("frame %d of %s is %s", count, summary.Title, entry.Raw)
				}
				count++
			}
		}

		want := timeline.Interrupted
		stored[summary.Title] = count
		if count == played.frames {
			want = timeline.State(protocol.Completed)
		}

		r, err := runs.Open(id)
		must(t, err)
		if summary.State != want || r.Snapshot().State != want || summary.Events != count {
			t.Fatalf("with %d frames, it is %s and listed as %+v", count, r.Snapshot().State, summary)
		}
	}

	must(t, runs.Delete(runs.IDs(nil)...))
	return stored
}

// lossOf returns how long before the kill the oldest frame arrived that was not stored.
func lossOf(reports []string, stored map[string]int, killed time.Time) (loss time.Duration) {
	for _, line := range reports {
		var title string
		var count int
		var at int64
		if _, err := fmt.Sscan(line, &title, &count, &at); err == nil && count > stored[title] {
			loss = max(loss, killed.Sub(time.Unix(0, at)))
		}
	}
	return loss
}

func TestAKillLeavesAWholeStartOfEachRun(t *testing.T) {
	const lanes, kills, allowed = 4, 200, 100 * time.Millisecond
	agent := agenttest.Start(t, "", playScripts)
	losses := make([]time.Duration, kills)
	var all sync.WaitGroup

	for lane := range lanes {
		all.Go(func() {
			t.Run(fmt.Sprint(lane), func(t *testing.T) {
				folder := t.TempDir()
				random := rand.New(rand.NewPCG(9, uint64(lane)))
				for i := lane; i < kills; i += lanes {
					c := spawn(t, "follow", "open", folder, agent.URL, "12x1", "99999x1", "99999x20")
					killed, reports := c.kill(t, time.Duration(random.Int64N(int64(3*allowed))))
					losses[i] = lossOf(reports, checkPrefixes(t, folder), killed)
				}
			})
		})
	}

	all.Wait()
	slices.Sort(losses)
	within, _ := slices.BinarySearch(losses, allowed+1)
	t.Logf("lost: median %s, p95 %s, worst %s; %d of %d within %s", losses[kills/2], losses[kills*95/100], losses[kills-1], within, kills, allowed)

	// How much is lost depends on the machine's load, so it is only reported.
	if losses[kills-1] == 0 {
		t.Error("no kill came while frames were under way")
	}
}

func TestAKillWhileTheFileIsRewrittenLosesNothing(t *testing.T) {
	sound := t.TempDir()
	want := fill(t, sound, 4)
	headless := read(t, pathIn(sound))
	current := slices.Clone(headless)
	clear(headless[:100])
	downgrade(t, sound)

	for job, file := range map[string][]byte{"compact": current, "migrate": read(t, pathIn(sound)), "repair": headless} {
		t.Run(job, func(t *testing.T) {
			// The kills come later and later until one is too late, so that they cover the work on any machine.
			random := rand.New(rand.NewPCG(9, 9))
			halfway := 0
			for after, late := time.Duration(0), 0; late < 2; after += after/6 + time.Duration(random.Int64N(int64(time.Millisecond))) {
				folder := t.TempDir()
				must(t, os.WriteFile(pathIn(folder), file, 0o600))
				_, lines := spawn(t, job, "opening", folder).kill(t, after)
				if _, err := os.Stat(pathIn(folder) + ".new"); err == nil {
					halfway++
				}
				if slices.Contains(lines, "open") || job == "compact" && halfway > 8 {
					late++
				}

				s := open(t, folder)
				if !reflect.DeepEqual(contentsOf(t, s), want) || (len(keptIn(folder)) > 0) != (job == "repair") {
					t.Fatalf("killed after %s, something was lost", after)
				}

				if _, err := os.Stat(pathIn(folder) + newSuffix); err == nil {
					t.Fatalf("killed after %s, half a file is still there", after)
				}

				must(t, s.Close())
			}

			t.Logf("%d kills left half a file", halfway)
		})
	}
}
