package cli_test

import (
	"os"
	"strings"
	"testing"
)

func TestEveryShellHasACompletionScript(test *testing.T) {
	t := newTerminal(test)
	for _, shell := range []string{"bash", "zsh", "fish", "powershell"} {
		if got := t.run("completion", shell); got.code != 0 || !strings.Contains(got.stdout, "__complete") {
			t.Errorf("%s: %+v", shell, got)
		}
	}
}

func TestTabOffersValuesAndFilesWhereTheyFit(test *testing.T) {
	const files, noFiles = ":0", ":4" // How cobra tells the shell.
	t := newTerminal(test)
	for line, want := range map[string]string{
		"send -o ":                     "text json answer " + noFiles,
		"check -o ":                    "text json junit html markdown sarif " + noFiles,
		"--transport g":                "grpc " + noFiles,
		"task get --transport rest,":   "rest,jsonrpc rest,grpc rest,websocket rest,site " + noFiles,
		"check --only s":               "schemas suite " + noFiles,
		"check --ignore card-unreadab": "card-unreadable " + noFiles,
		"card get --flow ":             "code device client-credentials " + noFiles,
		"team run --file demo:t":       "demo:trip demo:ticket " + files,
		"team plan --member demo:w":    "demo:weather " + files,
		"serve team demo:o":            "demo:onboarding " + files,
		"team run --file ":             files,
		"send --file d":                files,
		"send --file-part ":            files,
		"send --data-part ":            files,
		"send --config ":               files,
		"send --text-part ":            noFiles,
		"send --part-metadata ":        noFiles,
		"send --request-metadata ":     noFiles,
		"task get -e ":                 noFiles,
		"send -a ":                     files,
		"card diff ":                   files,
		"serve wasm ":                  files,
		"serve mcp -- ":                files,
		"send --text ":                 noFiles,
		"history show ":                noFiles,
	} {
		got := t.run(strings.Split("__complete "+line, " ")...)
		if offered := strings.Join(strings.Fields(got.stdout), " "); offered != want {
			t.Errorf("%q offers %q, want %q", line, offered, want)
		}
	}

	if _, err := os.Stat(t.home); err == nil {
		t.Error("completing made a data folder")
	}
}
