package jsondoc_test

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/testkit/schematest"
)

func TestPositions(t *testing.T) {
	const text = " {\"東京\": 1, \"a/b\" : [ true,\r\n\t{\"c\": null} ],\r\n\"d\": {\"e\": 1}, \"d\": {\"f\": 2}}"
	for pointer, want := range map[string]string{
		"":            "1:2 " + text[1:],
		"/東京":         `1:3 "東京": 1`,
		"/a~1b/0":     `1:22 true`,
		"/a~1b/1/c":   `2:3 "c": null`,
		"/a~1b/1/x/y": `2:2 {"c": null}`,
		"/d/e":        `3:16 "d": {"f": 2}`,
		"/d/f":        `3:22 "f": 2`,
	} {
		at := jsondoc.Positions(text, []string{"/d", pointer, "/東京"})[1]
		if got := fmt.Sprintf("%d:%d %s", at.Line, at.Column, text[at.Start:at.End]); got != want {
			t.Errorf("%q: got %s, want %s", pointer, got, want)
		}
	}

	if got := jsondoc.Positions(`{"a": [1,`, []string{"/a/0"}); got[0] != (jsondoc.Position{}) {
		t.Errorf("in broken JSON: got %v", got)
	}
}

func TestAPositionHoldsWhatItsPointerNames(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		value := schematest.Value(3).Draw(t, "value")
		var pointers []string
		value.Without(func(pointer string, _ *jsondoc.Value) bool {
			pointers = append(pointers, pointer)
			return false
		})

		text := value.String()
		for i, at := range jsondoc.Positions(text, pointers) {
			if !strings.HasSuffix(text[at.Start:at.End], value.At(pointers[i]).String()) || at.Column != len([]rune(text[:at.Start]))+1 {
				t.Fatalf("%q is at %+v of %s", pointers[i], at, text)
			}
		}
	})
}
