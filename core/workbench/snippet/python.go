package snippet

import (
	"slices"
	"strings"

	"a2adesk/core/spec/card"
)

const (
	pythonIndent     = "    "
	pythonFileFormat = "b64encode(Path(%s).read_bytes()).decode()"
)

var pythonSyntax = syntax{
	quote:        quotePython,
	key:          func(code, _ string) string { return code },
	null:         "None",
	trueWord:     "True",
	falseWord:    "False",
	objectHead:   "{",
	arrayHead:    "[",
	arrayTail:    "]",
	numberFormat: "float(%s)",
	base64Format: "b64encode((%s).encode()).decode()",
	escapeFormat: "quote_plus(%s)",
}

func writePython(p *plan) (string, error) {
	l := newLiterals(p, pythonSyntax)
	out := l.newProgram()

	request := wireRequest{literals: l, newID: "str(uuid4())", fileFormat: pythonFileFormat}
	out.Request = request.expr().within("request = ", "").layOut(pythonIndent, 1)
	out.Headers = statement(unlessEmpty(l.object(l.headers("", "")...)).within("headers = ", ""), pythonIndent, 1)

	binding := l.quote(string(p.target.Binding))
	out.Interface = group("interface = AgentInterface(", "", ")",
		atom("url="+l.address()),
		atom("protocol_binding="+binding),
		atom("protocol_version="+l.quote(string(p.target.Dialect()))),
	).broken().layOut(pythonIndent, 1)

	out.Transport = group("config = ClientConfig(", "", ")",
		atom("supported_protocol_bindings=["+binding+"]"),
		atom(pythonConnection(p)),
	).broken().layOut(pythonIndent, 1)

	install := `pip install "a2a-sdk>=1.1,<2"`
	if out.IsGRPC {
		install = `pip install "a2a-sdk[grpc]>=1.1,<2"`
	}

	out.Imports = pythonImports(l, out)
	out.Comment = p.comment("#", "Needs Python 3.10 or later: "+install)

	return fill(Python, out)
}

// pythonConnection lifts httpx's timeout of five seconds, within which few agents answer.
func pythonConnection(p *plan) string {
	switch {
	case p.target.Binding != card.GRPC:
		return "httpx_client=httpx.AsyncClient(timeout=None)"
	case p.usesTLS():
		return "grpc_channel_factory=lambda url: grpc.aio.secure_channel(url, grpc.ssl_channel_credentials())"
	default:
		return "grpc_channel_factory=grpc.aio.insecure_channel"
	}
}

func pythonImports(l *literals, out program) string {
	lines := []string{"import asyncio"}
	add := func(isNeeded bool, line string) {
		if isNeeded {
			lines = append(lines, line)
		}
	}

	add(out.ReadsVariables, "import os")
	add(true, "import sys")
	add(out.ReadsFiles || l.used[l.base64Format], "from base64 import b64encode")
	add(out.ReadsFiles, "from pathlib import Path")
	add(l.used[l.escapeFormat], "from urllib.parse import quote_plus")
	add(true, "from uuid import uuid4\n")
	add(out.IsGRPC, "import grpc")
	add(!out.IsGRPC, "import httpx")

	fromClient := []string{"ClientConfig", "create_client"}
	if out.Headers != "" {
		fromClient = slices.Insert(fromClient, 0, "ClientCallContext")
	}

	fromTypes := []string{"AgentCard", "AgentInterface", "SendMessageRequest", "TaskState"}
	if out.Waits {
		fromTypes = slices.Insert(fromTypes, 2, "GetTaskRequest")
	}

	add(true, "from a2a.client import "+strings.Join(fromClient, ", "))
	add(true, "from a2a.types import "+strings.Join(fromTypes, ", "))

	return strings.Join(lines, "\n")
}
