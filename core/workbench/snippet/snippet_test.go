package snippet_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/secret"
	"a2adesk/core/base/variable"
	"a2adesk/core/connect/auth"
	"a2adesk/core/connect/client"
	"a2adesk/core/run"
	"a2adesk/core/run/request"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/protocol"
	"a2adesk/core/testkit/texttest"
	"a2adesk/core/workbench/snippet"
)

const address = "https://agent.example"

func target(binding card.Binding, version string) client.Target {
	return client.Target{Interface: card.Interface{URL: address + "/a2a", Binding: binding, Version: version}}
}

func sourceOf(parts ...protocol.Part) snippet.Source {
	source := snippet.Source{Profile: auth.Profile{AccountID: address}}
	source.Setup = run.Setup{Agent: "Hotels", Target: target(card.JSONRPC, "1.0"), Delivery: run.Stream}
	source.Outgoing.Message.Parts = parts

	return source
}

func data(text string) protocol.Part { return request.DataPart(jsondoc.MustParse(text)) }

func write(t rapid.TB, source snippet.Source, language snippet.Language) snippet.Program {
	t.Helper()

	program, err := snippet.Write(source, language)
	if err != nil {
		t.Fatalf("%s: %v", language, err)
	}

	return program
}

func namesOf(program snippet.Program) string {
	var names []string
	for _, v := range program.Variables {
		names = append(names, v.Name)
	}

	return strings.Join(names, " ")
}

func TestNoSecretIsInTheCode(t *testing.T) {
	const hidden = "Zq8hunter2Xv41Lm77Pk"
	signIn := func(c auth.Credential) func(*snippet.Source) {
		return func(s *snippet.Source) { s.Profile.Put(c.WithSecret(hidden)) }
	}
	send := func(part protocol.Part) func(*snippet.Source) {
		return func(s *snippet.Source) { s.Outgoing.Message.Parts = []protocol.Part{part} }
	}

	for _, c := range []struct {
		where    string
		put      func(*snippet.Source)
		variable string
	}{
		{"a bearer token", signIn(auth.Credential{Slot: card.BearerSlot}), "A2A_ACCESS_TOKEN"},
		{"Basic", signIn(auth.Credential{Slot: card.BasicSlot, User: "ada"}), "A2A_PASSWORD"},
		{"a key in the query", signIn(auth.Credential{Slot: card.Slot{In: card.InQuery, Name: "key"}}), "A2A_KEY"},
		{"a cookie", signIn(auth.Credential{Slot: card.Slot{In: card.InCookie, Name: "sid"}}), "A2A_SID"},
		{
			"a custom header",
			signIn(auth.Credential{Slot: card.Slot{In: card.InHeader, Name: "X-Session"}, Extra: true}),
			"A2A_SESSION",
		},
		{"the text", send(request.TextPart("Use password=" + hidden)), "A2A_PASSWORD"},
		{"the data", send(data(`{"login":{"apiKey":"` + hidden + `"}}`)), "A2A_API_KEY"},
		{"a stored copy", send(data(`{"pin":"` + secret.Masked + `"}`)), "A2A_PIN"},
		{"a link", send(protocol.Part{Kind: protocol.LinkPart, Content: address + "/f?token=" + hidden}), "A2A_TOKEN"},
		{"the address", func(s *snippet.Source) { s.Setup.Target.URL += "?api_key=" + hidden }, "A2A_API_KEY"},
		{
			"the metadata",
			func(s *snippet.Source) { s.Outgoing.RequestMetadata = `{"token":"` + hidden + `"}` },
			"A2A_TOKEN",
		},
		{
			"a workspace's header",
			func(s *snippet.Source) { s.Headers = []snippet.Header{{Name: "X-Trace", Value: hidden}} },
			"A2A_X_TRACE",
		},
		{
			"a password field",
			func(s *snippet.Source) {
				s.Outgoing.Secrets = []string{hidden}
				s.Outgoing.Message.Parts = []protocol.Part{data(`{"word":"` + hidden + `"}`), request.TextPart(hidden)}
			},
			"A2A_WORD",
		},
	} {
		for _, language := range snippet.Languages {
			source := sourceOf(request.TextPart("Hello"))
			c.put(&source)

			program := write(t, source, language)
			hasSecret := strings.Contains(program.Code, hidden) || secret.IsMasked(program.Code)
			if hasSecret || namesOf(program) != c.variable || strings.Count(program.Code, c.variable) < 2 {
				t.Errorf("with a secret in %s, %s reads %q:\n%s", c.where, language, namesOf(program), program.Code)
			}
		}
	}
}

func TestAWorkspacesSecretIsNotRead(t *testing.T) {
	read := func() (string, error) {
		t.Error("the secret was read")
		return "", nil
	}
	variables := variable.NewSet(nil).With(
		variable.Variable{Name: "door code", ReadSecret: read},
		variable.Variable{Name: "user", Text: "Ada"},
	)

	req, err := request.Text("{{user}} has {{door code}}").Expand(snippet.StandIns(variables))
	if err != nil {
		t.Fatal(err)
	}

	source := sourceOf(req.Parts...)
	source.Outgoing.Secrets = req.Secrets

	for _, isApproved := range []bool{true, false} {
		source.MaySendSecrets = func(string) bool { return isApproved }

		program := write(t, source, snippet.Python)
		if !strings.Contains(program.Code, `"Ada has " + env("A2A_DOOR_CODE")`) {
			t.Errorf("got\n%s", program.Code)
		}
		if strings.Contains(program.Code, "You have not agreed") == isApproved {
			t.Errorf("with the approval %t, the notes are %q", isApproved, program.Notes)
		}
	}
}

