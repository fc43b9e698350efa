package yamldoc_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/limit"
	"a2adesk/core/base/yamldoc"
)

const editSeeds = 400

// sample is a random file, and one value in it.
type sample struct {
	*testing.T
	*author
	spot
	seed    int
	source  string
	lineEnd string
	tree    *jsondoc.Value
}

func forEachSample(t *testing.T, test func(s sample)) {
	t.Helper()

	for seed := range editSeeds {
		s := sample{T: t, author: newAuthor(seed), seed: seed}
		s.tree = s.block("", false, 0, "", 3)
		s.spot = pick(s.author, s.spots...)
		s.lineEnd = pick(s.author, "\n", "\n", "\r\n")
		s.source = pick(s.author, "", "", "\ufeff") + strings.Join(s.lines, s.lineEnd) + s.lineEnd

		s.checkTree(s.source, nil, s.tree)
		test(s)
	}
}

func (s sample) fail(result, format string, args ...any) {
	s.Helper()
	s.Fatalf("seed %d, at %s: %s\n%s\nbecame\n%s", s.seed, s.pointer, fmt.Sprintf(format, args...), s.source, result)
}

func (s sample) checkTree(result string, err error, want *jsondoc.Value) {
	s.Helper()
	if err != nil {
		s.fail(result, "%v, for %s", err, want.At(s.pointer))
	}

	got, err := yamldoc.Tree(result)
	if err != nil || !jsondoc.Equal(got, want) && got.Len()+want.Len() > 0 {
		s.fail(result, "got %s, %v; want %s", got, err, want)
	}
}

func (s sample) linesOf(result string) []string {
	if strings.HasPrefix(result, "\ufeff") != strings.HasPrefix(s.source, "\ufeff") {
		s.fail(result, "the byte-order mark changed")
	}

	lines := strings.Split(strings.TrimPrefix(result, "\ufeff"), s.lineEnd)
	return lines[:len(lines)-1]
}

// checkOtherLines checks that only the lines from first up to end were replaced.
func (s sample) checkOtherLines(result string, first, end int) {
	s.Helper()

	lines := s.linesOf(result)
	below := s.lines[end:]
	isKept := len(lines) >= first+len(below) &&
		slices.Equal(lines[:first], s.lines[:first]) && slices.Equal(lines[len(lines)-len(below):], below)
	if !isKept {
		s.fail(result, "a line outside %d to %d changed", first+1, end)
	}
}

func (s sample) treeWith(value *jsondoc.Value) *jsondoc.Value {
	return s.tree.Edit(map[string]*jsondoc.Value{s.pointer: value})
}

func (s sample) parent() string { return s.pointer[:strings.LastIndexByte(s.pointer, '/')] }

func TestSetChangesOnlyTheLinesOfItsValue(t *testing.T) {
	values := valueGenerator(2)

	forEachSample(t, func(s sample) {
		value := values.Example(s.seed)
		got, err := yamldoc.Set(s.source, s.pointer, value)

		s.checkTree(got, err, s.treeWith(value))
		s.checkOtherLines(got, s.line, s.end)
	})
}

func TestAChangedScalarIsAOneLineDiff(t *testing.T) {
	texts := textGenerator()

	forEachSample(t, func(s sample) {
		if !s.isShortScalar {
			return
		}

		// The whole document is set, so the edit has to find what differs.
		want := s.treeWith(jsondoc.NewString(strings.ReplaceAll(texts.Example(s.seed), "\n", "") + "z"))
		got, err := yamldoc.Set(s.source, "", want)

		s.checkTree(got, err, want)
		s.checkOtherLines(got, s.line, s.line+1)
		if len(s.linesOf(got)) != len(s.lines) {
			s.fail(got, "the number of lines changed")
		}

		merged, err := yamldoc.Merge(s.source, "", s.tree, want)
		if err != nil || merged != got {
			s.fail(merged, "Merge differs from Set: %v", err)
		}
	})
}

