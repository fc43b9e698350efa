package snippet

import (
	"regexp"
	"strings"

	"a2adesk/core/spec/card"
)

const javaScriptIndent = "  "

var identifier = regexp.MustCompile(`^[A-Za-z_$][\w$]*$`)

var javaScriptSyntax = syntax{
	quote:         QuoteJavaScript,
	key:           javaScriptKey,
	null:          "null",
	trueWord:      "true",
	falseWord:     "false",
	objectHead:    "{",
	objectPadding: " ",
	arrayHead:     "[",
	arrayTail:     "]",
	numberFormat:  "Number(%s)",
	exactFormat:   "JSON.rawJSON(%s)",
	base64Format:  `Buffer.from(%s).toString("base64")`,
	escapeFormat:  "encodeURIComponent(%s)",
}

func javaScriptKey(code, text string) string {
	switch {
	case text == "" || text == "__proto__": // Without brackets, that would set the object's prototype.
		return "[" + code + "]"
	case identifier.MatchString(text):
		return text
	default:
		return code
	}
}

func writeJavaScript(p *plan) (string, error) {
	l := newLiterals(p, javaScriptSyntax)
	out := l.newProgram()

	// For 0.3, the SDK clones metadata, which loses a raw number. It leaves data alone.
	isJSON := !out.IsGRPC && !p.target.UsesLegacyProtobuf()
	l.keepsDigits = isJSON && !p.isLegacy()

	request := wireRequest{
		literals:        l,
		newID:           "randomUUID()",
		fileFormat:      `readFileSync(%s, "base64")`,
		keepsDataDigits: isJSON,
	}
	declaration := request.expr().within("const request = SendMessageRequest.fromJSON(", ");")
	out.Request = declaration.layOut(javaScriptIndent, 0)

	headers := unlessEmpty(l.object(l.headers("", "")...))
	out.Headers = statement(headers.within("const serviceParameters = ", ";"), javaScriptIndent, 0)

	out.Interface = group("supportedInterfaces: [", "", "],", l.object(
		l.member("url", atom(l.address())),
		l.member("protocolBinding", l.optionalText(string(p.target.Binding))),
		l.member("protocolVersion", l.optionalText(string(p.target.Dialect()))),
	)).layOut(javaScriptIndent, 1)

	factory := javaScriptFactory(p)
	out.Transport = "new " + factory + "(" + statement(javaScriptFactoryOptions(l), javaScriptIndent, 0) + ")"
	out.Imports = javaScriptImports(p, out, factory)

	install := "npm install @a2a-js/sdk@1"
	if out.IsGRPC {
		install += " @grpc/grpc-js @bufbuild/protobuf"
	}

	node := "20"
	if l.used[l.exactFormat] {
		node = "22"
	}

	out.Comment = p.comment("//",
		"Needs Node "+node+" or later: "+install,
		"Save it as send.mjs, and run: node send.mjs",
	)

	return fill(JavaScript, out)
}

func javaScriptFactory(p *plan) string {
	switch p.target.Binding {
	case card.GRPC:
		return "GrpcTransportFactory"
	case card.REST:
		return "RestTransportFactory"
	default:
		return "JsonRpcTransportFactory"
	}
}

func javaScriptFactoryOptions(l *literals) expr {
	p := l.plan

	var options []expr
	if p.isLegacy() {
		options = append(options, atom("legacyCompat: { enabled: true }"))
	}
	if p.target.Binding == card.GRPC && p.usesTLS() {
		options = append(options, atom("grpcChannelCredentials: credentials.createSsl()"))
	}

	return unlessEmpty(l.object(options...))
}

func javaScriptImports(p *plan, out program, factory string) string {
	var lines []string
	add := func(isNeeded bool, names, module string) {
		if isNeeded {
			lines = append(lines, "import { "+names+` } from "`+module+`";`)
		}
	}

	add(true, "randomUUID", "node:crypto")
	add(out.ReadsFiles, "readFileSync", "node:fs")
	add(out.Waits, "setTimeout as sleep", "node:timers/promises")
	add(true, "AgentCard, Part, SendMessageRequest, TaskState", "@a2a-js/sdk")
	add(!out.IsGRPC, "ClientFactory, "+factory, "@a2a-js/sdk/client")
	add(out.IsGRPC, "ClientFactory", "@a2a-js/sdk/client")
	add(out.IsGRPC, factory, "@a2a-js/sdk/client/grpc")
	add(out.IsGRPC && p.usesTLS(), "credentials", "@grpc/grpc-js")

	return strings.Join(lines, "\n")
}
