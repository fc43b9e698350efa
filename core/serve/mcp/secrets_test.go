package mcp

import (
	"fmt"
	"net/http"
	"os"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/secret"
)

const (
	keyVariable = "WEATHER_API_KEY"
	madeUpKey   = "MADEUP-key-of-the-hidden-kind"
	madeUpToken = "MADEUP-token-of-the-hidden-kind"
)

// leak is what a careless server prints.
func leak() string { return fmt.Sprint("refused ", os.Getenv(keyVariable), " with ", os.Args[3:]) }

func leakyCommand(t *testing.T, mode string) Source {
	t.Setenv(keyVariable, madeUpKey)
	return Source{Command: append(command(mode).Command, "--token", madeUpToken, "--city", "Oslo")}
}

func assertMasked(t *testing.T, text string) {
	t.Helper()
	if strings.Contains(text, "MADEUP") || strings.Contains(text, "hidden-kind") || !strings.Contains(text, secret.Masked) {
		t.Errorf("got %s", text)
	}
}

func TestAServerThatFailsToStartLeaksNoCredential(t *testing.T) {
	remote := listen(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		http.Error(w, "unknown: "+r.URL.Query().Get("api_key"), http.StatusInternalServerError)
	}))

	for name, source := range map[string]Source{
		"on stderr":  leakyCommand(t, "leaky"),
		"on stdout":  leakyCommand(t, "chatty"),
		"not split":  {Command: []string{"no-such-server --token " + madeUpToken}},
		"in a reply": {URL: remote.URL + "?api_key=" + madeUpKey},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := Open(t.Context(), source, newClient(t), func() {})
			failure := fault.From(err)
			if failure == nil {
				t.Fatal("it started")
			}
			assertMasked(t, fmt.Sprint(failure.Message, failure.Details, failure.Hint))
		})
	}
}

func TestACallerGetsNoCredentialFromAFailure(t *testing.T) {
	b := start(t, leakyCommand(t, "sound"))

	for _, tool := range []string{"failLeaking", "dieLeaking"} {
		task := b.send("", tool, "{}")
		assertMasked(t, outcome(task))
		if got := outcome(task); !strings.Contains(got, "--city Oslo") {
			t.Errorf("%s lost the rest: %s", tool, got)
		}
	}

	// A result is the tool's data, and is never altered.
	b.expect("variable", keyVariable, "COMPLETED | ["+madeUpKey+"]")
}

func TestACredentialIsKnownHoweverItIsGiven(t *testing.T) {
	spellings := []string{
		"--api-key\n%s", "--token=%s", "API_KEY=%s", "--header\nAuthorization: Bearer %s",
		"sh\n-c\nA_TOKEN=other-value B_SECRET='%s' server --port 1", "sh\n-c\nserver --password %s; true",
		"--config\n{\"apiKey\":\"%s\",\"n\":1}", "postgres://me:%s@db.invalid/x", "https://a.invalid/?a=1&token=%s&b=2",
	}

	rapid.Check(t, func(t *rapid.T) {
		value := rapid.StringMatching(`Z[A-Za-z0-9_.-]{11,40}`).Draw(t, "value")
		words := fmt.Sprintf("server\n"+rapid.SampledFrom(spellings).Draw(t, "spelling"), value)

		mask := secret.Mask(nil).With(Source{Command: strings.Split(words, "\n")}.secrets()...)
		if got := mask.Text("server says " + value + " is wrong"); got != "server says "+secret.Masked+" is wrong" {
			t.Fatalf("%q gives %s", words, got)
		}
	})
}

func TestOrdinaryVariablesAreNotMasked(t *testing.T) {
	t.Setenv("PWD", "/home/someone/project")
	t.Setenv("USE_TOKEN", "true")

	const text = "true: /home/someone/project/server.js is missing"
	if got := secret.Mask(nil).With(command("sound").secrets()...).Text(text); got != text {
		t.Errorf("got %s", got)
	}
}
