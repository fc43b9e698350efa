package host

import (
	"context"
	"iter"
	"testing"
	"testing/synctest"
	"time"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/a2aproject/a2a-go/v2/a2asrv"
)

// timeOfTask returns how long a task with some pauses takes under a control, on the clock of a synctest bubble.
func timeOfTask(control *Control, pauses ...time.Duration) time.Duration {
	execute := func(context.Context, *a2asrv.ExecutorContext) iter.Seq2[a2a.Event, error] {
		return func(yield func(a2a.Event, error) bool) {
			for _, pause := range pauses {
				time.Sleep(pause)
				yield(&a2a.TaskStatusUpdateEvent{}, nil)
			}
		}
	}
	agent := control.Apply(Agent{Executor: a2asrv.AgentExecutorFunc(execute)})

	began := time.Now()
	var took time.Duration
	for _, err := range agent.Executor.Execute(context.Background(), &a2asrv.ExecutorContext{}) {
		if err == nil {
			took = time.Since(began)
		}
	}

	return took
}

func TestASlowdownStretchesShortPausesAndCanEndAtOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const pause = 100 * time.Millisecond
		control := NewControl()

		expect := func(want time.Duration, pauses ...time.Duration) {
			t.Helper()
			if got := timeOfTask(control, pauses...); got != want {
				t.Errorf("%v took %v, want %v", pauses, got, want)
			}
		}

		expect(2*pause, pause, pause)

		control.SetSlowdown(3)
		expect(6*pause, pause, pause)
		expect(time.Hour+2*maxStretchedPause, time.Hour)

		control.SetSlowdown(1000)
		time.AfterFunc(5*pause, func() { control.SetSlowdown(1) })
		expect(6*pause, pause, pause)
	})
}
