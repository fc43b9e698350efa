package cli

import (
	"cmp"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/base/secret"
	"a2adesk/core/connect/traffic"
	"a2adesk/core/serve/tap"
	"a2adesk/core/workbench"
	"a2adesk/ui/cli/output"
)

const (
	// maxWaitingCalls bounds the lines that wait for a slow reader of stderr. Any more are only counted.
	maxWaitingCalls = 10_000
	// tapLogPause lets a flood of calls share one write.
	tapLogPause = 50 * time.Millisecond
	// tapLogTimeout is how long a reader of stderr is waited for at the start and the end.
	tapLogTimeout = time.Second
)

// tapLog prints a tap's calls to stderr in the background, so that no call ever waits for that.
type tapLog struct {
	out *output.Printer
	// wake tells the writer that something is waiting.
	wake    chan struct{}
	closing chan struct{}
	done    chan struct{}

	// unmatched counts the calls that a mock had no answer to.
	unmatched atomic.Int64

	mu      sync.Mutex
	calls   []tap.Passed
	dropped int
	// lines are printed after the calls.
	lines []string
}

func startTapLog(out *output.Printer) *tapLog {
	l := &tapLog{out: out, wake: make(chan struct{}, 1), closing: make(chan struct{}), done: make(chan struct{})}
	go l.write()

	return l
}

func (l *tapLog) addCall(call tap.Passed) {
	if call.IsUnmatched {
		l.unmatched.Add(1)
	}

	l.mu.Lock()
	if len(l.calls) < maxWaitingCalls {
		l.calls = append(l.calls, call)
	} else {
		l.dropped++
	}
	l.mu.Unlock()

	l.wakeWriter()
}

func (l *tapLog) addLine(text string) {
	l.mu.Lock()
	l.lines = append(l.lines, text)
	l.mu.Unlock()

	l.wakeWriter()
}

func (l *tapLog) wakeWriter() {
	select {
	case l.wake <- struct{}{}:
	default:
	}
}

// describe says what a tap does besides passing calls on. It waits for that, so that it comes before the addresses.
func (l *tapLog) describe(state workbench.TapState) {
	var text strings.Builder
	say := func(agent, line string) { text.WriteString(human.Line(agent+": "+line, 1000) + "\n") }

	for _, agent := range state.Agents {
		if agent.IsMocked {
			say(agent.Name, "Answers from the trace "+string(state.MockedTrace)+", and is not called.")
		} else if agent.IsCardOld {
			say(agent.Name, "It does not answer at "+agent.Address+", so its stored card is used.")
		}

		if agent.HasMaskedAnswers {
			say(agent.Name, "Some of its answers have "+secret.Masked+" in place of a secret, which was not recorded.")
		}

		for _, change := range agent.CardChanges {
			say(agent.Name, change)
		}
	}

	for _, rule := range state.Faults {
		say(strings.TrimSuffix(rule.Agent+"/"+rule.Skill, "/"), "Injected fault: "+rule.String()+".")
	}

	written := make(chan struct{})
	go func() {
		l.out.Note(text.String())
		close(written)
	}()
	awaitReader(written)
}

func (l *tapLog) write() {
	defer close(l.done)

	for {
		select {
		case <-l.wake:
			l.flush()
			time.Sleep(tapLogPause)
		case <-l.closing:
			l.flush()
			return
		}
	}
}

func (l *tapLog) flush() {
	l.mu.Lock()
	calls := l.calls
	lines := l.lines
	dropped := l.dropped

	l.calls = nil
	l.lines = nil
	l.dropped = 0
	l.mu.Unlock()

	var text strings.Builder
	for _, call := range calls {
		text.WriteString(describeCall(call) + "\n")
	}
	if dropped > 0 {
		text.WriteString("… and " + human.Count(dropped, "more call") + ", which came too fast to print\n")
	}
	for _, line := range lines {
		text.WriteString(line + "\n")
	}

	if text.Len() > 0 {
		l.out.Note(text.String())
	}
}

// close prints what is waiting, unless nobody reads it.
func (l *tapLog) close() {
	close(l.closing)
	awaitReader(l.done)
}

func awaitReader(written <-chan struct{}) {
	select {
	case <-written:
	case <-time.After(tapLogTimeout):
	}
}

// describeCall returns a line such as "14:02:11 Billing SendMessage 503 in 4 ms, injected: 503".
func describeCall(call tap.Passed) string {
	operation := "A request that is not A2A"
	if call.Operation != 0 {
		operation = call.Operation.String()
	}

	status := "unanswered"
	if call.Status != 0 {
		status = strconv.Itoa(call.Status)
	}

	line := call.Started.Format(time.TimeOnly) + " " + call.Agent + " " + operation + " " + status +
		" in " + traffic.FormatDuration(call.Took)

	if call.Operation.IsStreaming() && call.Frames > 0 {
		line += ", " + human.Count(call.Frames, "event")
	}
	if call.Failure != "" && call.Injected == "" && !call.IsUnmatched {
		line += ", " + cmp.Or(failureWords[call.Failure], "failed")
	}
	if call.Injected != "" {
		line += ", injected: " + call.Injected
	}

	switch {
	case call.IsUnmatched:
		return line + ", no recorded call matches"
	case call.IsMocked:
		return line + ", mocked"
	default:
		return line
	}
}

var failureWords = map[fault.Code]string{
	fault.Stopped:     "the caller hung up",
	fault.Unreachable: "the agent is unreachable",
	fault.Interrupted: "cut short",
}
