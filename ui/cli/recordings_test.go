package cli_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

const (
	forecast   = "It is 4 degrees in Oslo."
	reportText = "Here is the report."
)

var (
	givesForecast          = meaning{state: "completed", answer: forecast}
	givesForecastAfterWork = meaning{
		state:  "completed",
		answer: forecast,
		shows:  []string{"I need the tool.", "get_weather(city: Oslo)", "temp: 4", "I should be brief."},
	}
	sendsFile    = meaning{state: "completed", answer: reportText, shows: []string{"(text/csv, 17 B)"}}
	asksForCity  = meaning{state: "input-required", words: "Which city?"}
	asksToDelete = meaning{state: "input-required", shows: []string{"Asks to run: delete_booking", `"booking": "B-17"`}}
)

func failsWith(reason string) meaning { return meaning{state: "failed", words: reason} }

var adkRecordings = map[string]meaning{
	"weather": givesForecastAfterWork,
	"file":    sendsFile,
	"ask":     asksForCity,
	"delete":  asksToDelete,
	"fail":    failsWith("429 the model is out of quota"),
}

// recordings says what each recording means, by its folder and by the word that the agent was sent.
var recordings = map[string]map[string]meaning{
	"adk-js":             adkRecordings,
	"adk-python-default": adkRecordings,
	"adk-python-stream":  adkRecordings,
	"fasta2a": {
		"weather": givesForecast,
		"ask":     asksForCity,
	},
	"mastra": {
		"weather": givesForecast,
		"file":    {state: "completed", answer: reportText}, // Mastra drops the file.
		"ask":     asksForCity,
		"delete":  asksToDelete,
		"fail":    failsWith("the model is out of quota"),
	},
	"python-sdk-0.3": {
		"weather": givesForecast,
		"file":    sendsFile,
		"ask":     asksForCity,
		"fail":    failsWith("The model is out of quota."),
		"crash":   {state: "interrupted", exitCode: 1},
	},
	"python-sdk-1.1": {
		"weather": givesForecast,
		"file":    sendsFile,
		"ask":     asksForCity,
		"fail":    failsWith("The model is out of quota."),
		"crash":   {state: "interrupted", says: "Error: the model is out of quota", exitCode: 1},
	},
	"strands-default": {
		"weather": givesForecast,
		"delete":  {state: "input-required", words: "Delete B-17?"},
		"fail":    failsWith("Agent execution failed"),
	},
}

// anyURL matches every address in a card, so that nothing but the stand-in can be called.
var anyURL = regexp.MustCompile(`"url":\s*"[^"]*"`)

// The recordings stay outside the repository. Each folder has a card.json, a WORD.sse or WORD.json for each reply,
// and a WORD-get.json if the task was then read.
func TestEveryRecordingOfAFrameworkIsUnderstood(t *testing.T) {
	root := os.Getenv("A2ADESK_RECORDINGS")
	if root == "" {
		t.Skip("A2ADESK_RECORDINGS is not set")
	}

	paths, _ := filepath.Glob(filepath.Join(root, "*", "*"))
	if len(paths) == 0 {
		t.Fatalf("no recordings in %s", root)
	}

	for _, path := range paths {
		folder, name := filepath.Split(path)
		framework := filepath.Base(folder)
		word := strings.TrimSuffix(name, filepath.Ext(name))
		if word == "card" || strings.HasSuffix(word, "-get") {
			continue
		}

		t.Run(framework+"/"+word, func(t *testing.T) {
			t.Parallel()

			want, isKnown := recordings[framework][word]
			if !isKnown {
				t.Fatal("say what this recording means, in the table in this file")
			}

			stored, _ := os.ReadFile(filepath.Join(folder, word+"-get.json")) // Most have none.
			recorded := replay{
				card:   anyURL.ReplaceAllString(readFile(t, filepath.Join(folder, "card.json")), `"url":"URL"`),
				reply:  readFile(t, path),
				stored: string(stored),
			}
			recorded.check(t, want)
		})
	}
}

func readFile(t *testing.T, path string) string {
	t.Helper()

	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}
