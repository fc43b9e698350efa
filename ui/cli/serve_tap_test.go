package cli_test

import (
	"bufio"
	"bytes"
	"context"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"a2adesk/core/serve/demo"
	"a2adesk/core/serve/host"
	"a2adesk/core/testkit/agenttest"
)

// background runs a serve command, and returns the address of each agent that it prints. Stop interrupts it.
func (t *terminal) background(stderr io.Writer, args ...string) (urls map[string]string, stop func()) {
	t.Helper()

	ctx, interrupt := context.WithCancel(context.Background())
	printed, stdout := io.Pipe()
	code := make(chan int, 1)

	go func() {
		defer stdout.Close()
		code <- t.runWith(ctx, append([]string{"serve"}, args...), stdout, stderr)
	}()

	stop = sync.OnceFunc(func() {
		interrupt()
		if got := <-code; got != 0 {
			t.Errorf("%q exited with %d", args, got)
		}
	})
	t.Cleanup(stop)

	urls = map[string]string{}
	for lines := bufio.NewScanner(printed); lines.Scan(); {
		if lines.Text() == "ready" {
			return urls, stop
		}

		name, url, _ := strings.Cut(lines.Text(), "\t")
		urls[name] = url
	}

	t.Fatalf("%q printed only %v", args, urls)
	return nil, nil
}

func TestATeamIsTestedWithItsSpecialistsSwitchedOff(test *testing.T) {
	t := newTerminal(test)

	specialists, err := host.Start(0, nil, demo.Agents()...)
	if err != nil {
		t.Fatal(err)
	}
	defer specialists.Close()

	weather, _ := specialists.URLForPath("weather")
	hotels, _ := specialists.URLForPath("hotels")
	tapped, stopTap := t.background(io.Discard, "tap", weather, hotels)

	file := filepath.Join(t.TempDir(), "team.yaml")
	text := "name: Trip\nmembers:\n- agent: " + tapped["Weather"] + "\n- agent: " + tapped["Hotels"] + "\n"
	if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}

	served, _ := t.background(io.Discard, "team", file, "--port", "0")
	ask := func(city string) outcome {
		got := t.run("send", "-a", served["Trip"], "--text", "Plan a trip to "+city+" next week", "-o", "answer")

		// The members' texts come first, in the order of their arrival.
		got.stdout = regexp.MustCompile(`(?s)^.*# Plan|task \w+…\w+`).ReplaceAllString(got.stdout, "")
		return got
	}

	recorded := ask("Seattle")
	stopTap()
	_ = specialists.Close()

	var log bytes.Buffer
	id := t.json("history", "traces").Item(0).Get("id").Str()
	mocked, stopMocks := t.background(&log, "tap", "--mock", id)
	if mocked["Weather"] != tapped["Weather"] || mocked["Hotels"] != tapped["Hotels"] {
		t.Fatalf("the mocks are at %v, and the taps were at %v", mocked, tapped)
	}

	for range 2 {
		got := ask("Seattle")
		if got.code != 0 || got.stdout != recorded.stdout || !strings.Contains(got.stdout, "°C") {
			t.Errorf("got %+v\nwant %+v", got, recorded)
		}
	}
	if got := ask("Oslo"); !strings.Contains(got.stdout, "failed") || !strings.Contains(got.stdout, "nearest") {
		t.Errorf("another request gave %+v", got)
	}

	stopMocks()
	for _, want := range []string{"Weather: Answers from", ", mocked\n", "no answer to 2 calls", "Recorded 6 calls."} {
		if !strings.Contains(log.String(), want) {
			t.Errorf("%q is not in %s", want, &log)
		}
	}
}

func TestATapWorksThoughNobodyReadsItsStderr(test *testing.T) {
	t := newTerminal(test)
	agent := agenttest.Start(t, agenttest.WithSkill(counter), agenttest.CompleteAtOnce)

	unread, stderr := io.Pipe()
	defer unread.Close()

	tapped, stop := t.background(stderr, "tap", agent.URL, "--fault", "stand-in/s:503,first=1")
	for _, want := range []int{1, 0, 0} {
		if got := t.run("send", "-a", tapped["Stand-in"], "--text", "Hi"); got.code != want {
			t.Errorf("got %+v, want exit code %d", got, want)
		}
	}
	stop()

	if traces := t.json("history", "traces"); traces.Len() != 3 {
		t.Errorf("the traces are %s", traces)
	}
}

func TestServeTapExplainsBadInputAndPrintsNoAddress(test *testing.T) {
	t := newTerminal(test)

	for args, want := range map[string]string{
		"":                                    "No agent was given",
		"demo:nobody":                         `no built-in agent "nobody"`,
		"demo:weather --fault slow":           `--fault "slow": There is no fault or option "slow"`,
		"demo:weather --fault Wether:hang":    "Use Weather.",
		"demo:weather --mock-agent Weather":   "needs a trace",
		"demo:weather demo:cars --port 65535": "from 1 to 65534",
		"--mock 0123456789abcdef":             "0123456789abcdef",
	} {
		got := t.run(append([]string{"serve", "tap"}, strings.Fields(args)...)...)
		if got.code == 0 || got.stdout != "" || !strings.Contains(got.stderr, want) {
			t.Errorf("%q gave %+v, want %q", args, got, want)
		}
	}
}
