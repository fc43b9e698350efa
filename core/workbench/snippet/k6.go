package snippet

import (
	"cmp"
	"crypto/rand"
	"encoding/base64"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"a2adesk/core/check/load"
	"a2adesk/core/connect/client"
	"a2adesk/core/run"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/protocol"
)

// k6 is not among the Languages, because its script needs a load as well as a request.
const k6 Language = "k6"

const (
	// k6Base stands for the interface's address while a call is encoded, since the true one may have markers.
	k6Base           = "http://agent.invalid"
	k6PollInterval   = 200 * time.Millisecond
	k6LongestDefault = 24 * time.Hour
)

// k6Script is what the template is filled with. Each string is code.
type k6Script struct {
	Comment string
	Options string
	Headers string
	Files   []string
	SendURL string
	Body    string
	// PollURL is empty if the script does not wait for the task.
	PollURL    string
	PollMethod string
	PollBody   string

	TimeoutMS   int64
	PollSeconds float64

	ReadsVariables bool
	UsesBase64     bool
	HasExact       bool
	Streams        bool
}

// WriteK6 returns a k6 script that puts a load on the agent. It sends what our own encoder does, and expects each task
// to complete. The plan must be complete.
func WriteK6(source Source, loadPlan load.Plan, thresholds load.Thresholds) (Program, error) {
	p, err := newPlan(source, k6)
	if err != nil {
		return Program{}, err
	}

	k6Syntax := javaScriptSyntax
	k6Syntax.exactFormat = "exact(%s)"
	k6Syntax.base64Format = "encoding.b64encode(%s)"

	w := k6Writer{literals: newLiterals(p, k6Syntax)}
	w.keepsDigits = true
	w.script = k6Script{
		TimeoutMS:   loadPlan.TaskTimeout.Milliseconds(),
		PollSeconds: cmp.Or(source.Setup.PollInterval, k6PollInterval).Seconds(),
		Streams:     p.delivery == run.Stream,
	}

	if err := w.addSend(); err != nil {
		return Program{}, err
	}
	if err := w.addPoll(); err != nil {
		return Program{}, err
	}

	options := w.object(
		w.member("scenarios", w.object(w.member("load", w.scenario(loadPlan)))),
		w.member("thresholds", w.thresholds(thresholds)),
	)

	script := w.script
	script.Options = statement(options.broken().within("export const options = ", ";"), javaScriptIndent, 0)
	script.ReadsVariables = p.secrets.variables != nil
	script.UsesBase64 = w.used[w.base64Format]
	script.HasExact = w.used[w.exactFormat]
	script.Comment = p.comment("//", "Needs k6 1.0 or later. Save it as load.js, and run: k6 run load.js")

	code, err := fill(k6, script)
	return Program{Language: k6, Code: code, Variables: p.secrets.variables, Notes: p.notes}, err
}

type k6Writer struct {
	*literals
	script k6Script
}

func (w *k6Writer) addSend() error {
	p := w.plan
	call := protocol.Call{
		Operation:         protocol.Send,
		Message:           p.message,
		RequestMetadata:   p.requestMetadata,
		Options:           p.options,
		ReturnImmediately: p.returnsImmediately(),
	}
	if p.delivery == run.Stream {
		call.Operation = protocol.Stream
	}

	call.Message.ID = marker(expression, "crypto.randomUUID()")
	call.Message.FromUser = true
	call.Message.Parts = slices.Clone(call.Message.Parts)

	var encodedFiles []string
	for i, part := range call.Message.Parts {
		if part.Kind != protocol.FilePart {
			continue
		}

		file := marker(expression, fmt.Sprintf("files[%d]", len(w.script.Files)))
		call.Message.Parts[i].Content = file
		encodedFiles = append(encodedFiles, base64.StdEncoding.EncodeToString([]byte(file)), file)
		w.script.Files = append(w.script.Files, w.apply(w.base64Format, "open("+w.text(part.Content)+`, "b")`))
	}

	request, err := w.encode(call)
	if err != nil {
		return err
	}

	w.addHeaders(request)
	w.script.SendURL = w.addressOf(request.URL)
	w.script.Body = w.bodyOf(strings.NewReplacer(encodedFiles...).Replace(request.Body))

	return nil
}

func (w *k6Writer) addPoll() error {
	if w.plan.delivery == run.Async {
		return nil
	}

	id := rand.Text() // A marker would be escaped in a path.
	request, err := w.encode(protocol.Call{Operation: protocol.GetTask, TaskID: id, Options: w.plan.options})
	if err != nil {
		return err
	}

	withMarker := strings.NewReplacer(id, marker(expression, "id"))
	w.script.PollMethod = w.quote(request.Method)
	w.script.PollURL = w.addressOf(withMarker.Replace(request.URL))
	w.script.PollBody = w.bodyOf(withMarker.Replace(request.Body))

	return nil
}

