package agents_test

import (
	"strings"
	"testing"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/secret"
)

// versionNames returns the name on each version of an agent's card.
func (f *fixture) versionNames(id string, limit int) []string {
	f.t.Helper()

	versions, err := f.CardVersions(id, limit)
	must(f.t, err)

	var names []string
	for _, version := range versions {
		doc := jsondoc.MustParse(string(version.Source.Data))
		names = append(names, doc.Get("name").Str())
	}
	return names
}

func TestEachChangeOfACardIsAVersion(t *testing.T) {
	f := newFixture(t)
	server := startCardServer(t, cardPath, newCard("One"))

	agent := f.add(server.URL)
	assertEqual(t, "the first card is no change", true, agent.Changed.IsZero())

	for _, name := range []string{"Two", "Two", "One"} {
		server.serve(cardPath, newCard(name))
		agent = f.refresh(agent.ID)
	}
	assertEqual(t, "the time of the change", agent.Fetched, agent.Changed)

	f.restart()

	assertEqual(t, "the count", 3, f.get(agent.ID).VersionCount)
	assertEqual(t, "all the versions", []string{"One", "Two", "One"}, f.versionNames(agent.ID, 10))
	assertEqual(t, "the last two", []string{"One", "Two"}, f.versionNames(agent.ID, 2))
	assertEqual(t, "an unknown agent's", nil, f.versionNames("unknown", 10))
}

func TestACardWithTheSameContentIsStoredButIsNoNewVersion(t *testing.T) {
	original := newCard("Weather")
	signatures := jsondoc.MustParse(`[{"protected":"e30","signature":"AA"}]`)

	for name, text := range map[string]string{
		"other formatting": jsondoc.Indent(original),
		"a signature":      jsondoc.MustParse(original).With("signatures", signatures).String(),
		"a masked secret":  strings.Replace(original, "For tests", "For "+secret.Masked, 1),
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			server := startCardServer(t, cardPath, original)
			before := f.add(server.URL)

			server.serve(cardPath, text)
			after := f.refresh(before.ID)

			assertEqual(t, "the versions", 1, after.VersionCount)
			assertEqual(t, "it is no change", true, after.Changed.IsZero())
			assertEqual(t, "the revision", before.Revision+1, after.Revision)

			f.restart()
			assertEqual(t, "the stored card", jsondoc.MustParse(text).String(), f.card(before.ID).Doc.String())
		})
	}
}

func TestADamagedCardIsReplacedAtTheNextRefresh(t *testing.T) {
	f := newFixture(t)
	id := f.add(startAgent(t, "Weather").URL).ID

	must(t, f.store.Bucket("cards").Put(id, []byte("{")))
	f.restart()

	_, err := f.get(id).Card()
	assertErrorHas(t, err, "damaged")

	f.refresh(id)
	f.restart()
	assertEqual(t, "the card", "Weather", f.card(id).Name)
}
