//go:build e2e

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

const forecast = "It is 4 degrees in Oslo."

// deliveries are the flags of send that each case is tried with.
var deliveries = map[string][]string{"instant": nil, "stream": {"--stream"}, "poll": {"--poll"}}

// frameworkUser talks to one framework's server, with a data folder of its own.
type frameworkUser struct {
	*testing.T
	frameworkServer
	home  home
	flags []string
}

type printed struct {
	stdout string
	stderr string
	code   int
}

func (u frameworkUser) run(args ...string) printed {
	u.Helper()

	var stdout, stderr strings.Builder
	command := u.home.command(headless, args...)
	command.Stdout = &stdout
	command.Stderr = &stderr

	if err := command.Run(); command.ProcessState == nil {
		u.Fatal(err)
	}
	return printed{stdout: stdout.String(), stderr: stderr.String(), code: command.ProcessState.ExitCode()}
}

func (u frameworkUser) send(args ...string) printed {
	u.Helper()
	return u.run(append(append([]string{"send", "-a", u.url, "--timeout", "1m"}, u.flags...), args...)...)
}

// expect expects a command to have succeeded, and to have printed some texts on stdout.
func (u frameworkUser) expect(got printed, texts ...string) {
	u.Helper()

	for _, text := range texts {
		if got.code != 0 || !strings.Contains(got.stdout, text) {
			u.Errorf("%q is not in %+v", text, got)
		}
	}
}

var taskIDFlag = regexp.MustCompile(`--task-id (\S+)`)

// answer replies to the question that a command printed, with the task id from the command that it suggests.
func (u frameworkUser) answer(asked printed, args ...string) printed {
	u.Helper()

	match := taskIDFlag.FindStringSubmatch(asked.stdout + asked.stderr)
	if match == nil {
		u.Fatalf("nothing says how to answer %+v", asked)
	}
	return u.send(append([]string{"--task-id", match[1]}, args...)...)
}

// booking returns a name that no other test deletes.
func (u frameworkUser) booking(suffix string) string {
	return fmt.Sprint("B", u.bookings.Add(1), "-", suffix)
}

func (u frameworkUser) expectDeletions(booking string, want int) {
	u.Helper()

	deleted, _ := os.ReadFile(u.deletions) // There is none until the tool has run.
	if got := strings.Count(string(deleted), booking+"\n"); got != want {
		u.Errorf("the tool ran %d times for %s, not %d", got, booking, want)
	}
}

func (u frameworkUser) write(name, content string) (path string) {
	u.Helper()

	path = filepath.Join(u.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		u.Fatal(err)
	}
	return path
}

func (s frameworkServer) try(t *testing.T, name string, flags []string, test func(frameworkUser)) {
	t.Run(name, func(t *testing.T) {
		test(frameworkUser{T: t, frameworkServer: s, home: home(t.TempDir()), flags: flags})
	})
}

func TestAgentsOfRealFrameworks(t *testing.T) {
	for name, start := range map[string]func(*testing.T) frameworkServer{
		"ADK":     startADK,
		"Mastra":  startMastra,
		"fasta2a": startFastA2A,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			server := start(t)

			for delivery, flags := range deliveries {
				server.try(t, delivery+"/answer", flags, getsTheAnswerOnce)
				server.try(t, delivery+"/question", flags, answersTheQuestion)
				server.try(t, delivery+"/file", flags, getsTheFile)
				server.try(t, delivery+"/failure", flags, learnsOfTheFailure)

				if server.deletions != "" {
					server.try(t, delivery+"/approval", flags, approvesAndRejects)
					server.try(t, delivery+"/recorded suite", flags, repeatsAnApprovedRun)
				}
			}

			server.try(t, "team", nil, getsTheAnswerFromATeam)
			server.try(t, "baseline", nil, passesWithABaseline)
			if server.deletions != "" {
				server.try(t, "suite", nil, decidesInASuite)
				server.try(t, "served team", nil, approvesThroughAServedTeam)
			}
			if server.ignoringURL != "" {
				server.try(t, "ignored approval", nil, seesThatAnApprovalWasIgnored)
			}
		})
	}
}

func passesWithABaseline(u frameworkUser) {
	known := filepath.Join(u.TempDir(), "known.json")

	u.expect(u.run("check", u.url, "--write-baseline", known), "in the baseline")
	u.expect(u.run("check", u.url, "--baseline", known, "--fail-on", "info"), "0 errors, 0 warnings, 0 notes")
}

