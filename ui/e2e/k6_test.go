//go:build e2e

package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json/jsontext"
)

// k6ThresholdExit is k6's exit code for a threshold that was crossed.
const k6ThresholdExit = 99

// k6 exports a load, and returns the command that runs its script.
func k6(t testing.TB, load []string, variables ...string) *exec.Cmd {
	t.Helper()

	args := slices.Concat([]string{"load", "--print-k6"}, load)
	code, err := home(t.TempDir()).command(headless, args...).Output()
	if err != nil || strings.Contains(string(code), codeToken) {
		t.Fatalf("%q: %v: %s", args, err, code)
	}

	script := filepath.Join(t.TempDir(), "load.js")
	if err := os.WriteFile(script, code, 0o600); err != nil {
		t.Fatal(err)
	}

	program := filepath.Join("testdata", "frameworks", "env", "bin", "k6")
	command := exec.Command(program, "run", "--no-usage-report", "--quiet", "--address", "", script)
	command.Env = append(os.Environ(), variables...)

	return command
}

// withoutIDs also spells each string in one way.
func withoutIDs(t *testing.T, body string) string {
	t.Helper()

	value := jsontext.Value(uuid.ReplaceAllString(body, ""))
	if err := value.Canonicalize(); err != nil {
		t.Fatal(err)
	}

	return string(value)
}

func TestK6SendsWhatTheCommandDoes(t *testing.T) {
	deliveries := []string{"--stream", "--wait", "--poll", "--async"}

	for i, name := range []string{"v1/jsonrpc", "v1/rest", "v03/jsonrpc", "v03/rest"} {
		t.Run(name, func(t *testing.T) {
			version, transport, _ := strings.Cut(name, "/")
			agent := startWatchedAgent(t, version)

			message := fullMessage(t, name == "v03/rest")
			send := slices.Concat(agent.send(transport), message, []string{deliveries[i]})
			output(t, home(t.TempDir()).command(headless, send...))
			want := withoutIDs(t, agent.takeRequests(t)[0].body)

			load := slices.Concat(send[1:], strings.Fields("--users 2 --count 3 --max-errors 0 --max-p95 1m"))
			printed := output(t, k6(t, load, "A2A_ACCESS_TOKEN="+codeToken, "A2A_PASSWORD="+codePassword))
			if !strings.Contains(printed, "3 out of 3") {
				t.Errorf("it printed %s", printed)
			}

			requests := agent.takeRequests(t)
			checkHeadersAndOptions(t, requests)

			if got := withoutIDs(t, requests[0].body); got != want {
				t.Errorf("k6 sent\n%s\nand the command\n%s", got, want)
			}
		})
	}
}

func TestK6FollowsATaskAndFailsWithIt(t *testing.T) {
	agent := startWatchedAgent(t, "v1")

	for _, transport := range []string{"jsonrpc", "rest"} {
		for _, delivery := range []string{"--stream", "--poll"} {
			load := slices.Concat(agent.send(transport)[1:], []string{delivery, "--count", "2", "--max-errors", "0"})
			output(t, k6(t, append(load, "--text", "chunks")))

			failing := k6(t, append(load, "--text", "fail"))
			if printed, _ := failing.CombinedOutput(); failing.ProcessState.ExitCode() != k6ThresholdExit {
				t.Errorf("%s %s: it printed %s", transport, delivery, printed)
			}
		}
	}
}

func TestK6KeepsARateAndEveryDigit(t *testing.T) {
	const data = `{"id":12345678901234567890}`

	agent := startWatchedAgent(t, "v1")
	output(t, k6(t, append(agent.send("jsonrpc")[1:], "--data-part", data, "--rate", "2.5", "--duration", "1s")))

	if requests := agent.takeRequests(t); len(requests) > 4 || !strings.Contains(requests[0].body, data) {
		t.Errorf("the agent got %v", requests)
	}
}

// BenchmarkLoadAgainstK6 has both send and check the same tasks, with 20 users, to an agent that answers at once.
func BenchmarkLoadAgainstK6(b *testing.B) {
	const tasks = 200_000

	agent := instantAgent(b)
	load := []string{"-a", agent, "--text", "hi", "--users", "20", "--count", strconv.Itoa(tasks), "--max-errors", "0"}

	var ours, theirs []time.Duration
	for b.Loop() {
		ours = append(ours, timed(b, home(b.TempDir()).command(headless, append([]string{"load"}, load...)...)))
		theirs = append(theirs, timed(b, k6(b, load)))
	}

	b.ReportMetric(0, "ns/op")
	b.ReportMetric(1000*tasks/percentile(ours, 0.5), "tasks/s")
	b.ReportMetric(1000*tasks/percentile(theirs, 0.5), "rival-tasks/s")
	b.ReportMetric(percentile(theirs, 0.5)/percentile(ours, 0.5), "times-faster")
}
