package yamldoc_test

import (
	"strings"
	"testing"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/yamldoc"
)

func TestSet(t *testing.T) {
	tests := []struct{ name, source, pointer, json, want string }{
		{"trailing comment", "a: 1   # One.\nb: 2\n", "/a", `5`, "a: 5   # One.\nb: 2\n"},
		{"single quotes", "a: 'x'\n", "/a", `"it's"`, "a: 'it''s'\n"},
		{"double quotes", "a: \"x\"\n", "/a", `"y"`, "a: \"y\"\n"},
		{"variable", "a: x\n", "/a", `"{{name}} hi"`, "a: \"{{name}} hi\"\n"},
		{"CRLF and a mark", "\ufeffa: é\r\nb: 2\r\n", "/c", `3`, "\ufeffa: é\r\nb: 2\r\nc: 3\r\n"},
		{"mixed line ends", "a: 1\r\nb: 2\nc: 3\r\n", "/a", `4`, "a: 4\r\nb: 2\nc: 3\r\n"},
		{"no final break", "a: 1", "/b", `2`, "a: 1\nb: 2"},
		{"block scalar at the very end", "a: |\n  x", "/b", `2`, "a: |-\n  x\nb: 2\n"},
		{"empty file", "", "/a/b/-", `{"c":1}`, "a:\n  b:\n    - c: 1\n"},
		{"only comments", "# Mine.\n", "/a", `1`, "# Mine.\na: 1\n"},
		{"under null", "a:  # Rules.\nb: 1\n", "/a/c", `1`, "a:  # Rules.\n  c: 1\nb: 1\n"},
		{"empty list", "a: []\n", "/a/-", `{"b":1}`, "a:\n  - b: 1\n"},
		{"indentation", "a:\n    b: 1\nc:\n- 1\n", "/d/e/-", `2`, "a:\n    b: 1\nc:\n- 1\nd:\n    e:\n    - 2\n"},
		{"flow", `dev: {base: "http://x", user: u-1}`, "/dev/user", `"u-2"`, `dev: {base: "http://x", user: u-2}`},
		{"new key in a flow", "a: { b: 1 }\n", "/a/c", `"x, y"`, "a: { b: 1, c: \"x, y\" }\n"},
		{"flow on lines", "a: [\n  b, # B.\n  c # C.\n ]\n", "/a/-", `"d"`, "a: [\n  b, # B.\n  c, # C.\n  d\n ]\n"},
		{"JSON", "{\n  \"a\": 1\n}\n", "/b", `["c"]`, "{\n  \"a\": 1,\n  \"b\": [\n    \"c\"\n  ]\n}\n"},
		{"literal", "a: | # L.\n    x\n\n    y\nb: 1\n", "/a", `"x\n\nz\n"`, "a: | # L.\n    x\n\n    z\nb: 1\n"},
		{"folded", "a: >-\n  x\n  y\n", "/a", `"x z"`, "a: >-\n  x z\n"},
		{"lines above a deep comment", "a: x\n    # Deep.\n", "/a", `"x\ny"`, "a: \"x\\ny\"\n    # Deep.\n"},
		{"spaced items", "a:\n  - 1\n\n  - 2\n", "/a/-", `3`, "a:\n  - 1\n\n  - 2\n\n  - 3\n"},
		{"anchor", "a: &x 1\nb: 2\n", "/b", `3`, "a: &x 1\nb: 3\n"},
		{"directive", "%YAML 1.2\n---\na: 1\n", "/a", `2`, "%YAML 1.2\n---\na: 2\n"},
		{
			"reordered items keep their comments",
			"a:\n  # X.\n  - id: x\n    n: 1 # N.\n  # Y.\n  - id: y\n", "/a", `[{"id":"y"},{"id":"x","n":2}]`,
			"a:\n  # Y.\n  - id: y\n  # X.\n  - id: x\n    n: 2 # N.\n",
		},
	}

	for _, test := range tests {
		got, err := yamldoc.Set(test.source, test.pointer, jsondoc.MustParse(test.json))
		if err != nil || got != test.want {
			t.Errorf("%s: got %q, %v; want %q", test.name, got, err, test.want)
		}
	}
}

func TestDelete(t *testing.T) {
	tests := []struct{ name, source, pointer, want string }{
		{"key", "# Mine.\na: 1\n# Kept.\nb: 2\nc: 3\n", "/b", "# Mine.\na: 1\n# Kept.\nc: 3\n"},
		{"key beside a dash", "- a: 1\n  b: 2\n", "/0/a", "- b: 2\n"},
		{"comment below a block scalar", "- |\n  x\n- a: 1\n  # B.\n  b: 2\n", "/1/a", "- |\n  x\n-\n  # B.\n  b: 2\n"},
		{"item", "a:\n  # X.\n  - x\n\n  # Y.\n  - y\n", "/a/0", "a:\n  # Y.\n  - y\n"},
		{"one of two equal items", "- x # 1\n- x # 2\n", "/0", "- x # 2\n"},
		{"heading", "- x\n\n# Part two.\n\n- y\n- z\n", "/1", "- x\n\n# Part two.\n\n- z\n"},
		{"only item", "a: # A.\n  - x\nb: 1\n", "/a/0", "a: [] # A.\nb: 1\n"},
		{"only key", "# Mine.\na: 1\n", "/a", "# Mine.\n"},
		{"in a flow", "a: [x, y, z]\n", "/a/0", "a: [y, z]\n"},
		{"nothing", "a: 1\n", "/b/c", "a: 1\n"},
	}

	for _, test := range tests {
		got, err := yamldoc.Delete(test.source, test.pointer)
		if err != nil || got != test.want {
			t.Errorf("%s: got %q, %v; want %q", test.name, got, err, test.want)
		}
	}
}

