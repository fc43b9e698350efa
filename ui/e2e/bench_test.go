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
	return serve(b, firstLine, "python3", "testdata/load-agent")[0]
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

// race times our handling of a load and the official client's in turn, and reports the medians.
func race(b *testing.B, agent, load string, ours func() time.Duration) {
	b.Helper()
	timed(b, exec.Command(baseline, agent, load)) // The agent encodes a load once.
	var our, their []time.Duration
	for b.Loop() {
		our, their = append(our, ours()), append(their, timed(b, exec.Command(baseline, agent, load)))
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(percentile(our, 0.5), "ms")
	b.ReportMetric(percentile(their, 0.5), "sdk-ms")
	b.ReportMetric(percentile(their, 0.5)/percentile(our, 0.5), "times-faster")
}

var loads = []string{"flood 100000", "chunks 100000"}

func BenchmarkCommandLine(b *testing.B) {
	agent := loadAgent(b)
	for _, load := range append(loads, "flood 1000", "big 8") {
		b.Run(load, func(b *testing.B) {
			race(b, agent, load, func() time.Duration {
				return timed(b, home(b.TempDir()).command(headless, "send", "-a", agent, "--stream", "--record", "--text", load))
			})
		})
	}
}

// completed reports whether the run's pill is green.
func (s *screen) completed() bool {
	blueGreenRed := s.at(673, 103)
	return blueGreenRed[1] > blueGreenRed[0] && blueGreenRed[1] > blueGreenRed[2]+8
}

// BenchmarkWindow times from the key that sends to "Completed" on screen.
func BenchmarkWindow(b *testing.B) {
	agent := loadAgent(b)
	for _, load := range loads {
		b.Run(load, func(b *testing.B) {
			s := newScreen(b)
			s.start("light", "-a", agent)
			s.types(load)
			race(b, agent, load, func() time.Duration {
				defer s.rest()
				start := time.Now()
				s.xdotool("key", "--delay", "0", "ctrl+Return")
				waitFor(b, "the run to start", time.Millisecond, func() bool { return !s.completed() })
				waitFor(b, "the run to complete", time.Millisecond, s.completed)
				return time.Since(start)
			})
		})
	}
}

// typingLag times from a key to the first change in the composer's first box.
func (s *screen) typingLag(b *testing.B, y int) {
	b.Helper()
	ink := func() (dark int) {
		for x := 252; x < 600; x++ {
			if s.at(x, y)[0] < 0x70 { // The blue cursor does not count.
				dark++
			}
		}
		return dark
	}
	var lags []time.Duration
	for b.Loop() {
		for _, key := range slices.Repeat([]string{"m", "BackSpace"}, 10) {
			before, start := ink(), time.Now()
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
	b.Run("beside 5000 events a second", func(b *testing.B) {
		s := newScreen(b)
		s.start("light", "-a", loadAgent(b))
		s.types("rate 5000 60")
		s.xdotool("key", "ctrl+Return", "sleep", "1")
		s.typingLag(b, 150)
	})
}
