package card_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/card"
	"a2adesk/core/testkit/schematest"
)

func TestRewritingARealCardMovesEveryInterfaceAndNothingElse(t *testing.T) {
	const moved = "http://127.0.0.1:1/moved"
	folder, files := schematest.PublicCards(t)

	for _, file := range files {
		data, err := os.ReadFile(filepath.Join(folder, filepath.Base(file)))
		if err != nil {
			t.Fatal(err)
		}

		original, err := card.Read(card.Source{Data: data})
		if err != nil {
			continue
		}

		text := original.RewriteAddresses(func(card.Address) string { return moved })
		rewritten, err := card.Read(card.Source{Data: []byte(text)})
		if err != nil {
			t.Fatalf("%s: %v", file, err)
		}

		for _, offered := range rewritten.Interfaces {
			if offered.URL != moved {
				t.Errorf("%s still has %s", file, offered.URL)
			}
		}

		restored := map[string]*jsondoc.Value{}
		for _, address := range original.Addresses() {
			restored[address.Pointer()] = original.Doc.At(address.Pointer())
		}

		isRestored := rewritten.Doc.Edit(restored).String() == original.Doc.String()
		if !isRestored || strings.Count(text, moved) != len(restored) {
			t.Errorf("more than the addresses of %s changed", file)
		}
	}
}