func TestMergeKeepsWhatTheViewsDoNotKnow(t *testing.T) {
	const source = "x-owner: me\nsteps:\n  - id: a\n    x-note: hi\n    wait: 5 min\n    old: 1\n  - id: 42\n"
	before := jsondoc.MustParse(`{"mode":"auto","steps":[{"id":"a","wait":"5m","old":1},{"id":"42"}]}`)
	after := jsondoc.MustParse(`{"mode":"auto","steps":[{"id":"42"},{"id":"a","text":"b","wait":"5m"}]}`)

	const want = "x-owner: me\nsteps:\n  - id: 42\n  - id: a\n    text: b\n    x-note: hi\n    wait: 5 min\n"
	got, err := yamldoc.Merge(source, "", before, after)
	if err != nil || got != want {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestRenameKey(t *testing.T) {
	const source = "a:\n  'dev': {b: 1} # Mine.\n  prod: 2\n"

	got, err := yamldoc.RenameKey(source, "/a/dev", "my test")
	if err != nil || got != strings.Replace(source, "dev", "my test", 1) {
		t.Errorf("got %q, %v", got, err)
	}

	if _, err := yamldoc.RenameKey(source, "/a/dev", "prod"); err == nil {
		t.Error("two keys got one name")
	}
}

func TestAnItemMovesWithItsComments(t *testing.T) {
	const source = "cases:\r\n  - name: a\r\n  # Above.\r\n  - name: b # Beside.\r\n    text: |\r\n      x\r\n"

	item, err := yamldoc.Item(source, "/cases/1")
	if err != nil || item != "# Above.\n- name: b # Beside.\n  text: |\n    x\n" {
		t.Fatalf("got %q, %v", item, err)
	}

	const indented = "  # Above.\n  - name: b # Beside.\n    text: |\n      x\n"
	for target, want := range map[string]string{
		"":                    "cases:\n" + indented,
		"cases: []\n":         "cases:\n" + indented,
		"cases:\n- name: c\n": "cases:\n" + item + "- name: c\n",
		"cases: [{name: c}]":  `cases: [{name: b, text: "x\n"}, {name: c}]`,
	} {
		got, err := yamldoc.InsertItem(target, "/cases", 0, item)
		if err != nil || got != want {
			t.Errorf("%q: got %q, %v; want %q", target, got, err, want)
		}
	}
}

func TestLineOf(t *testing.T) {
	const source = "# Mine.\na:\n  - b: |\n      x\n    c: 1\n  - {d: 2}\n"

	for pointer, want := range map[string]int{"": 2, "/z": 2, "/a/0": 3, "/a/0/c": 5, "/a/1/d": 6, "/a/1/z": 6} {
		if got := yamldoc.LineOf(source, pointer); got != want {
			t.Errorf("%q: got %d, want %d", pointer, got, want)
		}
	}
	if got := yamldoc.LineOf("a: [", "/a"); got != 0 {
		t.Errorf("a broken file: got %d", got)
	}
}

func TestEditsRefuseWhatTheyCannotDo(t *testing.T) {
	for _, test := range []struct{ source, pointer, want string }{
		{"a: 1\n", "/a/b", "the file has no place for a value at /a/b"},
		{"a: [1]\n", "/a/3", "the file has no place for a value at /a/3"},
		{"a: 1\n", "a", `"a" is not a JSON pointer`},
		{"a: 1\nb: [\n", "/a", "line 2"},
	} {
		_, err := yamldoc.Set(test.source, test.pointer, jsondoc.NewInt(2))
		if err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s in %q: got %v, want %s", test.pointer, test.source, err, test.want)
		}
	}
}

func TestAVariableOutsideQuotes(t *testing.T) {
	for _, text := range []string{"name: {{a}}", "name: {{a}} hi", "name: {{ a }}/b", "tags: [{{a}}]", "tags:\n- {{a}}"} {
		_, err := read(text)
		if err == nil || !strings.Contains(err.Error(), "has a variable outside quotes") {
			t.Errorf("%q: got %v", text, err)
		}
	}

	doc, err := read("name: Hi {{a}}, and {{b}}")
	if err != nil || doc.Name != "Hi {{a}}, and {{b}}" {
		t.Errorf("got %q, %v", doc.Name, err)
	}
}

func TestReadIgnoresTheUsersOwnKeys(t *testing.T) {
	doc, err := read("x-owner: {a: 1}\nname: a\ninput: {x-id: 1}")
	if err != nil || doc.Name != "a" || doc.Input.String() != `{"x-id":1}` {
		t.Errorf("got %+v, %v", doc, err)
	}
}
