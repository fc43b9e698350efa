//go:build e2e

package e2e

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"a2adesk/core/base/limit"
	"a2adesk/core/spec/protocol"
)

// BenchmarkLargeData measures each path that a data part takes. Its "times" is the peak resident memory above
// that of the same path with a tiny part, divided by the part's size.
func BenchmarkLargeData(b *testing.B) {
	const tiny = 100

	for _, path := range dataPaths() {
		for _, megabytes := range []int{2, 20, 60} {
			for _, shape := range dataShapes {
				size := min(megabytes*1e6, path.maxSize(shape))
				b.Run(fmt.Sprintf("%s/%dMB/%s", path.name, megabytes, shape.name), func(b *testing.B) {
					idle := path.run(newDataTrial(b, shape, tiny))

					var used usage
					for b.Loop() {
						used = path.run(newDataTrial(b, shape, size))
					}

					b.ReportMetric(0, "ns/op")
					b.ReportMetric(float64(size)/1e6, "part-MB")
					b.ReportMetric(float64(used.peak)/1e6, "peak-MB")
					b.ReportMetric(float64(used.peak-idle.peak)/float64(size), "times")
					b.ReportMetric((used.cpu - idle.cpu).Seconds(), "cpu-s")
				})
			}
		}
	}
}

type dataPath struct {
	name string
	run  func(*dataTrial) usage
}

// maxSize keeps a part within the limits of its path.
func (p dataPath) maxSize(shape dataShape) int {
	const margin = 0.98

	size := limit.Frame.Bytes
	if strings.HasPrefix(p.name, "send") {
		size = limit.Attachment.Bytes
	}
	if strings.Contains(p.name, "grpc") {
		size = min(size, int(float64(limit.Frame.Bytes)/protobufGrowth[shape.name]))
	}
	return int(margin * float64(size))
}

// protobufGrowth is how many times as large as its JSON each shape is in protobuf.
var protobufGrowth = map[string]float64{
	"digits": 5.5, "objects": 1.8, "strings": 1.2, "keys": 2.1, "text": 1, "nested": 3.2,
}

func dataPaths() []dataPath {
	paths := []dataPath{
		{"receive", receiveWith()},
		{"receive-json", receiveWith("-o", "json")},
		{"receive-stream", receiveWith("--stream")},
		{"receive-stream-json-record", receiveWith("--stream", "-o", "json", "--record")},
		{"receive-schema-record", receiveWith("--skill", "out", "--record")},
		{"send", sendWith()},
		{"send-schema-record", sendWith("--skill", "in", "--record")},
		{"window", (*dataTrial).showInWindow},
		{"mock", mockWith(protocol.V10, "plain")},
		{"mock-0.3-schema", mockWith(protocol.V03, "in")},
		{"team", teamWith()},
		{"team-json-record", teamWith("-o", "json", "--record")},
		{"suite", (*dataTrial).checkSuite},
		{"compare", compareWith()},
		{"compare-json", compareWith("-o", "json")},
		{"export", (*dataTrial).export},
		{"import", (*dataTrial).importExport},
	}

	for _, name := range []string{"jsonrpc-0.3", "rest-1.0", "rest-0.3", "grpc-1.0", "grpc-0.3"} {
		binding, version, _ := strings.Cut(name, "-")
		paths = append(paths,
			dataPath{"receive-" + name, receiveWith("--transport", binding, "--a2a-version", version, "-o", "json")},
			dataPath{"send-" + name, sendWith("--transport", binding, "--a2a-version", version)},
		)
	}
	return paths
}

// usage is what one process used.
type usage struct {
	peak int
	cpu  time.Duration
}

var peakPattern = regexp.MustCompile(`VmHWM:\s*(\d+) kB`)

// peakOf returns the peak resident memory of a process, or 0 once it has ended. The figure that wait returns
// would include the memory of this process, from before the exec.
func peakOf(process *os.Process) int {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", process.Pid))
	match := peakPattern.FindSubmatch(status)
	if match == nil {
		return 0
	}

	kilobytes, _ := strconv.Atoi(string(match[1]))
	return kilobytes << 10
}