func (w *k6Writer) encode(call protocol.Call) (client.Request, error) {
	target := w.plan.target
	target.URL = k6Base

	return target.Encode(call)
}

// addHeaders puts the protocol's headers before those of the sign-in, which may replace them.
func (w *k6Writer) addHeaders(request client.Request) {
	own := &w.plan.signIn
	given := own.headers

	own.headers = nil
	for _, name := range slices.Sorted(maps.Keys(request.Header)) {
		own.set(name, request.Header.Get(name))
	}
	for _, header := range given {
		own.set(header.Name, header.Value)
	}

	headers := w.object(w.headers("", "")...)
	w.script.Headers = statement(headers.within("const headers = ", ";"), javaScriptIndent, 0)
}

// addressOf joins the interface's address with the path and the query of an encoded call.
func (w *k6Writer) addressOf(encoded string) string {
	path, callQuery, _ := strings.Cut(strings.TrimPrefix(encoded, k6Base), "?")
	address, ownQuery, _ := strings.Cut(w.plan.target.URL, "?")

	if path != "" {
		address = strings.TrimSuffix(address, "/") + path
	}
	if query := strings.Trim(ownQuery+"&"+callQuery, "&"); query != "" {
		address += "?" + query
	}

	return w.withQueryKeys(address)
}

func (w *k6Writer) bodyOf(body string) string {
	if body == "" {
		return ""
	}

	return statement(w.json(body).within("return ", ";"), javaScriptIndent, 1)
}

func (w *k6Writer) scenario(p load.Plan) expr {
	number := func(name string, n int) expr { return w.member(name, atom(strconv.Itoa(n))) }
	text := func(name, value string) expr { return w.member(name, w.optionalText(value)) }
	duration := func(name string, d time.Duration) expr { return text(name, d.Round(time.Millisecond).String()) }

	lastTasks := duration("gracefulStop", p.TaskTimeout)

	switch {
	case p.Rate > 0:
		// k6 takes a whole number of tasks in a unit of time.
		unit := time.Second
		if p.Rate != math.Trunc(p.Rate) {
			unit *= 1000
		}

		length := time.Duration(float64(p.Count) / p.Rate * float64(time.Second))
		if p.Count == 0 || (p.Duration > 0 && p.Duration < length) {
			length = p.Duration
		}

		return w.object(
			text("executor", "constant-arrival-rate"),
			number("rate", max(int(math.Round(p.Rate*unit.Seconds())), 1)),
			duration("timeUnit", unit),
			duration("duration", max(length, time.Second)),
			number("preAllocatedVUs", min(p.Users, int(math.Ceil(p.Rate)))),
			number("maxVUs", p.Users),
			lastTasks,
		)

	case p.Count > 0:
		return w.object(
			text("executor", "shared-iterations"),
			number("vus", min(p.Users, p.Count)),
			number("iterations", p.Count),
			duration("maxDuration", max(cmp.Or(p.Duration, k6LongestDefault), time.Second)),
			lastTasks,
		)

	default:
		return w.object(
			text("executor", "constant-vus"),
			number("vus", p.Users),
			duration("duration", max(p.Duration, time.Second)),
			lastTasks,
		)
	}
}

// thresholds always has one that fails if no task succeeded, as our own load does.
func (w *k6Writer) thresholds(t load.Thresholds) expr {
	number := func(value float64) string { return strconv.FormatFloat(value, 'g', 10, 64) }

	checks := []string{"rate>0"}
	var errors, times []string

	switch limit := t.MaxErrors; {
	case limit == nil:
	case limit.IsPercentage:
		checks = append(checks, "rate>="+number(1-limit.Value/100))
	default:
		errors = []string{"count<=" + number(limit.Value)}
	}

	if t.MaxP95 > 0 {
		times = []string{"p(95)<=" + number(t.MaxP95.Seconds()*1000)}
	}

	return w.object(
		w.member("checks", w.texts("[", "]", checks)),
		w.member("task_errors", w.texts("[", "]", errors)),
		w.member("iteration_duration", w.texts("[", "]", times)),
	)
}

// obstacleToK6 is like obstacleTo.
func obstacleToK6(target client.Target, source Source) string {
	isFile := func(part protocol.Part) bool { return part.Kind == protocol.FilePart }
	encodesFilesTwice := target.UsesLegacyProtobuf() &&
		cmp.Or(source.Setup.Options.FileBytes, target.FileBytes) != protocol.RawBytes

	switch {
	case target.Binding != card.JSONRPC && target.Binding != card.REST:
		return "speaks only the JSON-RPC and REST bindings"
	case target.Dialect() == protocol.V01:
		return "does not speak A2A 0.1"
	case encodesFilesTwice && slices.ContainsFunc(source.Outgoing.Message.Parts, isFile):
		return "sends a file in a form that this agent may not read on this binding of 0.3"
	default:
		return ""
	}
}
