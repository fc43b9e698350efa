package jsondoc_test

import (
	"encoding/json"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/testkit/schematest"
)

// paddedJSON draws JSON in which space makes some arrays and objects large, with repeated and escaped keys.
func paddedJSON(t *rapid.T, depth int) string {
	if depth == 0 || rapid.IntRange(0, 3).Draw(t, "leaf") == 0 {
		return schematest.Value(1).Draw(t, "value").String()
	}

	isObject := rapid.Bool().Draw(t, "object")
	keys := rapid.SampledFrom([]string{`"a"`, `"\u0061"`, `"b\\"`, `"\"]"`, `""`, `"0"`})
	children := make([]string, rapid.IntRange(0, 4).Draw(t, "length"))
	for i := range children {
		children[i] = paddedJSON(t, depth-1)
		if isObject {
			children[i] = keys.Draw(t, "key") + " :\t" + children[i]
		}
	}

	padding := strings.Repeat(" ", rapid.SampledFrom([]int{0, 1, jsondoc.LargeBytes}).Draw(t, "padding"))
	if isObject {
		return "{" + strings.Join(children, ",\r\n") + padding + "}"
	}
	return "[" + padding + strings.Join(children, " ,") + "]"
}

func checkSame(t *rapid.T, got, want *jsondoc.Value) {
	describe := func(v *jsondoc.Value) string {
		columns, _ := v.Columns()
		return fmt.Sprint(v.Kind(), v.Len(), v.Count(), v, v.Indented(), v.SortedString(), v.Keys(), v.Items(), columns)
	}
	if describe(got) != describe(want) || !jsondoc.Equal(got, want) || !jsondoc.Equal(want, got) {
		t.Fatalf("got %s, want %s", describe(got), describe(want))
	}

	for key := range got.Children {
		pointer := jsondoc.Child("", key)
		checkSame(t, got.At(pointer), want.At(pointer))
	}
}

func TestALargeValueActsAsItsTree(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := paddedJSON(t, 3)
		large := jsondoc.MustParse(text)
		tree, _ := jsondoc.ParseTree(text)
		checkSame(t, large, tree)
		checkSame(t, large.Tree(), tree)

		one := jsondoc.NewInt(1)
		checkSame(t, large.With("a", one), tree.With("a", one))
		checkSame(t, large.With("a", nil), tree.With("a", nil))

		edits := map[string]*jsondoc.Value{"/0": nil, "/a/1": one, "/2/a": nil}
		checkSame(t, large.Edit(edits), tree.Edit(edits))

		isString := func(_ string, v *jsondoc.Value) bool { return v.Kind() == jsondoc.String }
		checkSame(t, large.Without(isString), tree.Without(isString))

		other := jsondoc.MustParse(paddedJSON(t, 2))
		if jsondoc.Equal(large, other) != jsondoc.Equal(tree, other.Tree()) {
			t.Fatalf("%s and %s compare differently as trees", large, other)
		}
	})
}

func TestIndentAgreesWithTheStandardLibrary(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := paddedJSON(t, 3)
		tree, _ := jsondoc.ParseTree(text)

		var want strings.Builder
		encoder := json.NewEncoder(&want)
		encoder.SetEscapeHTML(false)
		encoder.SetIndent("", "  ")
		if err := encoder.Encode(tree); err != nil {
			t.Fatal(err)
		}

		if got := jsondoc.Indent(" "+text+"\n") + "\n"; got != want.String() {
			t.Fatalf("got %s, want %s", got, &want)
		}
	})
}

func TestIndentingADeepValueAtMostTriplesIt(t *testing.T) {
	text := strings.Repeat("[", 250) + strings.Repeat("1,", 1<<20) + "1" + strings.Repeat("]", 250)
	indented := jsondoc.Indent(text)
	if len(indented) > 3*len(text) || !strings.HasPrefix(indented, "[\n  [\n") {
		t.Errorf("%d bytes became %d: %.20q", len(text), len(indented), indented)
	}
	if jsondoc.MustParse(indented).String() != text {
		t.Error("indenting changed the value")
	}
}

func TestReadingALargeValueBuildsNoTree(t *testing.T) {
	text := `{"list":[` + strings.Repeat("1,", 500_000) + `7]}`

	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	value := jsondoc.MustParse(text)
	last := value.At("/list/500000").Text()
	written := value.String()
	runtime.ReadMemStats(&after)

	if last != "7" || written != text || value.Count() != 500_003 {
		t.Errorf("the last of %d values is %q", value.Count(), last)
	}
	if allocated := int(after.TotalAlloc - before.TotalAlloc); allocated > len(text)/2 {
		t.Errorf("%d bytes were allocated for a text of %d", allocated, len(text))
	}
}

func TestALargeValueHasConcurrentReaders(t *testing.T) {
	members := make([]string, 5000)
	for i := range members {
		members[i] = fmt.Sprintf(`"key%d":%d`, i, i)
	}
	value := jsondoc.MustParse("{" + strings.Join(members, ",") + "}")

	var readers sync.WaitGroup
	for range 4 {
		readers.Go(func() {
			isFound := value.Get("key4321").Text() == "4321" && slices.Contains(value.Keys(), "key9")
			if !isFound || value.Get("key") != nil {
				t.Error("a member was not found")
			}
		})
	}
	readers.Wait()
}