// stringsIn returns the values of the string literals in a Go program, and how many declarations it has.
func stringsIn(t rapid.TB, code string) (values []string, declarations int) {
	file, err := parser.ParseFile(token.NewFileSet(), "main.go", code, 0)
	if err != nil {
		t.Fatalf("%v:\n%s", err, code)
	}

	for node := range ast.Preorder(file) {
		if literal, isLiteral := node.(*ast.BasicLit); isLiteral && literal.Kind == token.STRING {
			value, _ := strconv.Unquote(literal.Value)
			values = append(values, value)
		}
	}

	return values, len(file.Decls)
}

func TestAnyTextStaysTextInAGoProgram(t *testing.T) {
	_, usual := stringsIn(t, write(t, sourceOf(request.TextPart("Hello")), snippet.Go).Code)

	rapid.Check(t, func(t *rapid.T) {
		text := texttest.Awkward().Draw(t, "text")
		source := sourceOf(request.TextPart(text))
		source.Setup.Agent = texttest.Awkward().Draw(t, "the agent's name")
		source.Notes = []string{texttest.Awkward().Draw(t, "a note")}

		values, declarations := stringsIn(t, write(t, source, snippet.Go).Code)
		if !slices.Contains(values, text) || declarations != usual {
			t.Fatalf("it has %d declarations, and the strings %q", declarations, values)
		}
	})
}

func TestAnAgentsTextStaysInTheComment(t *testing.T) {
	withoutComment := func(program snippet.Program) string {
		lines := strings.Split(program.Code, "\n")
		isComment := func(line string) bool { return strings.HasPrefix(line, "#") || strings.HasPrefix(line, "//") }

		return strings.Join(slices.DeleteFunc(lines, isComment), "\n")
	}

	rapid.Check(t, func(t *rapid.T) {
		language := rapid.SampledFrom(snippet.Languages).Draw(t, "language")
		source := sourceOf(request.TextPart("Hello"))
		want := withoutComment(write(t, source, language))

		source.Setup.Agent = texttest.Awkward().Draw(t, "name")
		source.Notes = []string{texttest.Awkward().Draw(t, "note")}

		program := write(t, source, language)
		if withoutComment(program) != want || strings.ContainsAny(program.Code, "\r\u2028\u2029\u0085\x1b") {
			t.Fatalf("got %q", program.Code)
		}
	})
}

func TestAnInterfaceThatTheSDKLacksGivesWayOrIsRefused(t *testing.T) {
	source := sourceOf(request.TextPart("Hello"))
	source.Setup.Target = target(card.WebSocket, "1.0")

	if _, err := snippet.Write(source, snippet.Python); err == nil || !strings.Contains(err.Error(), "no WebSocket") {
		t.Errorf("got %v", err)
	}
	if code := write(t, source, snippet.Shell).Code; !strings.Contains(code, "--transport websocket") {
		t.Errorf("got\n%s", code)
	}

	source.Alternatives = []client.Target{source.Setup.Target, target(card.JSONRPC, "0.3"), target(card.REST, "1.0")}

	program := write(t, source, snippet.Python)
	if !strings.Contains(program.Code, `protocol_binding="HTTP+JSON"`) || len(program.Notes) != 1 {
		t.Errorf("got\n%s", program.Code)
	}
}

func TestALongNumberKeepsItsDigitsOrIsNoted(t *testing.T) {
	source := sourceOf(data(`{"id":12345678901234567890}`))

	for language, want := range map[snippet.Language]string{
		snippet.Python:     "does not send 12345678901234567890 exactly",
		snippet.JavaScript: `JSON.rawJSON("12345678901234567890")`,
		snippet.Go:         `"id": 12345678901234567890`,
		snippet.Shell:      `'{"id":12345678901234567890}'`,
	} {
		program := write(t, source, language)
		if !strings.Contains(program.Code+strings.Join(program.Notes, " "), want) {
			t.Errorf("got\n%s", program.Code)
		}
	}
}

func TestWhatDoesNotFitIsRefused(t *testing.T) {
	for _, c := range []struct {
		text     string
		language snippet.Language
		want     string
	}{
		{strings.Repeat("a", 2<<20), snippet.Python, "text and data in code"},
		{strings.Repeat("a", 200<<10), snippet.Shell, "too long for a command line"},
		{strings.Repeat("password="+secret.Masked+" ", 5000), snippet.Go, "limit of 100 secrets"},
		{"a\x00b", snippet.Shell, "NUL"},
	} {
		program, err := snippet.Write(sourceOf(request.TextPart(c.text)), c.language)
		if err == nil || !strings.Contains(err.Error(), c.want) || program.Code != "" {
			t.Errorf("want %q, got %v", c.want, err)
		}
	}
}

func TestALanguageIsReadAsPeopleTypeIt(t *testing.T) {
	for text, want := range map[string]snippet.Language{"Python": snippet.Python, "JS": snippet.JavaScript, "C": ""} {
		if got, err := snippet.ParseLanguage(" " + text); got != want || (err == nil) != (want != "") {
			t.Errorf("%q is %q: %v", text, got, err)
		}
	}
}
