package snippet

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/origin"
	"a2adesk/core/connect/auth"
	"a2adesk/core/run"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/protocol"
)

var transportNames = map[card.Binding]string{
	card.JSONRPC:   "jsonrpc",
	card.REST:      "rest",
	card.GRPC:      "grpc",
	card.WebSocket: "websocket",
	card.Site:      "site",
}

var deliveryFlags = map[run.Delivery]string{
	run.Stream: "--stream",
	run.Async:  "--async",
	run.Poll:   "--poll",
	run.Push:   "--push",
}

// shellWriter writes an `a2adesk send` line. That names the interface and no card, so that it depends on no folder
// and on no saved agent.
type shellWriter struct {
	shellWords
	plan *plan
	// lines each have some flags.
	lines []string
}

func writeShell(p *plan) (string, error) {
	w := &shellWriter{plan: p}
	w.addTarget()
	w.addSignIn()

	command := "a2adesk send"
	if body := p.options.SiteBody; body != "" {
		command = "printf %s " + w.json(body) + " |\n" + command
		w.add("--body -")
	} else {
		w.addMessage()
	}

	w.addOptions()
	w.addVariables()

	return p.comment("#") + command + " " + strings.Join(w.lines, " \\\n  ") + "\n", w.err
}

// add makes a line of the flags that are not empty.
func (w *shellWriter) add(flags ...string) {
	flags = slices.DeleteFunc(flags, func(flag string) bool { return flag == "" })
	if len(flags) > 0 {
		w.lines = append(w.lines, strings.Join(flags, " "))
	}
}

// flag is empty if the value is.
func flag(name, value string, quote func(string) string) string {
	if value == "" {
		return ""
	}

	return requiredFlag(name, value, quote)
}

func requiredFlag(name, value string, quote func(string) string) string {
	if strings.HasPrefix(value, "-") {
		return name + "=" + quote(value)
	}

	return name + " " + quote(value)
}

func (w *shellWriter) addTarget() {
	target := w.plan.target

	var address strings.Builder
	for _, p := range split(target.URL) {
		if p.kind == literal { // The command would take braces for a variable.
			address.WriteString(strings.ReplaceAll(p.text, "{{", "%7B%7B"))
		} else {
			address.WriteString(marker(p.kind, p.text))
		}
	}

	w.add(flag("--endpoint", address.String(), w.plain))
	w.add(
		"--transport "+transportNames[target.Binding],
		flag("--a2a-version", protocol.WireVersion(target.Version), w.plain),
		flag("--tenant", target.Tenant, w.plain),
	)
}

func (w *shellWriter) addSignIn() {
	s := w.plan.signIn

	for _, h := range s.headers {
		token, isBearer := strings.CutPrefix(h.Value, "Bearer ")
		if isBearer && h.Name == "Authorization" && isMarker(token) {
			w.add("--token-env " + split(token)[0].text)
		} else {
			w.add(flag("-H", h.Name+": "+h.Value, w.expanded))
		}
	}

	for i, key := range s.query {
		if i == 0 {
			w.add(flag("--api-key-in", "query:"+key.Name, w.plain), flag("--api-key", key.Value, w.expanded))
		} else {
			w.plan.note("The command takes one key for the query. Add %s to the address.", key.Name)
		}
	}

	w.add(flag("--basic", s.basic, w.expanded))
	if s.aws != nil {
		w.add("--aws", flag("--aws-region", s.aws.Region, w.plain), flag("--aws-service", s.aws.Service, w.plain))
	}

	w.add(flag("--cert", s.tls.Certificate, w.plain), flag("--key", s.tls.Key, w.plain))
	w.add(flag("--ca-cert", s.tls.CA, w.plain))
	if s.tls.Insecure {
		w.add("--insecure")
	}
}

func (w *shellWriter) addMessage() {
	p := w.plan
	message := p.message

	for _, part := range message.Parts {
		w.addPart(part)
	}

	// --skill adds its id after the rest, as a send does.
	metadata, _ := jsondoc.Parse(message.Metadata)
	keys := metadata.Keys()
	if skill := metadata.Get("skillId").Str(); skill != "" && keys[len(keys)-1] == "skillId" {
		w.add(flag("--skill", skill, w.plain))
		metadata = metadata.With("skillId", nil)
	}
	if metadata.Len() > 0 {
		w.add(flag("--metadata", metadata.String(), w.json))
	}

	w.add(flag("--request-metadata", p.requestMetadata, w.json))
	w.add(flag("--constraints", p.options.Constraints, w.json))
	w.add(flag("--context-id", message.ContextID, w.plain))

	if message.TaskID != "" { // The data has been made ready for the task's question already.
		w.add(flag("--task-id", message.TaskID, w.plain), "--no-validate")
	}
	for _, uri := range message.Extensions {
		w.add(flag("--extension", uri, w.expanded))
	}
	for _, id := range message.References {
		w.add(flag("--reference", id, w.expanded))
	}
}

func (w *shellWriter) addPart(part protocol.Part) {
	var content string

	switch part.Kind {
	case protocol.TextPart:
		content = requiredFlag("--text", part.Content, w.expanded)
	case protocol.FilePart:
		content = flag("--file", part.Content, w.plain)
	case protocol.LinkPart:
		content = flag("--url", part.Content, w.expanded)
	case protocol.DataPart:
		content = "--data-part " + w.data(part.Content)
	}

	w.add(content, flag("--media-type", part.MediaType, w.plain), flag("--part-metadata", part.Metadata, w.json))
}

// data puts a space before a bare value such as 5, which could also be the name of a file in some folder.
func (w *shellWriter) data(text string) string {
	if strings.IndexAny(text, `{["`) == 0 {
		return w.json(text)
	}

	return w.plain(" " + text)
}

func (w *shellWriter) addOptions() {
	p := w.plan

	for _, mode := range p.options.OutputModes {
		if strings.ContainsAny(mode, `,"`) { // The flag reads its value as a line of CSV.
			mode = `"` + strings.ReplaceAll(mode, `"`, `""`) + `"`
		}
		w.add(flag("--accept", mode, w.plain))
	}

	if length := p.options.HistoryLength; length != nil {
		w.add("--history " + strconv.Itoa(*length))
	}
	if p.hasFile() && p.target.UsesLegacyProtobuf() {
		w.add(flag("--file-bytes", string(cmp.Or(p.options.FileBytes, p.target.FileBytes)), w.plain))
	}

	w.add(deliveryFlags[p.delivery])
}

func (w *shellWriter) addVariables() {
	p := w.plan

	for _, name := range w.secrets {
		w.add("--secret-env " + name)
	}

	// Typing an endpoint approves it, unless it is reached unencrypted over the network.
	hasCredentials := w.secrets != nil || p.signIn.headers != nil || p.signIn.aws != nil
	if hasCredentials && p.signIn.isApproved && !auth.IsSecure(p.address) {
		w.add(flag("--allow-origin", origin.Of(p.address), w.plain))
	}

	if w.hasEscapes && w.secrets == nil {
		w.add("--var _=")
		p.note("The empty variable makes the escaped braces mean the same in a workspace and outside one.")
	}
}