func getsTheAnswerOnce(u frameworkUser) {
	got := u.send("weather", "--record")
	u.expect(got, append([]string{"State: completed"}, u.work...)...)
	if strings.Count(got.stdout, forecast) != 1 || strings.Contains(got.stderr, "artifact-") {
		u.Errorf("it printed %+v", got)
	}

	for _, got := range []printed{u.send("weather", "-o", "answer"), u.run("history", "show", "1", "-o", "answer")} {
		if got.stdout != forecast+"\n" {
			u.Errorf("the answer is %+v", got)
		}
	}
}

func answersTheQuestion(u frameworkUser) {
	asked := u.send("ask")
	u.expect(asked, "Which city?", "State: input-required")
	u.expect(u.answer(asked, u.cityFlags...), u.cityAnswer, "State: completed")
}

func getsTheFile(u frameworkUser) {
	got := u.send("file")
	u.expect(got, "Here is the report.", "State: completed")

	if strings.Contains(got.stdout, "(text/csv, 17 B)") == u.dropsFiles {
		u.Errorf("it printed %+v", got)
	}
}

func learnsOfTheFailure(u frameworkUser) {
	got := u.send("fail")

	isRefused := u.failsInstantCalls && u.flags == nil
	if isRefused {
		if got.code != 1 || !strings.Contains(got.stderr, u.reason) {
			u.Errorf("it printed %+v", got)
		}
		return
	}

	u.expect(got, "State: failed", u.reason)
}

func approvesAndRejects(u frameworkUser) {
	for flag, deletions := range map[string]int{"--approve": 1, "--reject": 0} {
		booking := u.booking("decided")

		asked := u.send("delete " + booking)
		u.expect(asked, "Asks to run: delete_booking", `"booking": "`+booking+`"`, "State: input-required")
		u.expectDeletions(booking, 0)

		u.expect(u.answer(asked, flag, "-o", "answer"), "delete_booking gave")
		u.expectDeletions(booking, deletions)
	}
}

func repeatsAnApprovedRun(u frameworkUser) {
	booking := u.booking("repeated")
	u.expect(u.answer(u.send("delete "+booking, "--record"), "--approve", "--record"), "Run: 2")

	suite := u.run("history", "suite", "2")
	u.expect(suite, "text: delete "+booking, "answers:")

	u.expect(u.run("check", "--suite", u.write("suite.yaml", suite.stdout), "--only", "suite"), "1 passed")
	u.expectDeletions(booking, 2)
}

func decidesInASuite(u frameworkUser) {
	const format = `
cases:
  - name: Approve
    text: delete %[1]s
    answers: [{approve: true}]
    expect: {text: '{"deleted":"%[1]s"}'}
  - name: Reject
    text: delete %[2]s
    answers: [{approve: false}]
`
	approved := u.booking("approved")
	rejected := u.booking("rejected")
	suite := u.write("suite.yaml", fmt.Sprintf(format, approved, rejected))

	u.expect(u.run("check", "-a", u.url, "--suite", suite, "--only", "suite"), "2 passed")
	u.expectDeletions(approved, 1)
	u.expectDeletions(rejected, 0)
}

func (u frameworkUser) writeTeam() (path string) {
	const format = "name: One\nmembers: [{agent: %q, name: Only}]\nsteps: [{id: only, agent: Only}]\n"
	return u.write("team.yaml", fmt.Sprintf(format, u.url))
}

func getsTheAnswerFromATeam(u frameworkUser) {
	got := u.home.lines(u, "", "team", "run", "--file", u.writeTeam(), "--text", "weather")[0]
	merged := got.Get("answer").Str()

	if got.Get("state").Str() != "completed" || strings.Count(merged, forecast) != 1 || strings.Contains(merged, "brief") {
		u.Errorf("it gave %s", got)
	}
}

func approvesThroughAServedTeam(u frameworkUser) {
	ownHome := "A2ADESK_HOME=" + string(u.home)
	lines := serve(u, isReady, "env", ownHome, headless, "serve", "team", u.writeTeam(), "--port", "0")
	_, u.url, _ = strings.Cut(lines[0], "\t")

	approvesAndRejects(u)
}

func seesThatAnApprovalWasIgnored(u frameworkUser) {
	u.url = u.ignoringURL
	booking := u.booking("ignored")

	u.expect(u.answer(u.send("delete "+booking), "--approve"), "delete_booking(booking: "+booking+") → no result")
	u.expectDeletions(booking, 0)
}
