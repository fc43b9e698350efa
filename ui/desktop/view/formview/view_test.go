package formview_test

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/test"
	"fyne.io/fyne/v2/widget"
	"pgregory.net/rapid"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/form"
	"a2adesk/core/spec/schema"
	"a2adesk/core/spec/schema/sample"
	"a2adesk/core/testkit/schematest"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/uitest"
	"a2adesk/ui/desktop/view/formview"
)

func show(u *uitest.User, doc *jsondoc.Value) *formview.View {
	u.Helper()
	loaded, err := schema.Load(doc)
	if err != nil {
		u.Fatal(err)
	}

	view := formview.New(form.New(loaded))
	u.Show(kit.NewScroll(view))
	return view
}

// checkSample checks that drawing a form, blank and filled, leaves its value as it is.
func checkSample(u *uitest.User, doc *jsondoc.Value, seed uint64) error {
	view := show(u, doc)
	value, err := sample.Generate(view.Form.Schema, seed, time.Now())
	view.Form.Load(value, nil)
	view.Reload()
	u.Settle()

	valueChanged := view.Form.Snapshot().Value.String() != value.String()
	showsNothing := u.ScreenText() == "" && value.Len() > 0
	if err != nil || view.ProblemCount() > 0 || valueChanged || showsNothing {
		return fmt.Errorf("%s with %s: %w; it reads %s", doc, value, err, u.ScreenText())
	}
	return nil
}

func TestAnySchemaRenders(test *testing.T) {
	u := uitest.New(test)
	rapid.Check(test, func(t *rapid.T) {
		doc := schematest.Schema(2).Draw(t, "schema")
		seed := rapid.Uint64().Draw(t, "seed")
		if err := checkSample(u, doc, seed); err != nil {
			t.Fatal(err)
		}
	})
}

// Only the schemas are shown; the cards are never added to a window's list.
func TestEveryPublicSchemaRenders(t *testing.T) {
	_, files := schematest.PublicCards(t)
	u := uitest.New(t)
	for _, file := range files {
		data, _ := os.ReadFile(file)
		c, err := card.Read(card.Source{Data: data})
		if err != nil {
			t.Fatal(err)
		}

		for _, skill := range c.Skills {
			for _, contract := range []*card.Contract{skill.Input, skill.Output} {
				if contract != nil {
					if err := checkSample(u, contract.Doc, 0); err != nil {
						t.Errorf("%s: %v", file, err)
					}
				}
			}
		}
	}
}

func TestFillingInEachKindOfControl(t *testing.T) {
	u := uitest.New(t)
	view := show(u, jsondoc.MustParse(`{"properties":{
		"day":{"format":"date"},"urgent":{"type":"boolean"},
		"size":{"enum":["S","M",null]},"extras":{"items":{"enum":["wifi","gym"]}},
		"stops":{"items":{"type":"string"}},"limits":{"additionalProperties":{"type":"number"}},
		"who":{"oneOf":[{"title":"Person","properties":{"age":{"type":"integer"}}},{"title":"Code","type":"string"}]},
		"note":{"type":"string"}}}`))

	kit.Focus(view)
	u.Types("1 Feb 2027")
	u.Sees("Sent as 2027-02-01")
	u.Clicks("Pick Day")
	u.Clicks("17")
	u.Clicks("No")
	u.Clicks("More for Size")
	u.Clicks("Send null")
	u.Clicks("gym")

	for _, stop := range []string{"a", "b"} {
		u.Clicks("Add item")
		u.Types(stop)
	}

	u.Clicks("Move")
	u.Clicks("Move up")
	u.Clicks("Add field")
	u.Types("cpu\t1,5")
	u.Clicks("Not set")
	u.Clicks("Person")
	u.Types("\t40")
	u.Clicks("More for Note")
	u.Clicks("Send it empty")

	const want = `{"day":"2027-02-17","urgent":false,"size":null,"extras":["gym"],` +
		`"stops":["b","a"],"limits":{"cpu":1.5},"who":{"age":40},"note":""}`
	if got := view.Form.Snapshot().Value.String(); got != want {
		t.Errorf(" got %s\nwant %s", got, want)
	}
}

func TestTypingInARequiredFieldDoesNotShowThatItWasEmpty(t *testing.T) {
	u := uitest.New(t)
	kit.Focus(show(u, jsondoc.MustParse(`{"properties":{"a":{"type":"string"}},"required":["a"]}`)))
	u.Types("x")
	if strings.Contains(u.ScreenText(), schema.RequiredMessage) {
		t.Errorf("the window reads %s", u.ScreenText())
	}
}

const manyFields = 500

func largeSchema() *jsondoc.Value {
	const field = `{"type":"string","maxLength":80,"description":"Some help"}`

	properties := make([]jsondoc.Member, manyFields)
	for i := range properties {
		properties[i] = jsondoc.Pair(fmt.Sprint("field", i), jsondoc.MustParse(field))
	}
	return jsondoc.NewObject(jsondoc.Pair("properties", jsondoc.NewObject(properties...)))
}

func TestTabReachesFieldsThatAreOutOfSight(t *testing.T) {
	u := uitest.New(t)
	view := show(u, largeSchema())
	kit.Focus(view)

	for range 60 {
		u.Types("\t")
	}

	u.Types("x")
	u.Sees("Field60")
	if view.Form.Snapshot().Value.String() != `{"field60":"x"}` {
		t.Errorf("got %s", view.Form.Snapshot().Value)
	}
}

// BenchmarkOpen goes from a schema, or from nothing for the bare form, to a laid-out window.
func BenchmarkOpen(b *testing.B) {
	b.Run("ours", func(b *testing.B) {
		u := uitest.New(b)
		doc := largeSchema()
		for b.Loop() {
			show(u, doc)
		}
	})

	b.Run("bare Fyne form", func(b *testing.B) {
		window := test.NewTempApp(b).NewWindow("")
		for b.Loop() {
			items := make([]*widget.FormItem, manyFields)
			for i := range items {
				items[i] = widget.NewFormItem(fmt.Sprint("Field", i), widget.NewEntry())
			}
			window.SetContent(container.NewVScroll(widget.NewForm(items...)))
			window.Resize(fyne.NewSize(600, 800))
		}
	})
}
