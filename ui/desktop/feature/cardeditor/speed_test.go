package cardeditor

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/connect/client"
	"a2adesk/core/serve/cardedit"
	"a2adesk/core/workbench"
	"a2adesk/storage"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/uitest"
)

// BenchmarkEditor times opening a card until its findings show, and the window's own work for one key.
func BenchmarkEditor(b *testing.B) {
	for _, count := range []int{1, 30, 1000} {
		doc := cardedit.Templates()[1].Doc
		skills := make([]*jsondoc.Value, count)
		for i := range skills {
			skills[i] = doc.At("/skills/0").With("id", jsondoc.NewString(strconv.Itoa(i)))
		}

		file := filepath.Join(b.TempDir(), "card.json")
		text := doc.With("skills", jsondoc.NewArray(skills...)).Indented()
		if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
			b.Fatal(err)
		}

		b.Run(fmt.Sprint("open/", count), func(b *testing.B) {
			u, page := openEditor(b)
			for b.Loop() {
				page.StartFromFile(file)
				u.Settle()
			}
		})

		for mode, field := range map[string]string{"Form": "Shipping quotes", "JSON": `"name"`} {
			b.Run(fmt.Sprint("key/", mode, "/", count), func(b *testing.B) {
				u, page := openEditor(b)
				page.StartFromFile(file)
				u.Clicks(mode)
				u.Clicks(field)

				input := u.Window.Canvas().Focused()
				for b.Loop() {
					input.TypedRune(' ')
					kit.Redraw()
				}
			})
		}
	}
}

func openEditor(b *testing.B) (*uitest.User, *Page) {
	store, err := storage.Open(b.TempDir())
	if err != nil {
		b.Fatal(err)
	}

	bench, err := workbench.Open(store, client.New("test"))
	if err != nil {
		b.Fatal(err)
	}

	b.Cleanup(func() { _ = bench.Close() })
	u := uitest.New(b)
	page := New(bench, func(string) {})
	u.Show(page)
	return u, page
}
