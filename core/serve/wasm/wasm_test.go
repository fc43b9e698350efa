package wasm

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/google/go-cmp/cmp"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/limit"
	"a2adesk/core/spec/protocol"
	"a2adesk/core/testkit/official"
)

func TestTheModuleReadsA10MessageWhateverWasSpoken(t *testing.T) {
	agent, err := sharedGuest()
	if err != nil {
		t.Fatal(err)
	}

	file := a2a.NewRawPart([]byte{0, 255})
	file.MediaType = "model/x-odd"
	official.ForEachInterface(t, serve(t, agent), func(t *testing.T, c official.Client) {
		request := official.NewRequest("", a2a.NewTextPart("echo"), a2a.NewDataPart(map[string]any{"n": 1.5}), file)
		echoed, _ := json.Marshal(c.SendForTask(t, request, a2a.TaskStateCompleted).Artifacts[0].Parts[0].Data())
		var read a2a.Message
		if err := json.Unmarshal(echoed, &read); err != nil || read.ID != request.Message.ID || read.Role != a2a.MessageRoleUser {
			t.Fatalf("got %s, %v", echoed, err)
		}
		if diff := cmp.Diff(request.Message.Parts, read.Parts); diff != "" {
			t.Error(diff)
		}
	})
}

func TestStdoutIsDataOrTextOrAFile(t *testing.T) {
	for stdout, want := range map[string]protocol.Part{
		"{\"b\": 1.0}\n": {Kind: protocol.DataPart, Content: `{"b":1.0}`},
		"[1]":            {Kind: protocol.DataPart, Content: "[1]"},
		"42\n":           {Content: "42\n"},
		"{}\n{}\n":       {Content: "{}\n{}\n"},
		"caf\xe9":        {Kind: protocol.FilePart, Content: "caf\xe9", Filename: "result", MediaType: "application/octet-stream"},
	} {
		if got := outputPart(stdout, nil); got != want {
			t.Errorf("%q: got %+v", stdout, got)
		}
	}

	c := guest(t)
	if got := c.result("image"); got.MediaType != "image/png" || len(got.Raw()) != 8 {
		t.Errorf("got %+v", got)
	}

	task := c.SendForTask(t, textRequest("print"), a2a.TaskStateCompleted)
	if len(task.Artifacts) > 0 || statusText(task.Status) != "The module printed nothing." {
		t.Errorf("got %+v", task)
	}
}

func TestStderrIsProgressAndAFloodOfItIsThinned(t *testing.T) {
	c := guest(t)
	if got := updates(c.Stream(t, textRequest("lines 3"))); !slices.Equal(got, []string{"line 1", "line 2", "line 3"}) {
		t.Errorf("got %q", got)
	}

	got := updates(c.Stream(t, textRequest("lines 20000")))
	if len(got) > 250 || got[immediateLines-1] != "line 20" || got[len(got)-1] != "line 20000" {
		t.Errorf("got %q", got)
	}
}

func TestALineThatWasHeldBackComesWithoutAnother(t *testing.T) {
	reported := make(chan string)
	p := newProgressWriter(func(line string) { reported <- line })
	_, _ = p.Write([]byte(strings.Repeat("early\n", 2*immediateLines) + strings.Repeat("é", 10*maxLineLength) + "\n"))
	line := "early"
	for line == "early" {
		line = <-reported
	}

	if last := p.finish(); line != strings.Repeat("é", maxLineLength-1)+"…" || len(last) != keptLines {
		t.Errorf("got %q, and kept %d lines", line, len(last))
	}
}

func TestAFailureHasItsCodeAndLastLines(t *testing.T) {
	c := guest(t)
	c.wantFailure("panic", "The module exited with code 2.\npanic: on request\n")
	got := statusText(c.SendForTask(t, textRequest("fail"), a2a.TaskStateFailed).Status)
	if !strings.HasPrefix(got, "The module exited with code 3.\nfirst\n") || !strings.HasSuffix(got, "\nlast") || strings.Contains(got, "\x1b") {
		t.Errorf("got %q", got)
	}
}

func TestTheClockIsReal(t *testing.T) {
	c := guest(t)
	before := time.Now().Unix()
	slept, stamp, _ := strings.Cut(c.result("nap").Text(), " ")
	if now, _ := strconv.ParseInt(stamp, 10, 64); slept != "true" || now < before {
		t.Errorf("slept: %s, at %s", slept, stamp)
	}
}

func TestDataMustFitTheSkillThatIsNamedOrElseAny(t *testing.T) {
	agent, _ := open(t, write(t, program{}.String()), jsondoc.MustParse(`{"name": "Two", "skills": [
		{"id": "a", "inputSchema": {"type": "object", "properties": {"a": {"type": "string"}}, "required": ["a"]}},
		{"id": "b", "inputSchema": {"type": "object", "properties": {"b": {"type": "string"}}, "required": ["b"]}}]}`), longTimeLimit)
	c := dial(t, serve(t, agent))
	for _, step := range []struct {
		skill, key string
		state      a2a.TaskState
		want       string
	}{
		{"a", "a", a2a.TaskStateCompleted, ""},
		{"", "b", a2a.TaskStateCompleted, ""},
		{"b", "a", a2a.TaskStateRejected, "does not match the schema of b. /b"},
		{"", "c", a2a.TaskStateRejected, "does not match the schema of a. /a"},
		{"c", "a", a2a.TaskStateRejected, `has no skill "c"`},
	} {
		request := official.NewRequest("", a2a.NewDataPart(map[string]any{step.key: "x"}))
		request.Message.Metadata = map[string]any{"skillId": step.skill}
		if got := statusText(c.SendForTask(t, request, step.state).Status); !strings.Contains(got, step.want) {
			t.Errorf("%+v: got %q", step, got)
		}
	}
}

func TestAMessageThatIsTooDeepIsRejected(t *testing.T) {
	deep := json.RawMessage(strings.Repeat("[", limit.Depth) + strings.Repeat("]", limit.Depth))
	task := program{}.serve(t, longTimeLimit).SendForTask(t, official.NewRequest("", a2a.NewDataPart(deep)), a2a.TaskStateRejected)
	if got := statusText(task.Status); !strings.Contains(got, "limit of 256 levels") {
		t.Errorf("got %q", got)
	}
}
