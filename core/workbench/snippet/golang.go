package snippet

import (
	"fmt"
	"slices"
	"strings"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/protocol"
)

const (
	goSDK    = "github.com/a2aproject/a2a-go/v2"
	goIndent = "\t"
)

var goSyntax = syntax{
	quote:        quoteGo,
	key:          func(code, _ string) string { return code },
	null:         "nil",
	trueWord:     "true",
	falseWord:    "false",
	objectHead:   "map[string]any{",
	arrayHead:    "[]any{",
	arrayTail:    "}",
	numberFormat: "json.Number(%s)",
	exactFormat:  "json.Number(%s)",
	base64Format: "base64.StdEncoding.EncodeToString([]byte(%s))",
	escapeFormat: "url.QueryEscape(%s)",
}

var goBindings = map[card.Binding]string{
	card.JSONRPC: "a2a.TransportProtocolJSONRPC",
	card.REST:    "a2a.TransportProtocolHTTPJSON",
	card.GRPC:    "a2a.TransportProtocolGRPC",
}

// goWriter writes the request as the SDK's own types.
type goWriter struct {
	*literals
	imports []string
}

func writeGo(p *plan) (string, error) {
	w := &goWriter{literals: newLiterals(p, goSyntax)}
	out := w.newProgram()
	w.keepsDigits = !out.IsGRPC && !p.target.UsesLegacyProtobuf()

	out.Request = w.request().within("request := ", "").layOut(goIndent, 1)

	headers := unlessEmpty(group("a2aclient.ServiceParams{", "", "}", w.headers("{", "}")...)).broken()
	headers = headers.within("ctx := a2aclient.AttachServiceParams(context.Background(), ", ")")
	out.Headers = statement(headers, goIndent, 1)

	out.Interface = group("endpoint := &a2a.AgentInterface{", "", "}",
		atom("URL: "+w.address()),
		atom("ProtocolBinding: "+goBindings[p.target.Binding]),
		atom("ProtocolVersion: "+w.quote(string(p.target.Dialect()))),
	).broken().layOut(goIndent, 1)

	out.AllowsCreated = p.isLegacy() && p.target.Binding == card.REST
	out.Transport = w.transport(out)
	out.Imports = w.importLines(out)
	out.Comment = p.comment("//",
		"Needs Go 1.26 or later. Save it as main.go in a new folder, and run:",
		"go mod init send && go mod tidy && go run .",
	)

	return fill(Go, out)
}

func field(name string, value expr) expr { return value.within(name+": ", "") }

func (w *goWriter) request() expr {
	p := w.plan
	message := p.message

	parts := make([]expr, len(message.Parts))
	for i, part := range message.Parts {
		parts[i] = w.part(part)
	}

	return group("&a2a.SendMessageRequest{", "", "}",
		field("Tenant", w.optionalText(p.tenant())),
		group("Message: &a2a.Message{", "", "}",
			atom("ID: a2a.NewMessageID()"),
			atom("Role: a2a.MessageRoleUser"),
			field("ContextID", w.optionalText(message.ContextID)),
			field("TaskID", w.taskID(message.TaskID)),
			group("Parts: a2a.ContentParts{", "", "}", parts...),
			field("Metadata", w.json(message.Metadata)),
			field("Extensions", w.texts("[]string{", "}", message.Extensions)),
			field("ReferenceTasks", w.taskIDs(message.References)),
		).broken(),
		field("Config", w.configuration()),
		field("Metadata", w.json(p.requestMetadata)),
	)
}

func (w *goWriter) taskID(id string) expr {
	if hasMarker(id) { // Only a constant takes the type by itself.
		return w.optionalText(id).within("a2a.TaskID(", ")")
	}

	return w.optionalText(id)
}

func (w *goWriter) taskIDs(ids []string) expr {
	items := make([]expr, len(ids))
	for i, id := range ids {
		items[i] = w.taskID(id)
	}

	return unlessEmpty(group("[]a2a.TaskID{", "", "}", items...))
}

