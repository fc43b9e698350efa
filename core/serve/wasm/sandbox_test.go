package wasm

import (
	"os"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"github.com/a2aproject/a2a-go/v2/a2a"
)

func started(status a2a.TaskStatus) bool   { return statusText(status) == "started" }
func working(status a2a.TaskStatus) bool   { return status.State == a2a.TaskStateWorking }
func submitted(status a2a.TaskStatus) bool { return status.State == a2a.TaskStateSubmitted }

func TestTheTimeLimitStopsAModuleHoweverItPassesTheTime(t *testing.T) {
	for name, p := range map[string]program{
		"spinning":           {start: spin},
		"sleeping":           {start: sleep},
		"recursing":          {start: callHelper, helper: branching("\x10\x03")},
		"recursing by table": {start: callHelper, helper: branching(callByTable)},
	} {
		t.Run(name, func(t *testing.T) {
			p.serve(t, Limits{Time: 50 * time.Millisecond}).wantFailure("go", "The module passed its time limit of 0.05 s")
		})
	}
}

func TestAGreedyModuleFailsAndOtherTasksGoOn(t *testing.T) {
	c := guest(t)
	bystander := c.begin("sleep", started)
	c.wantFailure("hoard", "The module passed its memory limit of 64 MiB")
	c.wantFailure("flood stdout", "The module passed its output limit of 4 MiB")
	c.wantFailure("flood stderr", "The module passed its output limit of 4 MiB")
	c.result("print fine")
	c.cancel(bystander)
}

func TestMemoryGrowsToTheLimitExactly(t *testing.T) {
	limits := Limits{MemoryMiB: 1, Time: longTimeLimit.Time}
	const growOrTrap = "\x40\x00\x41\x7f\x46\x04\x40\x00\x0b" // As Rust does when it gets no memory.
	program{start: "\x41\x0f" + growOrTrap}.serve(t, limits).SendForTask(t, textRequest("go"), a2a.TaskStateCompleted)
	program{start: "\x41\x10" + growOrTrap}.serve(t, limits).wantFailure("go", "The module passed its memory limit of 1 MiB")
}

func TestATrapOrAnExitCodeFailsTheTask(t *testing.T) {
	for want, p := range map[string]program{
		"The module trapped: unreachable.":                 {start: "\x00"},
		"The module trapped: out of bounds memory access.": {start: "\x41\x7f\x28\x02\x00\x1a"},
		"The module trapped: stack overflow.":              {start: "\x10\x02"},
		"The module exited with code -1.":                  {start: "\x41\x7f\x10\x00"},
	} {
		p.serve(t, longTimeLimit).wantFailure("go", want)
	}
}

func TestAModuleFindsNothingOfTheMachine(t *testing.T) {
	t.Setenv("A2ADESK_PRIVATE", "private")
	file := filepath.Join(t.TempDir(), "private.txt")
	if err := os.WriteFile(file, []byte("private"), 0o600); err != nil {
		t.Fatal(err)
	}

	c := guest(t)
	for text, want := range map[string]string{
		"read " + filepath.ToSlash(file): `read "", listed 0, wrote false`,
		"environment":                    "guest.wasm",
		"descriptors":                    "0 1 2 ", // WASI can only use a socket or a folder that it was given.
	} {
		if got := c.result(text).Text(); got != want {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}

func TestParallelTasksShareNothing(t *testing.T) {
	c := guest(t)
	for i := range 2 * maxParallelTasks {
		t.Run(strconv.Itoa(i), func(t *testing.T) {
			t.Parallel()
			if got := (caller{c.Client, t}).result("runs " + t.Name()).Text(); got != "1 "+t.Name() {
				t.Errorf("got %q", got)
			}
		})
	}
}

func TestTasksWaitForATurnThatCancellingFrees(t *testing.T) {
	for _, text := range []string{"sleep", "spin"} {
		t.Run(text, func(t *testing.T) {
			c := guest(t)
			first := c.begin(text, started)
			for range maxParallelTasks - 1 {
				c.begin("sleep", started)
			}

			waiting := c.begin("print never", submitted)
			if task, err := c.GetTask(c.Context(t), &a2a.GetTaskRequest{ID: waiting}); err != nil || !submitted(task.Status) {
				t.Errorf("got %+v, %v", task, err)
			}

			c.cancel(waiting)
			c.cancel(first)
			c.result("print next")
		})
	}
}

func TestStoppingEndsTasksAndFailsLaterOnes(t *testing.T) {
	agent, stop := open(t, write(t, program{start: spin}.String()), nil, longTimeLimit)
	c := dial(t, serve(t, agent))
	c.begin("go", working)
	if err := stop(); err != nil {
		t.Fatal(err)
	}

	c.wantFailure("go", "The agent has been stopped.")
}