func TestDeletingWhatWasAddedRestoresTheFile(t *testing.T) {
	values := valueGenerator(2)

	forEachSample(t, func(s sample) {
		parent := s.tree.At(s.parent())
		value := values.Example(s.seed)

		pointer := s.parent() + "/added"
		added := pointer
		want := parent.With("added", value)
		if parent.Kind() == jsondoc.Array {
			pointer = s.parent() + "/-"
			added = jsondoc.Item(s.parent(), parent.Len())
			want = jsondoc.NewArray(append(slices.Clone(parent.Items()), value)...)
		}

		got, err := yamldoc.Set(s.source, pointer, value)
		s.checkTree(got, err, s.tree.Edit(map[string]*jsondoc.Value{s.parent(): want}))

		restored, err := yamldoc.Delete(got, added)
		if err != nil || restored != s.source {
			s.fail(restored, "the file was not restored: %v", err)
		}
	})
}

func TestDeleteKeepsTheCommentsOfOtherValues(t *testing.T) {
	forEachSample(t, func(s sample) {
		got, err := yamldoc.Delete(s.source, s.pointer)
		s.checkTree(got, err, s.treeWith(nil))

		for i, line := range s.lines {
			_, comment, found := strings.Cut(line, "# ")
			isOwn := i >= s.first && i < s.end
			if found && !isOwn && !strings.Contains(got, comment) {
				s.fail(got, "the comment of line %d is gone", i+1)
			}
		}
	})
}

func TestRenameKeyIsAOneLineDiff(t *testing.T) {
	names := textGenerator()

	forEachSample(t, func(s sample) {
		parent := s.tree.At(s.parent())
		if parent.Kind() != jsondoc.Object {
			return
		}

		name := names.Example(s.seed)
		key := strings.TrimPrefix(s.pointer, s.parent()+"/")
		renamed := parent.With(key, nil).With(name, parent.Get(key))

		got, err := yamldoc.RenameKey(s.source, s.pointer, name)
		s.checkTree(got, err, s.tree.Edit(map[string]*jsondoc.Value{s.parent(): renamed}))
		s.checkOtherLines(got, s.line, s.line+1)
	})
}

func TestAnItemKeepsItsValueAndCommentsInAnotherFile(t *testing.T) {
	forEachSample(t, func(s sample) {
		if s.tree.At(s.parent()).Kind() != jsondoc.Array {
			return
		}

		item, err := yamldoc.Item(s.source, s.pointer)
		s.checkTree(item, err, jsondoc.NewArray(s.tree.At(s.pointer)))

		got, err := yamldoc.InsertItem("a:\n    - 1\n    - 2\n", "/a", 1, item)
		list := jsondoc.NewArray(jsondoc.NewInt(1), s.tree.At(s.pointer), jsondoc.NewInt(2))
		s.checkTree(got, err, jsondoc.NewObject(jsondoc.Pair("a", list)))

		for _, line := range s.lines[s.first:s.end] {
			if comment := strings.TrimSpace(line); strings.HasPrefix(comment, "#") && !strings.Contains(got, comment) {
				s.fail(got, "%s is gone", comment)
			}
		}
	})
}

func TestLineOfFindsEveryValue(t *testing.T) {
	forEachSample(t, func(s sample) {
		if got := yamldoc.LineOf(s.source, s.pointer); got != s.line+1 {
			s.fail("", "got line %d, want %d", got, s.line+1)
		}
	})
}

func BenchmarkSet(b *testing.B) {
	const item = "  # A case.\n  - name: Case %d\n    text: \"Hello\" # A greeting.\n    expect: {state: completed}\n"

	for _, size := range []int{limit.YAML.Bytes / 8, limit.YAML.Bytes - 1000} {
		var source strings.Builder
		source.WriteString("cases:\n")
		for i := 0; source.Len() < size; i++ {
			fmt.Fprintf(&source, item, i)
		}

		b.Run(fmt.Sprintf("%dKiB", size>>10), func(b *testing.B) {
			for b.Loop() {
				if _, err := yamldoc.Set(source.String(), "/cases/500/text", jsondoc.NewString("Hi")); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
