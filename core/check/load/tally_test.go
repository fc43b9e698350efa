package load

import (
	"fmt"
	"math"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"a2adesk/core/base/secret"
)

func newTestTally() *tally {
	t := newTally(Plan{}, func() secret.Mask { return secret.Mask{} })
	t.start(time.Now())

	return t
}

func TestPercentilesAreThoseOfTheSortedTimes(test *testing.T) {
	rapid.Check(test, func(t *rapid.T) {
		micros := rapid.SliceOfN(rapid.Int64Range(1, time.Hour.Microseconds()), 1, 300).Draw(t, "times")

		counted := newTestTally()
		for _, each := range micros {
			counted.add(sample{took: time.Duration(each) * time.Microsecond})
		}
		slices.Sort(micros)

		latency := counted.report().Latency
		for share, got := range map[float64]time.Duration{0.5: latency.P50, 0.95: latency.P95, 0.99: latency.P99, 1: latency.Max} {
			want := micros[int(math.Ceil(share*float64(len(micros))-1e-9))-1]
			if ratio := float64(got.Microseconds()) / float64(want); ratio < 1 || ratio > 1.001 {
				t.Fatalf("%v of %v is %v", share, micros, got)
			}
		}
	})
}

func TestATallyHoldsLittleHoweverManyTasksItCounts(t *testing.T) {
	const tasks = 20_000

	counted := newTestTally()
	for i := range tasks / 2 {
		counted.add(sample{took: time.Duration(i)})
		counted.add(sample{Outcome: Outcome{Kind: fmt.Sprint("kind ", i%500)}})
	}
	for range maxPoints + 10 {
		counted.closeInterval()
	}

	held := len(counted.slowest)
	for _, ofKind := range counted.byKind {
		held += len(ofKind.first)
	}
	if held > keptSlowest+(maxKinds+1)*keptEachKind || counted.slowest[0].took != tasks/2-1 {
		t.Errorf("it holds %d tasks, and the slowest took %v", held, counted.slowest[0].took)
	}

	report := counted.report()
	errors := 0
	for _, kind := range report.Kinds {
		errors += kind.Count
	}
	if report.Tasks != tasks || errors != tasks/2 || len(report.Points) != maxPoints {
		t.Errorf("got %d tasks, %d errors and %d points", report.Tasks, errors, len(report.Points))
	}
}
