package answer_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	a "a2adesk/core/testkit/agenttest"
)

func TestTextsThatLookLikeProgressAreStillJoined(t *testing.T) {
	for _, pieces := range [][]string{
		{"Boarding starts at nine.", " Bring your passport."},
		{"Nothing was found.", " Try again."},
		{"Booking confirmed.", " Your", " code", " is X1."},
		{"Parking is", " Free"},
		{"Price: $", "42"},
		{"里斯本今天天气", "晴朗，最高气温", "二十一度。"},
		{"สวัสดี", "ครับ"},
	} {
		for _, events := range [][]string{append(a.Tokens(pieces...), completed), messages(pieces...)} {
			said := stream(events...).closed().Answer()
			if said.Plain() != strings.Join(pieces, "") {
				t.Errorf("%q gives %q", pieces, describe(said))
			}
		}
	}
}

func TestProgressStaysOutOfTheTokensNextToIt(t *testing.T) {
	tokens := a.Tokens("It", " is", " cold", ".")

	for _, report := range []string{
		"🔍 Searching the web", "calling tool get_weather", "[1/2] fetch", "One moment, please.", "正在查询天气",
	} {
		for _, events := range [][]string{slices.Concat(a.Tokens(report), tokens), slices.Concat(tokens, a.Tokens(report))} {
			got := describe(stream(append(events, completed)...).Answer())
			if got != "progress: "+report+" | answer: It is cold." {
				t.Errorf("it is %q", got)
			}
		}
	}
}

func by(author, text string) string {
	return a.WithMember(working(a.Text(text)), "metadata", `{"adk_author":"`+author+`"}`)
}

func artifactEach(texts ...string) (updates []string) {
	for i, text := range texts {
		updates = append(updates, artifact(fmt.Sprint(i), a.Text(text)))
	}
	return updates
}

func TestNoWordIsLostOrDoubled(t *testing.T) {
	for name, test := range map[string]struct {
		events []string
		want   string
	}{
		"a sentence, and then a tool": {
			events: then(working(a.Text("It is cold.")), working(weatherCall), working(weatherResult), completed),
			want:   "It is cold.",
		},
		"a sentence on each side of a tool": {
			events: then(
				working(a.Text("I will find out.")), working(weatherCall), working(weatherResult),
				working(a.Text("It is cold.")), completed,
			),
			want: "It is cold.",
		},
		"a promise, and then a sentence": {
			events: append(a.Tokens("Let me check that for you.", "It is cold."), completed),
			want:   "It is cold.",
		},
		"a closing word in lower case": {
			events: append(a.Tokens("It ", "is ", "cold."), a.Status("COMPLETED", a.TextParts("done"))),
			want:   "It is cold.",
		},
		"lines of progress, and then the last status": {
			events: append(a.Tokens("Fetching data\n", "Parsing data\n"), a.Status("COMPLETED", a.TextParts("It is cold."))),
			want:   "It is cold.",
		},
		"several tokens in each status": {
			events: then(working(a.Text("It "), a.Text("is ")), working(a.Text("very "), a.Text("cold.")), completed),
			want:   "It is very cold.",
		},
		"tokens as the parts of the last status": {
			events: then(a.Status("COMPLETED", a.Parts(a.Text("It is "), a.Text("co"), a.Text("ld.")))),
			want:   "It is cold.",
		},
		"messages with one id, cut inside a word": {
			events: messages("the quick br", "own fox"),
			want:   "the quick brown fox",
		},
		"two authors in turns": {
			events: then(
				by("sky", "Sun"), by("air", "Flight"), by("sky", "ny in"), by("air", " at"),
				by("sky", " Oslo."), by("air", " nine."), completed,
			),
			want: "Sunny in Oslo.\nFlight at nine.",
		},
		"an artifact for each token": {
			events: append(artifactEach("Sun", "ny", " in", " Oslo."), completed),
			want:   "Sunny in Oslo.",
		},
		"an artifact for each token, and one for their copy": {
			events: append(artifactEach("Sunny ", "in ", "Oslo.", "Sunny in Oslo."), completed),
			want:   "Sunny in Oslo.",
		},
		"whole artifacts, two of them equal": {
			events: append(artifactEach("It is cold.", "It is cold.", "It will snow."), completed),
			want:   "It is cold.\nIt is cold.\nIt will snow.",
		},
	} {
		said := stream(test.events...).closed().Answer()
		if said.Plain() != test.want {
			t.Errorf("%s: %q is not %q", name, describe(said), test.want)
		}
	}
}

func TestAClosingCopyInAnotherArtifactIsNoNews(t *testing.T) {
	const stored = `[{"artifactId":"a","parts":[{"text":"Sunny "},{"text":"today"}]},` +
		`{"artifactId":"final","parts":[{"text":"Sunny today"}]}]`

	for _, events := range [][]string{
		append(a.Chunks("Sunny ", "today"), a.Artifact("final", a.TextParts("Sunny today"), false), completed),
		then(a.WithMember(a.Task("COMPLETED"), "artifacts", stored)),
	} {
		f := stream(events...)
		if got := describe(f.Answer()); got != "answer: Sunny today" || strings.Count(f.told.String(), "today") != 1 {
			t.Errorf("it is %q, and a reader is told %q", got, f.told.String())
		}
	}
}
