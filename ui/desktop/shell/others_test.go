package shell_test

import (
	"context"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"

	"a2adesk/core/connect/client"
	"a2adesk/core/testkit/agenttest"
	"a2adesk/core/workbench"
	"a2adesk/storage"
	"a2adesk/ui/cli"
)

// homeVariable makes the test binary the command line, over the data folder that it names.
const homeVariable = "A2ADESK_TEST_COMMAND_HOME"

func init() {
	home := os.Getenv(homeVariable)
	if home == "" {
		return
	}

	go func() {
		_, _ = io.Copy(io.Discard, os.Stdin) // It must not outlive its parent.
		os.Exit(1)
	}()

	os.Exit(cli.Run(context.Background(), os.Args[1:], cli.Env{
		Stdin:      strings.NewReader(""),
		Stdout:     io.Discard,
		Stderr:     os.Stderr,
		DataFolder: home,
		OpenWorkbench: func(c *client.Client) (*workbench.Workbench, error) {
			store, err := storage.Open(home)
			if err != nil {
				return nil, err
			}
			return workbench.Open(store, c)
		},
	}))
}

// startProcess runs a command beside the window, in a process of its own.
func (d *desk) startProcess(args ...string) *exec.Cmd {
	process := exec.CommandContext(d.t.Context(), os.Args[0], args...)
	process.Env = append(os.Environ(), homeVariable+"="+d.home)
	process.Stderr = os.Stderr

	if _, err := process.StdinPipe(); err != nil {
		d.Fatal(err)
	}
	if err := process.Start(); err != nil {
		d.Fatal(err)
	}

	return process
}

func TestTheWindowShowsARunThatAnotherProcessRecords(t *testing.T) {
	results := make(chan string, 10)
	agent := agenttest.Start(t, agenttest.WithSkill(""), func(_ agenttest.Request, reply agenttest.Reply) {
		for {
			select {
			case result := <-results:
				reply.Stream(result)
			case <-reply.Disconnected:
				return
			}
		}
	})

	d := open(t, "")
	if err := d.startProcess("agents", "add", agent.URL).Wait(); err != nil {
		t.Fatal(err)
	}
	d.Sees("Stand-in")
	d.Clicks("Stand-in")

	sender := d.startProcess("send", "-a", agent.URL, "--stream", "--record", "--text", "From a terminal")
	results <- agenttest.Task("WORKING")
	d.Sees("From a terminal")
	d.Clicks("From a terminal")
	d.titled("Stand-in · working")

	chunks := agenttest.Chunks("It grows", " as it comes")
	results <- chunks[0]
	d.Sees("It grows", "In another window or command")
	d.DoesNotSee("Cancel task")

	results <- chunks[1]
	d.Sees("It grows as it comes")

	if err := sender.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	_ = sender.Wait() // It was killed.

	d.titled("Stand-in · interrupted")
	d.Sees("It grows as it comes", "Cancel task")
}
