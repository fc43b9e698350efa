package jsondoc_test

import (
	"testing"

	"a2adesk/core/base/jsondoc"
)

func TestSpliceChangesNothingElse(t *testing.T) {
	const text = ` { "a\":" :  ":1" , "list":[ ":", {"b":2.0} ],"d":1,"d" : [1] }` + "\n"
	const want = ` { "a\":" :  null , "list":[ 7, {"b":"x"} ],"d":1,"d" : {} }` + "\n"

	got := jsondoc.Splice(text, map[string]string{`/a":`: "null", "/list/0": "7", "/list/1/b": `"x"`, "/d": "{}", "/d/0": "2"})
	if got != want {
		t.Errorf("got %s\nwant %s", got, want)
	}
}
