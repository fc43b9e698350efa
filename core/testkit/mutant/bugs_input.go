package mutant

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/a2aproject/a2a-go/v2/a2a"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/serve/host"
	"a2adesk/core/spec/protocol"
)

// InputBugs depend on the input, or show in the output. The contract tests must find them.
var InputBugs = append(plainBugs, needingFullCoverage(subtleBugs)...)

// plainBugs show in the first inputs. Between them, they have each kind of response that the contract tests judge.
var plainBugs = []Bug{
	forgets("validates nothing", ""),
	{
		Name:  "counts a title's bytes",
		Rules: []string{"contract-valid-refused"},
		Admit: func(input *jsondoc.Value, correct error) error {
			if title := input.Get("title").Str(); len(title) > 80 && utf8.RuneCountInString(title) <= 80 {
				return a2a.ErrInvalidParams
			}
			return correct
		},
	},
	{
		Name:  "refuses with a stack trace",
		Rules: []string{"contract-stack-trace"},
		Admit: func(_ *jsondoc.Value, correct error) error {
			if correct == nil {
				return nil
			}
			return fmt.Errorf("%w\n    at validate (/srv/shop/estimate.js:41:11)", correct)
		},
	},
	{
		Name:  "fails with an exception on null",
		Rules: []string{"contract-valid-crashes"},
		Work: func(ctx context.Context, t *host.Turn, correct host.TurnFunc) {
			if inputOf(t.Message).Get("remark").Kind() == jsondoc.Null {
				t.SendStatus(protocol.Failed, protocol.Part{Content: "'NoneType' object has no attribute 'strip'"})
				return
			}
			correct(ctx, t)
		},
	},
	{
		Name:  "hangs on a rush job",
		Rules: []string{"contract-no-answer"},
		Hangs: true,
		Work: func(ctx context.Context, t *host.Turn, correct host.TurnFunc) {
			if inputOf(t.Message).Get("rush").IsTrue() {
				t.SendStatus(protocol.Working)
				<-ctx.Done()
				return
			}
			correct(ctx, t)
		},
	},
	{
		Name:  "only ever asks",
		Rules: []string{"contract-no-result"},
		Work: func(_ context.Context, t *host.Turn, _ host.TurnFunc) {
			t.SendStatus(protocol.InputRequired, protocol.Part{Content: "What shall we print?"})
		},
	},
	crashes("crashes on a line break", func(in *jsondoc.Value) bool {
		return strings.Contains(in.Get("remark").Str(), "\n")
	}),
	crashes("crashes on a long remark", func(in *jsondoc.Value) bool { return len(in.Get("remark").Str()) > 1024 }),
	misprices("misprices a band of copies", func(in *jsondoc.Value) bool {
		copies := wholeNumber(in.Get("copies"))
		return copies >= 320 && copies < 370
	}),
}

// subtleBugs show only with one broken constraint, or one pair of choices.
var subtleBugs = []Bug{
	forgets("does not insist on a nested field", "/$defs/Courier/required"),
	forgets("ignores a step in a list's items", "/$defs/Section/properties/pages/multipleOf"),
	forgets("ignores a minimum in an alternative", "/$defs/Courier/properties/floor/minimum"),
	forgets("ignores a limit under a condition", "/then"),
	forgets("ignores a dependency", "/dependentRequired"),
	forgets("takes an item twice", "/properties/finishes/uniqueItems"),
	{
		Name:  "checks only the start of a code",
		Rules: []string{"contract-invalid-accepted"},
		Enforces: func(published *jsondoc.Value) *jsondoc.Value {
			return edit(published, "/properties/coupon/pattern", `"^[A-Z]{3}-[0-9]{2}"`)
		},
	},
	{
		Name:  "refuses the most that a condition allows",
		Rules: []string{"contract-valid-refused"},
		Enforces: func(published *jsondoc.Value) *jsondoc.Value {
			return edit(published, "/then/properties/copies/maximum", "199")
		},
	},

	crashes("crashes on an empty list in a hurry", func(in *jsondoc.Value) bool {
		return in.Get("finishes").String() == "[]" && in.Get("rush").IsTrue()
	}),

	misprices("misprices a fraction on one paper", func(in *jsondoc.Value) bool {
		return strings.Contains(in.Get("margin").String(), ".") && in.Get("paper").Str() == "recycled"
	}),
	misprices("misprices two nested choices", func(in *jsondoc.Value) bool {
		return in.At("/sections/0/colour").IsFalse() && wholeNumber(in.At("/handover/floor")) < 0
	}),
}

func needingFullCoverage(bugs []Bug) []Bug {
	for i := range bugs {
		bugs[i].NeedsFullCoverage = true
	}

	return bugs
}

// forgets is a bug in which the agent does not enforce a part of its input schema.
func forgets(name, pointer string) Bug {
	return Bug{
		Name:  name,
		Rules: []string{"contract-invalid-accepted"},
		Enforces: func(published *jsondoc.Value) *jsondoc.Value {
			if pointer == "" {
				return jsondoc.NewObject()
			}
			return published.Edit(map[string]*jsondoc.Value{pointer: nil})
		},
	}
}

func edit(doc *jsondoc.Value, pointer, text string) *jsondoc.Value {
	return doc.Edit(map[string]*jsondoc.Value{pointer: jsondoc.MustParse(text)})
}

// crashes is a bug in which some valid inputs cause an internal error.
func crashes(name string, isAffected func(input *jsondoc.Value) bool) Bug {
	return Bug{
		Name:  name,
		Rules: []string{"contract-valid-crashes"},
		Admit: func(input *jsondoc.Value, correct error) error {
			if correct == nil && isAffected(input) {
				return errors.New("boom")
			}
			return correct
		},
	}
}

// misprices is a bug in which some valid inputs get a price that the output schema forbids.
func misprices(name string, isAffected func(input *jsondoc.Value) bool) Bug {
	return Bug{
		Name:  name,
		Rules: []string{"contract-result-breaks-schema"},
		Result: func(input, correct *jsondoc.Value) *jsondoc.Value {
			if isAffected(input) {
				return correct.With("price", jsondoc.NewInt(-1))
			}
			return correct
		},
	}
}
