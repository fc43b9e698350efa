package formview_test

import (
	"strings"
	"testing"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/testkit/schematest"
	"a2adesk/ui/desktop/uitest"
)

func TestAUnionsTagIsNotASecondChoice(t *testing.T) {
	u := uitest.New(t)
	view := show(u, schematest.NewUnion("pydantic", "cat", "dog").Doc)
	wantValue := func(want string) {
		t.Helper()
		if got := view.Form.Snapshot().Value.String(); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}

	u.Clicks("Cat")
	u.Clicks("Dog")
	u.Sees("Dog size")
	u.DoesNotSee("Kind")
	wantValue(`{"pet":{"kind":"dog"}}`)

	view.Form.Load(jsondoc.MustParse(`{"pet":{"kind":"fox","dogSize":2}}`), nil)
	view.Reload()
	u.Sees(`Must be "cat" or "dog"`)
	if text := u.ScreenText(); strings.Index(text, "Must be") > strings.Index(text, "Dog size") {
		t.Errorf("the problem is not beside the choice: %s", text)
	}

	u.Clicks("Choose…")
	u.Clicks("Dog")
	wantValue(`{"pet":{"kind":"dog","dogSize":2}}`)
}

func TestFillingInAnObjectSkipsItsReadOnlyField(t *testing.T) {
	u := uitest.New(t)
	view := show(u, jsondoc.MustParse(`{"properties":{"guest":{
		"properties":{"serial":{"type":"string","readOnly":true},"name":{"type":"string"}},"required":["serial"]}}}`))

	u.Clicks("Fill in")
	u.Types("Ada")
	u.DoesNotSee("Serial")
	if got := view.Form.Snapshot().Value.String(); got != `{"guest":{"name":"Ada"}}` {
		t.Errorf("got %s", got)
	}
}
