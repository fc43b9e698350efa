//go:build e2e

package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

func loadAgent(b *testing.B) string {
	b.Helper()
	return serve(b, firstLine, loadServer)[0]
}

func instantAgent(b *testing.B) string {
	b.Helper()

	program := filepath.Join(b.TempDir(), "instant-agent")
	timed(b, exec.Command("go", "build", "-o", program, "./testdata/instant-agent"))

	return serve(b, firstLine, program)[0]
}

func timed(b *testing.B, command *exec.Cmd) time.Duration {
	b.Helper()
	start := time.Now()
	if err := command.Run(); err != nil {
		b.Fatal(err)
	}
	return time.Since(start)
}

func percentile(times []time.Duration, share float64) float64 {
	slices.Sort(times)
	return times[int(float64(len(times)-1)*share)].Seconds() * 1000
}

// trial is one load from one agent on one binding.
type trial struct {
	agent   string
	binding string
	load    string
}

// eachTrial runs a benchmark for every binding and each of its loads.
func eachTrial(b *testing.B, loads func(binding string) []string, run func(*testing.B, trial)) {
	b.Helper()
	agent := loadAgent(b)
	for _, binding := range []string{"jsonrpc", "rest", "grpc", "websocket"} {
		for _, load := range loads(binding) {
			b.Run(binding+"/"+load, func(b *testing.B) { run(b, trial{agent, binding, load}) })
		}
	}
}

func (t trial) timeCommandLine(b *testing.B) time.Duration {
	b.Helper()
	return timed(b, home(b.TempDir()).command(headless,
		"send", "-a", t.agent, "--transport", t.binding, "--stream", "--record", "--text", t.load))
}

// timeBaseline times the official client. It has no WebSocket binding, so there the baseline is our own JSON-RPC.
func (t trial) timeBaseline(b *testing.B) time.Duration {
	b.Helper()
	if t.binding == "websocket" {
		return trial{t.agent, "jsonrpc", t.load}.timeCommandLine(b)
	}
	return timed(b, exec.Command(baseline, t.agent, t.load, t.binding))
}

// compareWithBaseline times our handling of the load and the baseline's in turn, and reports the medians.
func (t trial) compareWithBaseline(b *testing.B, ours func() time.Duration) {
	b.Helper()
	t.timeBaseline(b) // The agent encodes a load once, and WebSocket shares JSON-RPC's.
	var our, their []time.Duration

	for b.Loop() {
		our = append(our, ours())
		their = append(their, t.timeBaseline(b))
	}

	b.ReportMetric(0, "ns/op")
	b.ReportMetric(percentile(our, 0.5), "ms")
	b.ReportMetric(percentile(their, 0.5), "rival-ms")
	b.ReportMetric(percentile(their, 0.5)/percentile(our, 0.5), "times-faster")
}

const (
	flood  = "flood 100000"
	chunks = "chunks 100000"
	tokens = "tokens 100000"
)

func BenchmarkCommandLine(b *testing.B) {
	loads := func(string) []string { return []string{flood, chunks, tokens, "flood 1000", "big 8"} }
	eachTrial(b, loads, func(b *testing.B, t trial) {
		t.compareWithBaseline(b, func() time.Duration { return t.timeCommandLine(b) })
	})
}

// messageBoxTop is where the transcript ends while the message box has one line. messageBoxLine crosses its text.
const (
	messageBoxTop  = 740
	messageBoxLine = 767
)

// completed reports whether the last turn's pill, which is the lowest thing in the transcript, is green.
func (s *screen) completed() bool {
	const pillX = 280

	for y := messageBoxTop; y > 150; y-- {
		if s.at(pillX, y) != [3]byte{0xff, 0xff, 0xff} {
			blueGreenRed := s.at(pillX, y-2)
			return blueGreenRed[1] > blueGreenRed[0] && blueGreenRed[1] > blueGreenRed[2]+8
		}
	}

	return false
}

// startOver starts the app with no history, since the load agent would put each load in the last one's conversation.
func (s *screen) startOver(args ...string) {
	s.stop(os.Kill)
	s.home = home(s.TempDir())
	s.start("light", args...)
}

// BenchmarkWindow times from the key that sends to "Completed" on screen.
func BenchmarkWindow(b *testing.B) {
	loads := func(binding string) []string {
		if binding == "jsonrpc" {
			return []string{flood, chunks}
		}
		return []string{flood} // Drawing is the same on every binding.
	}

	eachTrial(b, loads, func(b *testing.B, t trial) {
		s := newScreen(b)

		t.compareWithBaseline(b, func() time.Duration {
			s.startOver("-a", t.agent, "--transport", t.binding)
			s.typeText(t.load)
			defer s.waitUntilStill()

			start := time.Now()
			s.xdotool("key", "--delay", "0", "ctrl+Return")
			waitFor(b, "the run to complete", time.Millisecond, s.completed)
			return time.Since(start)
		})
	})
}

// typingLag times from a key to the first change in the composer's first box.
func (s *screen) typingLag(b *testing.B, y int) {
	b.Helper()
	ink := func() (dark int) {
		for x := 252; x < 600; x++ {
			if s.at(x, y)[0] < 0xb0 { // The blue cursor does not count.
				dark += x // So that text which only moves counts too.
			}
		}
		return dark
	}

	var lags []time.Duration
	for b.Loop() {
		for _, key := range slices.Repeat([]string{"m", "BackSpace"}, 10) {
			before := ink()
			start := time.Now()
			s.xdotool("key", "--delay", "0", key)
			waitFor(b, "the key to show", time.Millisecond, func() bool { return ink() != before })
			lags = append(lags, time.Since(start))
			time.Sleep(70 * time.Millisecond)
		}
	}

	b.ReportMetric(0, "ns/op")
	b.ReportMetric(percentile(lags, 0.5), "median-ms")
	b.ReportMetric(percentile(lags, 0.95), "p95-ms")
}

func BenchmarkTyping(b *testing.B) {
	for _, fields := range []int{1, 500} {
		b.Run(fmt.Sprint("form of ", fields), func(b *testing.B) {
			properties := make([]string, fields)
			for i := range properties {
				properties[i] = fmt.Sprintf(`"field%d":{"type":"string","description":"Some help"}`, i)
			}

			path := filepath.Join(b.TempDir(), "card.json")
			card := `{"name":"Form","skills":[{"id":"s","inputSchema":{"properties":{` + strings.Join(properties, ",") + `}}}]}`
			if err := os.WriteFile(path, []byte(card), 0o600); err != nil {
				b.Fatal(err)
			}

			s := newScreen(b)
			s.start("light", "-a", path)
			s.typingLag(b, 173)
		})
	}
}
