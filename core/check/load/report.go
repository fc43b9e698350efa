package load

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"a2adesk/core/base/human"
	"a2adesk/core/run"
)

// Report is a session's figures at one moment. It holds no secret.
type Report struct {
	Plan    Plan
	Started time.Time
	Elapsed time.Duration

	// Tasks counts those that have ended, including the Errors. Open counts those that have not.
	Tasks  int
	Errors int
	Open   int
	// Kinds has the commonest first.
	Kinds []ErrorKind

	// Latency is the time to a task's end, and FirstEvent to its first frame. Both run from when it was due.
	Latency    Percentiles
	FirstEvent Percentiles
	// Points are the latest intervals, in order. The caller must not change them.
	Points []Point

	// Kept is set once the session has finished.
	Kept       []KeptTask
	IsFinished bool
	// IsStopped is set if it ended before its plan did.
	IsStopped bool
}

// PerSecond returns the throughput.
func (r Report) PerSecond() float64 {
	if r.Elapsed <= 0 {
		return 0
	}

	return float64(r.Tasks) / r.Elapsed.Seconds()
}

// Percentiles are all zero if nothing was timed.
type Percentiles struct {
	P50 time.Duration
	P95 time.Duration
	P99 time.Duration
	Max time.Duration
}

// Format returns the four times, in order.
func (p Percentiles) Format() []string {
	return []string{FormatTime(p.P50), FormatTime(p.P95), FormatTime(p.P99), FormatTime(p.Max)}
}

// ErrorKind is the tasks that went wrong in one way.
type ErrorKind struct {
	Name  string
	Count int
	// Example describes the first of them.
	Example string
}

// Point describes the tasks that ended in one interval.
type Point struct {
	// From and To count from the start of the load.
	From time.Duration
	To   time.Duration

	PerSecond       float64
	ErrorsPerSecond float64
	Latency         Percentiles
}

// KeptTask is one of the slowest or of the failed tasks, which has been stored as a run.
type KeptTask struct {
	Run run.ID
	// Kind is empty for one of the slowest.
	Kind string
	Took time.Duration
}

// Reason says why the task was kept.
func (k KeptTask) Reason() string { return cmp.Or(k.Kind, "one of the slowest") }

// FormatTime keeps the fractions of a millisecond that a fast agent's times have. Zero stands for none.
func FormatTime(d time.Duration) string {
	switch {
	case d == 0:
		return "–"
	case d < 10*time.Millisecond:
		return fmt.Sprintf("%.2f ms", d.Seconds()*1000)
	default:
		return human.Duration(d)
	}
}

// FormatRate keeps the fraction of a low rate.
func FormatRate(perSecond float64) string {
	if perSecond < 100 {
		return strconv.FormatFloat(perSecond, 'g', 3, 64)
	}

	return human.Number(int(math.Round(perSecond)))
}

// Thresholds say when a load has failed. A zero field sets none.
type Thresholds struct {
	MaxP95    time.Duration
	MaxErrors *ErrorLimit
}

// ErrorLimit is a number of errors, or a percentage of the tasks.
type ErrorLimit struct {
	Value        float64
	IsPercentage bool
}

// ParseErrorLimit reads a count such as 5, a percentage such as 1%, or a share below 1 such as 0.01.
func ParseErrorLimit(text string) (ErrorLimit, error) {
	digits, isPercentage := strings.CutSuffix(strings.TrimSpace(text), "%")
	value, err := strconv.ParseFloat(strings.TrimSpace(digits), 64)

	isWhole := value == math.Trunc(value)
	switch {
	case err != nil || !(value >= 0) || (isPercentage && value > 100) || (!isPercentage && !isWhole && value > 1):
		return ErrorLimit{}, errors.New("give a count such as 5, or a percentage such as 1%")
	case !isPercentage && !isWhole:
		return ErrorLimit{Value: 100 * value, IsPercentage: true}, nil
	default:
		return ErrorLimit{Value: value, IsPercentage: isPercentage}, nil
	}
}

func (l ErrorLimit) String() string {
	digits := strconv.FormatFloat(l.Value, 'g', 10, 64)
	if l.IsPercentage {
		return digits + "%"
	}

	return digits
}

func (l ErrorLimit) isExceededBy(r Report) bool {
	if l.IsPercentage {
		return float64(r.Errors)*100 > l.Value*float64(r.Tasks)+1e-6 // 0.07 is not exact.
	}

	return float64(r.Errors) > l.Value
}

// Breaches returns a sentence for each threshold that a report is past. A load in which no task succeeded has
// measured nothing, so that is always one.
func (t Thresholds) Breaches(r Report) []string {
	var breaches []string
	if r.Errors == r.Tasks {
		breaches = append(breaches, "No task succeeded")
	}

	if t.MaxErrors != nil && t.MaxErrors.isExceededBy(r) {
		const format = "%s of %s failed, and at most %s may"
		breaches = append(breaches, fmt.Sprintf(format, human.Number(r.Errors), human.Count(r.Tasks, "task"), t.MaxErrors))
	}

	if t.MaxP95 > 0 && r.Latency.P95 > t.MaxP95 {
		const format = "The 95th percentile is %s, and may be %s"
		breaches = append(breaches, fmt.Sprintf(format, FormatTime(r.Latency.P95), FormatTime(t.MaxP95)))
	}

	return breaches
}
