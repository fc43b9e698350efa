package snippet

import (
	"cmp"
	"embed"
	"net"
	"strconv"
	"strings"
	"sync"
	"text/template"

	"a2adesk/core/run"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/protocol"
)

//go:embed templates
var templateFiles embed.FS

// templates have their own delimiters, because Go code has double braces.
var templates = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Delims("<%", "%>").ParseFS(templateFiles, "templates/*.tmpl"))
})

// program is what a template is filled with. Each string is code.
type program struct {
	Comment   string
	Imports   string
	Request   string
	Headers   string
	Interface string
	// Transport is what the SDK needs to speak the binding.
	Transport string
	// Tenant is empty if there is none.
	Tenant string

	ReadsVariables bool
	ReadsFiles     bool
	IsGRPC         bool
	Streams        bool
	// Waits is set if the program polls a task that the reply shows unfinished.
	Waits bool
	// AllowsCreated is set if the program has to keep its SDK from failing on the status 201.
	AllowsCreated bool
}

func (l *literals) newProgram() program {
	p := l.plan

	return program{
		Tenant:         l.optionalText(p.tenant()).head,
		ReadsVariables: p.secrets.variables != nil,
		ReadsFiles:     p.hasFile(),
		IsGRPC:         p.target.Binding == card.GRPC,
		Streams:        p.delivery == run.Stream,
		Waits:          p.delivery != run.Stream && p.delivery != run.Async,
	}
}

func fill[T program | k6Script](language Language, fields T) (string, error) {
	var code strings.Builder
	err := templates().ExecuteTemplate(&code, string(language)+".tmpl", fields)

	return code.String(), err
}

func (p *plan) usesTLS() bool { return p.address.Scheme == "https" }

func (p *plan) hostAndPort() string {
	port := "80"
	if p.usesTLS() {
		port = "443"
	}

	return net.JoinHostPort(p.address.Hostname(), cmp.Or(p.address.Port(), port))
}

// wireRequest writes the request in the JSON form of 1.0, which the Python and JavaScript SDKs read for any version.
type wireRequest struct {
	*literals
	newID string
	// fileFormat gives the base64 text of the file at a path.
	fileFormat string
	// keepsDataDigits is like keepsDigits, for data parts alone.
	keepsDataDigits bool
}

func (w wireRequest) expr() expr {
	p := w.plan
	message := p.message

	parts := make([]expr, len(message.Parts))
	for i, part := range message.Parts {
		parts[i] = w.part(part)
	}

	return w.object(
		w.member("tenant", w.optionalText(p.tenant())),
		w.member("message", w.object(
			w.member("messageId", atom(w.newID)),
			w.member("role", w.optionalText("ROLE_USER")),
			w.member("contextId", w.optionalText(message.ContextID)),
			w.member("taskId", w.optionalText(message.TaskID)),
			w.member("parts", group("[", "", "]", parts...)),
			w.member("metadata", w.json(message.Metadata)),
			w.member("extensions", w.texts("[", "]", message.Extensions)),
			w.member("referenceTaskIds", w.texts("[", "]", message.References)),
		).broken()),
		w.member("configuration", w.configuration()),
		w.member("metadata", w.json(p.requestMetadata)),
	)
}

func (w wireRequest) part(part protocol.Part) expr {
	var content expr

	switch part.Kind {
	case protocol.TextPart:
		content = w.member("text", atom(w.text(part.Content)))
	case protocol.LinkPart:
		content = w.member("url", atom(w.text(part.Content)))
	case protocol.FilePart:
		content = w.member("raw", atom(w.apply(w.fileFormat, w.text(part.Content))))
	case protocol.DataPart:
		forData := *w.literals
		forData.keepsDigits = w.keepsDataDigits
		content = w.member("data", forData.json(part.Content))
	}

	return w.object(
		content,
		w.member("mediaType", w.optionalText(part.MediaType)),
		w.member("filename", w.optionalText(part.Filename)),
		w.member("metadata", w.json(part.Metadata)),
	)
}

// configuration is zero if there is none.
func (w wireRequest) configuration() expr {
	p := w.plan

	members := []expr{w.member("acceptedOutputModes", w.texts("[", "]", p.options.OutputModes))}
	if length := p.options.HistoryLength; length != nil {
		members = append(members, w.member("historyLength", atom(strconv.Itoa(*length))))
	}
	if p.returnsImmediately() {
		members = append(members, w.member("returnImmediately", atom(w.trueWord)))
	}

	return unlessEmpty(w.object(members...))
}

// unlessEmpty is zero for a group with no items.
func unlessEmpty(e expr) expr {
	if e.items == nil {
		return expr{}
	}

	return e
}

// statement is empty for a zero expression.
func statement(e expr, indent string, depth int) string {
	if e.isZero() {
		return ""
	}

	return e.layOut(indent, depth)
}
