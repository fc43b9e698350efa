package workbench_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/serve/cardedit"
)

func (d desk) search(words string) string {
	var found []string
	for _, match := range d.Agents.Search(words) {
		found = append(found, match.Agent.Name()+": "+match.DescribeHits())
	}
	return strings.Join(found, "; ")
}

func TestAgentsAreFoundByNameSkillAndTag(t *testing.T) {
	d := openDesk(t, t.TempDir())
	defer d.Close()

	d.add(cardOf("Trips", `{"id":"book-room","name":"Réserver","description":"Finds a café","tags":["Hôtel","旅行"]}`), "")
	d.add(cardOf("Straße", `"Οδός"`), "Hotels")

	for words, want := range map[string]string{
		" ":             "Trips: ; Hotels: ",
		"HOTEL":         "Hotels: name Hotels; Trips: tag Hôtel",
		"hotel reserv":  "Trips: tag Hôtel, skill Réserver",
		"book room":     "Trips: skill Réserver",
		"cafe\u0301":    "Trips: description of Réserver",
		"旅":             "Trips: tag 旅行",
		"STRASSE ΟΔΟΣ":  "Hotels: name Straße, skill Οδός",
		"hotel nowhere": "",
	} {
		if got := d.search(words); got != want {
			t.Errorf("%q: got %q", words, got)
		}
	}
}

func TestSearchFollowsChanges(t *testing.T) {
	d := openDesk(t, t.TempDir())
	file := filepath.Join(t.TempDir(), "card.json")
	defer d.Close()

	for _, skill := range []string{"old", "new"} {
		if err := os.WriteFile(file, []byte(cardOf("A", `"`+skill+`"`)), 0o600); err != nil {
			t.Fatal(err)
		}

		d.add(file, "")
		if d.search("old")+d.search("new") != "A: skill "+skill {
			t.Errorf("%s is not the one skill", skill)
		}
	}

	if err := d.RemoveAgent(d.Agents.List()[0].ID); err != nil || d.search("new") != "" {
		t.Error("a removed agent is found", err)
	}
}

func BenchmarkAThousandAgents(b *testing.B) {
	cards := make([]string, 1000)
	for i := range cards {
		cards[i] = cardedit.Templates()[1].Doc.With("name", jsondoc.NewString(fmt.Sprint("Agent ", i))).String()
	}

	imported := func(b *testing.B, folder string) desk {
		d := openDesk(b, folder)
		d.ImportAgents(b.Context(), d.items(catalogOf(cards...)), nil)
		return d
	}

	b.Run("import", func(b *testing.B) {
		for b.Loop() {
			_ = imported(b, b.TempDir()).Close()
		}
	})

	d := imported(b, b.TempDir())
	defer d.Close()

	b.Run("export", func(b *testing.B) {
		for b.Loop() {
			d.ExportAgents()
		}
	})

	d.Agents.Search("warm")
	b.Run("search", func(b *testing.B) {
		for b.Loop() {
			d.Agents.Search("parcel 99")
		}
	})
}