func (w *goWriter) part(part protocol.Part) expr {
	var content expr

	switch part.Kind {
	case protocol.TextPart:
		content = atom("a2a.Text(" + w.text(part.Content) + ")")
	case protocol.LinkPart:
		content = atom("a2a.URL(" + w.text(part.Content) + ")")
	case protocol.FilePart:
		content = atom("a2a.Raw(readFile(" + w.text(part.Content) + "))")
	case protocol.DataPart:
		content = w.data(part.Content).within("a2a.Data{Value: ", "}")
	}

	return group("{", "", "}",
		field("Content", content),
		field("MediaType", w.optionalText(part.MediaType)),
		field("Filename", w.optionalText(part.Filename)),
		field("Metadata", w.json(part.Metadata)),
	)
}

// data is the JSON itself where the SDK takes that, because a map loses the order of its keys.
func (w *goWriter) data(text string) expr {
	if !w.keepsDigits || w.plan.isLegacy() || hasMarker(text) || !fitsInBackquotes(text) {
		return w.json(text)
	}

	const margin = "\t\t\t\t\t"
	indented := strings.ReplaceAll(jsondoc.Indent(text), "\n", "\n"+margin)

	raw := atom("json.RawMessage(`" + indented + "`)")
	if strings.Contains(indented, "\n") {
		return raw.broken()
	}

	return raw
}

func (w *goWriter) configuration() expr {
	p := w.plan

	fields := []expr{field("AcceptedOutputModes", w.texts("[]string{", "}", p.options.OutputModes))}
	if length := p.options.HistoryLength; length != nil {
		fields = append(fields, atom(fmt.Sprintf("HistoryLength: new(%d)", *length)))
	}
	if p.returnsImmediately() {
		fields = append(fields, atom("ReturnImmediately: true"))
	}

	return unlessEmpty(group("&a2a.SendMessageConfig{", "", "}", fields...))
}

// transport gives the SDK the default HTTP client, since its own gives up on a task after three minutes.
func (w *goWriter) transport(out program) string {
	p := w.plan
	if p.target.Binding == card.GRPC {
		return w.grpcTransport()
	}

	name := "JSONRPC"
	if p.target.Binding == card.REST {
		name = "REST"
	}

	w.imports = append(w.imports, "net/http")
	if !p.isLegacy() {
		return "a2aclient.With" + name + "Transport(http.DefaultClient)"
	}

	w.imports = append(w.imports, goSDK+"/a2acompat/a2av0")

	client := "http.DefaultClient"
	if out.AllowsCreated {
		client = "&http.Client{Transport: createdIsOK{}}"
	}

	return "a2av0.With" + name + "Transport(a2av0." + name + "TransportConfig{Client: " + client + "})"
}

func (w *goWriter) grpcTransport() string {
	const grpc = "google.golang.org/grpc"

	version := "v1"
	if w.plan.isLegacy() {
		version = "v0"
	}

	credentials := "insecure.NewCredentials()"
	credentialsPackage := grpc + "/credentials/insecure"
	if w.plan.usesTLS() {
		credentials = "credentials.NewTLS(nil)"
		credentialsPackage = grpc + "/credentials"
	}

	w.imports = append(w.imports, grpc, credentialsPackage, goSDK+"/a2agrpc/"+version)
	return "a2agrpc.WithGRPCTransport(grpc.WithTransportCredentials(" + credentials + "))"
}

// importLines has the standard library in a group of its own.
func (w *goWriter) importLines(out program) string {
	always := []string{"context", "encoding/json", "fmt", "log", goSDK + "/a2a", goSDK + "/a2aclient"}
	paths := slices.Concat(w.imports, always)
	add := func(isNeeded bool, path string) {
		if isNeeded {
			paths = append(paths, path)
		}
	}

	add(out.ReadsVariables || out.ReadsFiles, "os")
	add(out.Waits, "time")
	add(w.used[w.base64Format], "encoding/base64")
	add(w.used[w.escapeFormat], "net/url")

	var standard, others string
	for _, path := range slices.Sorted(slices.Values(paths)) {
		switch {
		case strings.Contains(path, "/a2agrpc/"):
			others += "\n\ta2agrpc " + w.quote(path)
		case strings.Contains(path, "."):
			others += "\n\t" + w.quote(path)
		default:
			standard += "\t" + w.quote(path) + "\n"
		}
	}

	return standard + others
}
