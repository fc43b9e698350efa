package storage

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"testing"
	"time"

	"go.uber.org/goleak"
	"pgregory.net/rapid"

	"a2adesk/core/connect/client"
	"a2adesk/core/run"
	"a2adesk/core/run/timeline"
	"a2adesk/core/spec/protocol"
)

// jobVariable makes the test binary a process that works on a store until it is killed.
const jobVariable = "A2ADESK_TEST_JOB"

func TestMain(m *testing.M) {
	if job := os.Getenv(jobVariable); job != "" {
		go work(job, os.Args[1], os.Args[2:])
		_, _ = io.Copy(io.Discard, os.Stdin) // It must not outlive its parent.
		os.Exit(1)
	}
	goleak.VerifyTestMain(m, goleak.IgnoreAnyFunction("github.com/dlclark/regexp2.runClock"))
}

func work(job, folder string, args []string) {
	fmt.Println("opening")
	s, err := Open(folder)
	for err == nil && job == "compact" {
		err = s.Compact(context.Background())
	}

	if err != nil {
		log.Fatal(err)
	}

	fmt.Println("open")
	if job == "record" {
		recordForEver(s)
	}
	if job != "follow" {
		return
	}

	runs, err := run.NewManager(client.New("test"), s)
	if err != nil {
		log.Fatal(err)
	}

	for _, script := range args[1:] {
		go follow(runs, args[0], script)
	}
}

// follow sends a message again and again, and reports each run's title, count of frames and the time as they arrive.
func follow(runs *run.Manager, url, script string) {
	for turn := 0; ; turn++ {
		title := fmt.Sprint(script, "/", turn)
		count := 0
		<-runs.Start(setupAt(url), say(title), func(news []timeline.News) {
			count += len(news)
			fmt.Println(title, count, time.Now().UnixNano())
		}).Done()
	}
}

func say(text string) (out run.Outgoing) {
	out.Message.Parts = append(out.Message.Parts, protocol.Part{Content: text})
	return out
}

type child struct {
	*exec.Cmd
	lines *bufio.Scanner
}

// spawn returns once the child has printed a line.
func spawn(t rapid.TB, job, until string, args ...string) child {
	t.Helper()
	command := exec.Command(os.Args[0], args...)
	command.Env = append(os.Environ(), jobVariable+"="+job)
	command.Stderr = os.Stderr
	_, err := command.StdinPipe()
	must(t, err)
	out, err := command.StdoutPipe()
	must(t, err)
	must(t, command.Start())
	c := child{command, bufio.NewScanner(out)}
	for c.lines.Scan() && c.lines.Text() != until {
		continue
	}

	return c
}

// kill returns when it did so, and what else the child had printed.
func (c child) kill(t rapid.TB, after time.Duration) (at time.Time, lines []string) {
	t.Helper()
	killed := make(chan time.Time, 1)
	time.AfterFunc(after, func() {
		killed <- time.Now()
		_ = c.Process.Kill() // If it has ended by itself, that is found below.
	})

	for c.lines.Scan() {
		lines = append(lines, c.lines.Text())
	}

	_ = c.Wait()
	if len(killed) == 0 {
		t.Fatal("the child ended by itself")
	}

	return <-killed, lines
}