// awaitUsage waits for a command that has been started.
func awaitUsage(command *exec.Cmd) (used usage, err error) {
	for peak := peakOf(command.Process); peak > 0; peak = peakOf(command.Process) {
		used.peak = peak
		time.Sleep(time.Millisecond)
	}

	err = command.Wait()
	used.cpu = command.ProcessState.UserTime() + command.ProcessState.SystemTime()
	return used, err
}

// dataTrial is one part on one path, with an agent and a data folder of its own.
type dataTrial struct {
	*testing.B
	home
	shape dataShape
	data  string
	agent *largeDataAgent
}

func newDataTrial(b *testing.B, shape dataShape, size int) *dataTrial {
	b.Helper()
	t := &dataTrial{B: b, home: home(b.TempDir()), shape: shape, data: shape.make(size, 0)}
	t.agent = startLargeDataAgent(b)
	t.agent.setData(t.data)
	return t
}

func (t *dataTrial) writeFile(name, content string) string {
	path := filepath.Join(string(t.home), name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// measure runs a subcommand, which must succeed without findings and print at least some number of bytes.
// It leaves those in the file "stdout".
func (t *dataTrial) measure(minOutput int, args ...string) usage {
	stdout, err := os.Create(t.writeFile("stdout", ""))
	if err != nil {
		t.Fatal(err)
	}
	defer stdout.Close()

	var stderr bytes.Buffer
	command := t.command(headless, args...)
	command.Stdout = stdout
	command.Stderr = &stderr
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}

	used, err := awaitUsage(command)
	printed, _ := stdout.Seek(0, io.SeekEnd)
	if err != nil || int(printed) < minOutput || strings.Contains(stderr.String(), "Finding:") {
		t.Fatalf("%q printed %d bytes: %v: %.500s", args, printed, err, &stderr)
	}
	return used
}

func receiveWith(flags ...string) func(*dataTrial) usage {
	return func(t *dataTrial) usage {
		return t.measure(len(t.data), append([]string{"send", "-a", t.agent.url, "--text", "go"}, flags...)...)
	}
}

// sendWith also gets the part back, in the task's history.
func sendWith(flags ...string) func(*dataTrial) usage {
	return func(t *dataTrial) usage {
		args := []string{"send", "-a", t.agent.url, "--data", t.writeFile("data.json", t.data)}
		return t.measure(1, append(args, flags...)...)
	}
}

func teamWith(flags ...string) func(*dataTrial) usage {
	const team = `{name: Large, request: go, members: [{agent: %q}], steps: [
  {id: give, agent: Large, skill: plain},
  {id: take, agent: Large, skill: take, take: {list: give/list}}]}`

	return func(t *dataTrial) usage {
		file := t.writeFile("team.yaml", fmt.Sprintf(team, t.agent.url))
		used := t.measure(len(t.data), append([]string{"team", "run", "--file", file}, flags...)...)

		answer, _ := os.ReadFile(filepath.Join(string(t.home), "stdout"))
		if !bytes.Contains(answer, fmt.Appendf(nil, "Received %d bytes", len(t.data)-len(`,"end":true`))) {
			t.Fatalf("the second step did not get the data: %.500s", answer)
		}
		return used
	}
}

func (t *dataTrial) checkSuite() usage {
	const suite = `cases: [{name: Large, skill: out, text: go, expect: {values: {/end: true}, outputSchema: true}}]`
	return t.measure(1, "check", "-a", t.agent.url, "--only", "suite", "--suite", t.writeFile("suite.yaml", suite))
}

func compareWith(flags ...string) func(*dataTrial) usage {
	return func(t *dataTrial) usage {
		receiveWith("--record")(t)
		t.agent.setData(t.shape.make(len(t.data), 1))
		receiveWith("--record")(t)
		return t.measure(1, append([]string{"history", "compare", "1", "2"}, flags...)...)
	}
}

func (t *dataTrial) export() usage {
	receiveWith("--record")(t)
	return t.measure(len(t.data), "history", "export")
}

func (t *dataTrial) importExport() usage {
	t.export()
	exported := filepath.Join(string(t.home), "stdout")

	t.home = home(t.TempDir())
	return t.measure(1, "history", "import", exported)
}

// mockWith posts the part itself, since the command line sends at most an attachment's size. The mock echoes it.
func mockWith(version protocol.Version, skill string) func(*dataTrial) usage {
	return func(t *dataTrial) usage {
		mock := t.command(headless, "serve", "card", t.writeFile("card.json", largeDataCard), "--port", "0")
		url := startMock(t.B, mock)

		call := protocol.Call{Operation: protocol.Send, Message: protocol.Message{
			ID:       "1",
			FromUser: true,
			Parts:    []protocol.Part{{Kind: protocol.DataPart, Content: t.data}},
			Metadata: `{"skillId":"` + skill + `"}`,
		}}
		body, _ := call.JSONRPC("1", version, "")

		response, err := http.Post(url+"?A2A-Version="+string(version), "application/json", strings.NewReader(body))
		if err != nil {
			t.Fatal(err)
		}
		defer response.Body.Close()

		reply, err := io.ReadAll(response.Body)
		if copies := bytes.Count(reply, []byte(`"end":true`)); copies != 2 || len(reply) < 2*len(t.data) {
			t.Fatalf("the history and the result should have the part: %v: %.500s", err, reply)
		}

		return stopAndMeasure(mock)
	}
}

func startMock(b *testing.B, mock *exec.Cmd) (url string) {
	b.Helper()
	stdout, err := mock.StdoutPipe()
	if err == nil {
		err = mock.Start()
	}
	if err != nil {
		b.Fatal(err)
	}
	b.Cleanup(func() { _ = mock.Process.Kill() })

	for !strings.HasPrefix(url, "http") {
		if _, err := fmt.Fscan(stdout, &url); err != nil {
			b.Fatal(err)
		}
	}
	return url
}

func stopAndMeasure(command *exec.Cmd) usage {
	peak := peakOf(command.Process)
	_ = command.Process.Signal(syscall.SIGKILL)

	used, _ := awaitUsage(command) // The error is the signal.
	used.peak = peak
	return used
}

// dataViews are the clicks that show each view of a result. The thread shows its table from the start.
var dataViews = [][2]string{
	{"1180", "251"}, {"1310", "458"}, // The row's JSON, and its raw frame.
	{"1075", "158"}, {"1270", "196"}, {"1125", "223"}, // The Result tab, its JSON, and the last page of that.
	{"1220", "158"}, {"1065", "386"}, {"1132", "386"}, {"1200", "470"}, // Traffic: its response, and the large frame.
}

func (t *dataTrial) showInWindow() usage {
	s := newScreen(t.B)
	s.start("light", "-a", t.agent.url)
	s.typeText("go")
	s.xdotool("key", "ctrl+Return")
	waitFor(t, "the run to complete", 10*time.Millisecond, s.completed)
	s.waitUntilIdle()

	for _, point := range dataViews {
		s.xdotool("mousemove", point[0], point[1], "click", "1")
		s.waitUntilIdle()
	}

	defer func() { s.app = nil }()
	return stopAndMeasure(s.app)
}

// waitUntilIdle waits for the app's background jobs, which change nothing on screen until they end.
func (s *screen) waitUntilIdle() {
	const maxIdleTicks = 2

	before := -1.0 - maxIdleTicks
	waitFor(s, "the app to be idle", 300*time.Millisecond, func() bool {
		ticks := s.proc("stat", 13) + s.proc("stat", 14)
		isIdle := ticks-before <= maxIdleTicks
		before = ticks
		return isIdle
	})
}
