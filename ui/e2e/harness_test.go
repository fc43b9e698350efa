//go:build e2e

// Package e2e tests and times the real binary: under Xvfb, and against the official SDKs' agents.
package e2e

import (
	"bufio"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"a2adesk/core/base/jsondoc"
)

// The programs under test, built once.
var binary, headless, baseline, loadServer string

func TestMain(m *testing.M) {
	folder, err := os.MkdirTemp("", "a2adesk-e2e")
	binary = filepath.Join(folder, "a2adesk")
	headless = filepath.Join(folder, "a2adesk-headless")
	baseline = filepath.Join(folder, "sdk-baseline")
	loadServer = filepath.Join(folder, "load-agent")

	build := func(cgo string, args ...string) {
		command := exec.Command("go", append([]string{"build"}, args...)...)
		command.Env = append(os.Environ(), "CGO_ENABLED="+cgo)
		command.Stderr = os.Stderr
		err = errors.Join(err, command.Run())
	}

	build("1", "-o", binary, "../..")
	build("0", "-o", headless, "-tags", "headless", "../..")
	build("0", "-o", baseline, "./testdata/sdk-baseline")
	build("0", "-o", loadServer, "./testdata/load-agent")
	if exec.Command("node", "-e", "process.exit(+(parseInt(process.versions.node) < 20))").Run() != nil {
		// The SDKs need the global crypto, which the Node of Debian 12 has only on request.
		err = errors.Join(err, os.Setenv("NODE_OPTIONS", "--experimental-global-webcrypto"))
	}

	code := 1
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
	} else {
		code = m.Run()
	}

	_ = os.RemoveAll(folder)
	os.Exit(code)
}

// serve starts a program for the length of the test, and returns its lines up to the one that says it is ready.
func serve(t testing.TB, ready func(line string) bool, name string, args ...string) (lines []string) {
	t.Helper()
	command := exec.Command(name, args...)
	stdout, err := command.StdoutPipe()
	if err == nil {
		err = command.Start()
	}
	if err != nil {
		t.Fatal(err)
	}

	t.Cleanup(func() {
		_ = command.Process.Signal(os.Interrupt)
		_ = command.Wait()
	})

	for scanner := bufio.NewScanner(stdout); scanner.Scan(); {
		lines = append(lines, scanner.Text())
		if ready(scanner.Text()) {
			return lines
		}
	}

	t.Fatalf("%s ended before it was ready: %q", name, lines)
	return nil
}

func firstLine(string) bool { return true }

// demoAgents returns each demo agent's URL by its name.
func demoAgents(t testing.TB) map[string]string {
	t.Helper()
	addresses := map[string]string{}
	for _, line := range serve(t, func(line string) bool { return line == "ready" }, headless, "serve", "demo", "--port", "0") {
		name, address, _ := strings.Cut(line, "\t")
		addresses[name] = address
	}
	return addresses
}

// interopAgent starts an agent of the official JavaScript SDK, "v1" or "v03".
func interopAgent(t testing.TB, version string) string {
	t.Helper()
	var listeners []net.Listener
	args := []string{filepath.Join("testdata", "interop", version, "agent.mjs")}
	for range 2 { // A free port for HTTP, and one for gRPC.
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			t.Fatal(err)
		}

		_, port, _ := net.SplitHostPort(listener.Addr().String())
		listeners = append(listeners, listener)
		args = append(args, port)
	}

	for _, listener := range listeners {
		_ = listener.Close()
	}

	return strings.TrimPrefix(serve(t, firstLine, "node", args...)[0], "ready ")
}

// home is a data folder.
type home string

func (h home) command(program string, args ...string) *exec.Cmd {
	command := exec.Command(program, args...)
	command.Env = append(os.Environ(), "A2ADESK_HOME="+string(h))
	return command
}

// lines runs a subcommand that must succeed, and parses the JSON that it prints whole or a line at a time.
func (h home) lines(t testing.TB, stdin string, args ...string) (values []*jsondoc.Value) {
	t.Helper()
	command := h.command(headless, append(args, "-o", "json")...)
	command.Stdin = strings.NewReader(stdin)
	output, err := command.Output()
	if err != nil {
		t.Fatalf("%q: %v: %s", args, err, output)
	}
	if whole, err := jsondoc.ParseFile(output); err == nil {
		return []*jsondoc.Value{whole}
	}

	for line := range strings.Lines(string(output)) {
		values = append(values, jsondoc.MustParse(line))
	}

	return values
}

func waitFor(t testing.TB, what string, pause time.Duration, condition func() bool) {
	t.Helper()
	for deadline := time.Now().Add(60 * time.Second); !condition(); time.Sleep(pause) {
		if time.Now().After(deadline) {
			t.Fatalf("still waiting for %s", what)
		}
	}
}
