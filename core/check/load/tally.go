package load

import (
	"cmp"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/HdrHistogram/hdrhistogram-go"

	"a2adesk/core/base/human"
	"a2adesk/core/base/secret"
	"a2adesk/core/run"
)

// These bound what a session holds, however long it runs.
const (
	keptSlowest  = 5
	keptEachKind = 3
	maxKinds     = 20
	maxPoints    = 600

	minInterval      = 250 * time.Millisecond
	maxExampleLength = 300
)

// otherKinds stands for the kinds of error after the first maxKinds.
const otherKinds = "other"

// sample is one task's outcome, with its times from when it was due.
type sample struct {
	Outcome
	took time.Duration
	// firstEvent is zero if there was none.
	firstEvent time.Duration
}

// histogram counts times of up to a day, in microseconds, to three significant digits.
type histogram struct{ counts *hdrhistogram.Histogram }

const longestTime = 24 * time.Hour

func newHistogram() histogram {
	return histogram{counts: hdrhistogram.New(1, longestTime.Microseconds(), 3)}
}

func (h histogram) add(d time.Duration) {
	_ = h.counts.RecordValue(max(min(d, longestTime).Microseconds(), 1)) // It is in range.
}

func (h histogram) percentiles() Percentiles {
	total := h.counts.TotalCount()
	if total == 0 {
		return Percentiles{}
	}

	// The library would round a rank down, which hides the slowest of a few tasks.
	at := func(percent int64) time.Duration {
		rank := (percent*total + 99) / 100
		return time.Duration(h.counts.ValueAtPercentile(100*float64(rank)/float64(total))) * time.Microsecond
	}

	return Percentiles{P50: at(50), P95: at(95), P99: at(99), Max: at(100)}
}

// failures are the tasks that ended with one kind of error.
type failures struct {
	count int
	first []sample
}

// tally adds up the samples.
type tally struct {
	interval time.Duration
	mask     func() secret.Mask
	open     atomic.Int64

	mu sync.Mutex
	// totals lacks what is worked out when it is asked for.
	totals     Report
	latency    histogram
	firstEvent histogram
	byKind     map[string]*failures
	// slowest has the slowest successes, the slowest first.
	slowest []sample

	intervalStart   time.Time
	intervalErrors  int
	intervalLatency histogram
}

func newTally(plan Plan, mask func() secret.Mask) *tally {
	interval := max(minInterval, plan.Duration/(maxPoints/2))
	if plan.Rate > 0 { // An interval with no task due would show as a dip.
		interval = max(interval, min(time.Duration(2/plan.Rate*float64(time.Second)), time.Second))
	}

	return &tally{
		interval:        interval,
		mask:            mask,
		totals:          Report{Plan: plan},
		latency:         newHistogram(),
		firstEvent:      newHistogram(),
		intervalLatency: newHistogram(),
		byKind:          map[string]*failures{},
	}
}

func (t *tally) start(now time.Time) {
	t.mu.Lock()
	defer t.mu.Unlock()

	t.totals.Started = now
	t.intervalStart = now
}

func (t *tally) add(s sample) {
	t.mu.Lock()
	defer t.mu.Unlock()

	t.totals.Tasks++
	t.latency.add(s.took)
	t.intervalLatency.add(s.took)
	if s.firstEvent > 0 {
		t.firstEvent.add(s.firstEvent)
	}

	if s.Kind != "" {
		t.addFailure(s)
		return
	}

	if len(t.slowest) < keptSlowest || s.took > t.slowest[keptSlowest-1].took {
		t.slowest = append(t.slowest, s)
		slices.SortFunc(t.slowest, func(a, b sample) int { return cmp.Compare(b.took, a.took) })
		t.slowest = t.slowest[:min(len(t.slowest), keptSlowest)]
	}
}

func (t *tally) addFailure(s sample) {
	t.totals.Errors++
	t.intervalErrors++

	if t.byKind[s.Kind] == nil && len(t.byKind) >= maxKinds {
		s.Kind = otherKinds
	}
	if t.byKind[s.Kind] == nil {
		t.byKind[s.Kind] = &failures{}
	}

	ofKind := t.byKind[s.Kind]
	ofKind.count++
	if len(ofKind.first) < keptEachKind {
		ofKind.first = append(ofKind.first, s)
	}
}

// closeInterval adds a point for the time since the last one.
func (t *tally) closeInterval() {
	t.mu.Lock()
	defer t.mu.Unlock()

	now := time.Now()
	seconds := now.Sub(t.intervalStart).Seconds()
	point := Point{
		From:            t.intervalStart.Sub(t.totals.Started),
		To:              now.Sub(t.totals.Started),
		PerSecond:       float64(t.intervalLatency.counts.TotalCount()) / seconds,
		ErrorsPerSecond: float64(t.intervalErrors) / seconds,
		Latency:         t.intervalLatency.percentiles(),
	}

	// Reports share the points, so these are only ever appended to.
	t.totals.Points = append(t.totals.Points, point)
	if len(t.totals.Points) > maxPoints {
		t.totals.Points = t.totals.Points[1:]
	}

	t.intervalStart = now
	t.intervalErrors = 0
	t.intervalLatency.counts.Reset()
}

// closeLastInterval leaves out a remainder so short that its rate would be noise, unless that is all there is.
func (t *tally) closeLastInterval() {
	t.mu.Lock()
	isWanted := t.totals.Points == nil || time.Since(t.intervalStart) > t.interval/2
	t.mu.Unlock()

	if isWanted {
		t.closeInterval()
	}
}

// finish ends the clock, and then keeps the runs of the slowest and the failed tasks.
func (t *tally) finish(isStopped bool, runs *run.Manager) {
	t.mu.Lock()
	t.totals.Elapsed = time.Since(t.totals.Started)

	var wanted []sample
	for _, kind := range t.kindsLocked() {
		wanted = append(wanted, t.byKind[kind.Name].first...)
	}
	wanted = append(wanted, t.slowest...)
	t.mu.Unlock()

	var kept []KeptTask
	for _, s := range wanted {
		if id := runs.Keep(s.Runs...); id != 0 {
			kept = append(kept, KeptTask{Run: id, Kind: s.Kind, Took: s.took})
		}
	}

	t.mu.Lock()
	defer t.mu.Unlock()

	t.totals.Kept = kept
	t.totals.IsStopped = isStopped
	t.totals.IsFinished = true
}

func (t *tally) report() Report {
	t.mu.Lock()
	defer t.mu.Unlock()

	r := t.totals
	if r.Elapsed == 0 && !r.Started.IsZero() {
		r.Elapsed = time.Since(r.Started)
	}

	r.Open = int(t.open.Load())
	r.Latency = t.latency.percentiles()
	r.FirstEvent = t.firstEvent.percentiles()
	r.Kinds = t.kindsLocked()

	mask := t.mask()
	for i := range r.Kinds {
		r.Kinds[i].Example = human.Line(mask.Excerpt(r.Kinds[i].Example), maxExampleLength)
	}

	return r
}

// kindsLocked returns the commonest first. Their examples are not masked.
func (t *tally) kindsLocked() []ErrorKind {
	var kinds []ErrorKind
	for name, ofKind := range t.byKind {
		kinds = append(kinds, ErrorKind{Name: name, Count: ofKind.count, Example: ofKind.first[0].Detail})
	}

	slices.SortFunc(kinds, func(a, b ErrorKind) int { return cmp.Or(b.Count-a.Count, cmp.Compare(a.Name, b.Name)) })
	return kinds
}
