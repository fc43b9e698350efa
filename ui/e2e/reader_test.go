//go:build e2e

package e2e

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"a2adesk/core/base/origin"
	"a2adesk/core/serve/demo"
	"a2adesk/core/testkit/manualtest"
)

// tools are all that a reader has besides a2adesk and the shell's own. None of them can reach a network.
var tools = []string{"cat", "cp", "cut", "grep", "head", "ls", "mkdir", "mv", "rm", "sed", "sh", "sleep", "tail", "tee", "wc"}

var defaultPorts = map[string]string{"demo": strconv.Itoa(demo.DefaultPort), "team": strconv.Itoa(demo.DefaultPort + 10)}

// reader pastes the manual's commands into one shell, in an empty folder and with an empty data folder.
type reader struct {
	*testing.T
	// bin is the shell's whole PATH, and logs has what each statement printed.
	bin, logs string
	shell     io.Writer
	codes     *bufio.Scanner
	// ports maps each port in the page to the free one that stands for it.
	ports map[string]string
	// served is the URL of the last agent that a serve command printed.
	served string
	// mentions is an address on another machine that the page names, and that nothing calls.
	mentions string
}

func newReader(t *testing.T) *reader {
	t.Helper()
	r := &reader{T: t, bin: t.TempDir(), logs: t.TempDir(), ports: map[string]string{}}
	folder := t.TempDir()
	for _, name := range []string{"a2adesk", "a2adesk-headless"} {
		r.must(os.Symlink(headless, filepath.Join(r.bin, name)))
		r.must(os.Symlink(headless, filepath.Join(folder, name))) // For ./a2adesk, as in a clone.
	}

	for _, name := range tools {
		path, err := exec.LookPath(name)
		r.must(err)
		r.must(os.Symlink(path, filepath.Join(r.bin, name)))
	}

	// The program uses a proxy for all but loopback, so nothing gets past this one.
	fence := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		t.Errorf("a command tried to reach %s", request.Host)
		w.WriteHeader(http.StatusForbidden)
	}))

	t.Cleanup(fence.Close)

	private := t.TempDir()
	shell := exec.Command("bash", "--norc", "-o", "pipefail")
	shell.Dir = folder
	shell.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	shell.Stderr = os.Stderr

	shell.Env = []string{
		"PATH=" + r.bin, "HOME=" + private, "TMPDIR=" + private, "A2ADESK_HOME=" + filepath.Join(private, "data"),
		"HTTP_PROXY=" + fence.URL, "HTTPS_PROXY=" + fence.URL,
		"DBUS_SESSION_BUS_ADDRESS=unix:path=" + filepath.Join(private, "no-bus"), // The developer's keychain stays out of it.
	}

	stdin, err := shell.StdinPipe()
	r.must(err)
	stdout, err := shell.StdoutPipe()
	r.must(err)
	r.must(shell.Start())
	r.shell = stdin
	r.codes = bufio.NewScanner(stdout)
	stop := func() { _ = syscall.Kill(-shell.Process.Pid, syscall.SIGKILL) } // With the servers that it started.
	patience := time.AfterFunc(time.Minute, stop)
	t.Cleanup(func() {
		patience.Stop()
		stop()
		_ = shell.Wait()
	})

	return r
}

func (r *reader) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

var (
	webAddress   = regexp.MustCompile(`\b(?:http|ws|grpc)s?://[^\s"']+`)
	loopbackPort = regexp.MustCompile(`(localhost|127\.0\.0\.1):\d+`)
	serveCommand = regexp.MustCompile(`\bserve (\w+)`)
	portFlag     = regexp.MustCompile(` --port[ =](\d+)`)
)

func isServeCall(words []string) bool {
	return manualtest.IsA2ADesk(words[0]) && slices.Index(words, "serve") == 1
}

// paste runs a block, and returns what it printed. It ends the test at a statement with the wrong exit code.
func (r *reader) paste(block manualtest.Block) (printed string) {
	for _, s := range block.Statements(r) {
		if i := slices.IndexFunc(s.Calls, func(call []string) bool { return neverRun[call[0]] != "" }); i >= 0 {
			r.Logf("%s is not run: %s", s.Location(), neverRun[s.Calls[i][0]])
			continue
		}

		r.useActualPorts(&s)
		if slices.ContainsFunc(s.Calls, isServeCall) {
			r.serve(s)
			continue
		}

		code, output := r.run(s, "")
		printed += output()
		if code != s.ExitCode {
			r.Fatalf("%s: %s\nexited %d, and the page promises %d. It printed:\n%s", s.Location(), s.Value, code, s.ExitCode, output())
		}
	}

	return printed
}

// useActualPorts gives a statement the ports that are really in use, and refuses one that names another machine.
func (r *reader) useActualPorts(s *manualtest.Statement) {
	for _, text := range webAddress.FindAllString(s.Value, -1) {
		if address, err := url.Parse(text); text != r.mentions && (err != nil || !origin.IsLoopback(address.Hostname())) {
			r.Fatalf("%s: %s is not on this machine. Put <!-- not run: REASON --> before the block.", s.Location(), text)
		}
	}

	s.Value = loopbackPort.ReplaceAllStringFunc(s.Value, func(address string) string {
		name, port, _ := strings.Cut(address, ":")
		if r.ports[port] == "" { // Whatever listens there is not the test's to call.
			r.Fatalf("%s: the page has served nothing on port %s", s.Location(), port)
		}
		return name + ":" + r.ports[port]
	})
}

// run returns a statement's exit code, and a way to read what it has printed so far.
func (r *reader) run(s manualtest.Statement, suffix string) (code int, output func() string) {
	log, err := os.CreateTemp(r.logs, "")
	r.must(err)
	r.must(log.Close())

	output = func() string {
		data, err := os.ReadFile(log.Name())
		r.must(err)
		return string(data)
	}

	_, err = fmt.Fprintf(r.shell, "{ %s\n} </dev/null >'%s' 2>&1 %s\necho $?\n", s.Value, log.Name(), suffix)
	r.must(err)
	if !r.codes.Scan() {
		r.Fatalf("%s: %s\ndid not end, or ended the shell. It printed:\n%s", s.Location(), s.Value, output())
	}

	code, err = strconv.Atoi(r.codes.Text())
	r.must(err)
	return code, output
}

var announced = regexp.MustCompile(`\t(http://\S+)\nready\n`)

// serve starts a server on a free port in place of the page's, and waits until it is ready.
func (r *reader) serve(s manualtest.Statement) {
	if s.BlocksLaterCommands {
		r.Fatalf("%s: a reader would never get past this server. End the line with &, or end the block.", s.Location())
	}

	port := defaultPorts[serveCommand.FindStringSubmatch(s.Value)[1]]
	if given := portFlag.FindStringSubmatch(s.Value); given != nil {
		port = given[1]
	}

	s.Value = serveCommand.ReplaceAllString(portFlag.ReplaceAllString(s.Value, ""), "$0 --port 0") + "; echo ended"
	_, output := r.run(s, "&")
	waitFor(r, s.Location(), 20*time.Millisecond, func() bool {
		return announced.MatchString(output()) || strings.HasSuffix(output(), "ended\n")
	})

	found := announced.FindStringSubmatch(output())
	if found == nil {
		r.Fatalf("%s did not start. It printed:\n%s", s.Location(), output())
	}

	address, err := url.Parse(found[1])
	r.must(err)
	r.served = found[1]
	r.ports[port] = address.Port()
}
