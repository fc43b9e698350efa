package human_test

import (
	"testing"

	"a2adesk/core/base/human"
)

func TestLikely(t *testing.T) {
	words := []string{"id", "type", "minLength", "maxLength", "description"}
	for spelt, want := range map[string]string{
		"ID": "id", "in": "", "tpye": "type", "typ": "type", "time": "",
		"max_length": "maxLength", "minLenght": "minLength", "discripton": "description", "": "",
	} {
		if got := human.ClosestWord(spelt, words); got != want {
			t.Errorf("%q: got %q, want %q", spelt, got, want)
		}
	}
}
