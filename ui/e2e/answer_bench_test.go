//go:build e2e

package e2e

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"
)

// answerTokens is the length of the load agent's answer, which makes it a little over 64 KiB.
const answerTokens = 9000

// cpuTime returns the processor time that the app has used, on all its threads.
func (s *screen) cpuTime() time.Duration {
	const tick = 10 * time.Millisecond

	return time.Duration(s.proc("stat", 13)+s.proc("stat", 14)) * tick
}

func (s *screen) peakMegabytes() float64 {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", s.app.Process.Pid))
	_, rest, _ := strings.Cut(string(status), "VmHWM:")

	kibibytes, err := strconv.ParseFloat(strings.Fields(rest)[0], 64)
	if err != nil {
		s.Fatal(err)
	}
	return kibibytes * 1024 / 1e6
}

// cpuPercentOver waits, and returns how much of a core the app used meanwhile.
func (s *screen) cpuPercentOver(period time.Duration) float64 {
	before := s.cpuTime()
	time.Sleep(period)
	return 100 * float64(s.cpuTime()-before) / float64(period)
}

// askForAnswer opens a window, and sends for an answer at some tokens a second, or whole for zero.
func askForAnswer(b *testing.B, agent, shape string, rate int) *screen {
	b.Helper()

	s := newScreen(b)
	s.start("light", "-a", agent)
	s.typeText(fmt.Sprint(shape, " ", answerTokens, " ", rate))
	s.xdotool("key", "ctrl+Return")
	return s
}

// BenchmarkAnswer streams a long answer into the window, against the same text in one frame.
func BenchmarkAnswer(b *testing.B) {
	const (
		rate     = 450
		duration = answerTokens / rate * time.Second
		// releaseTime is long enough for Fyne's caches to expire, and for the window to give the memory back.
		releaseTime = 17 * time.Second
	)

	agent := loadAgent(b)
	for _, shape := range []string{"markdown", "paragraph", "list", "table", "code"} {
		b.Run(shape, func(b *testing.B) {
			whole := askForAnswer(b, agent, shape, 0)
			whole.waitForTitle("Load agent · completed")
			b.ReportMetric(whole.peakMegabytes(), "whole-MB")
			whole.stop(os.Kill)

			// In the first tenth, the text has yet to fill the window.
			s := askForAnswer(b, agent, shape, rate)
			before := s.cpuTime()
			time.Sleep(duration / 10)
			b.ReportMetric(s.cpuPercentOver(duration/4), "early-cpu-%")
			time.Sleep(duration * 35 / 100)
			b.ReportMetric(s.cpuPercentOver(duration/4), "late-cpu-%")

			s.waitForTitle("Load agent · completed")
			b.ReportMetric((s.cpuTime() - before).Seconds(), "cpu-s")
			b.ReportMetric(s.peakMegabytes(), "peak-MB")

			time.Sleep(releaseTime)
			b.ReportMetric(s.megabytes(), "released-MB")
			b.ReportMetric(0, "ns/op")
		})
	}
}

// BenchmarkTokenRate streams at a language model's pace, and measures once the text has filled the window.
func BenchmarkTokenRate(b *testing.B) {
	s := askForAnswer(b, loadAgent(b), "markdown", 50)
	time.Sleep(10 * time.Second)

	b.ReportMetric(s.cpuPercentOver(20*time.Second), "cpu-%")
	b.ReportMetric(0, "ns/op")
}
