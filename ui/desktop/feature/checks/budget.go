package checks

import (
	"errors"
	"strconv"
	"strings"
	"time"

	"a2adesk/core/base/typed"
	"a2adesk/core/check"
	"a2adesk/core/check/contract"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
)

// maxLimit keeps a limit far from the range of a duration.
const maxLimit = 1_000_000

// limits is what the user lets a live check cost. A field that is zero has its default.
type limits struct {
	calls   int
	minutes int
	seconds int
}

func (l limits) applyTo(plan *check.Plan) {
	plan.Budget = contract.Budget{Calls: l.calls, Time: time.Duration(l.minutes) * time.Minute}
	plan.TaskTimeout = time.Duration(l.seconds) * time.Second
}

// limitsForm edits the limits in place.
type limitsForm struct {
	*kit.Box
	fields  []limitField
	problem *kit.Text
}

type limitField struct {
	label string
	input *kit.Input
	value *int
}

func newLimitsForm(l *limits, onChanged func()) *limitsForm {
	f := &limitsForm{problem: kit.Hidden(kit.NewText("", theme.Caption))}
	row := kit.Row(theme.Spacing)

	add := func(label string, value *int, byDefault int) {
		input := kit.NewInput(strconv.Itoa(byDefault))
		if *value != 0 {
			input.SetText(strconv.Itoa(*value))
		}
		input.OnChanged = func(string) {
			if f.read() {
				onChanged()
			}
		}

		f.fields = append(f.fields, limitField{label: label, input: input, value: value})
		row.Add(kit.Grow(kit.Labelled(label, input)))
	}
	add("Budget in calls", &l.calls, contract.DefaultMaxCalls)
	add("Budget in minutes", &l.minutes, int(contract.DefaultMaxTime/time.Minute))
	add("Seconds for one task", &l.seconds, int(contract.DefaultTaskTimeout/time.Second))

	f.Box = kit.Column(4, row, f.problem)
	return f
}

// read takes over each field that is valid, marks the others, and reports whether all are.
func (f *limitsForm) read() bool {
	problem := ""
	for _, field := range f.fields {
		value, err := parseLimit(field.input.Text())
		field.input.SetInvalid(err != nil)

		if err != nil {
			problem = field.label + ": " + err.Error()
		} else {
			*field.value = value
		}
	}

	f.problem.SetText(problem, theme.Caption.WithColor(theme.Error))
	f.problem.SetShown(problem != "")

	return problem == ""
}

// parseLimit returns zero for an empty text.
func parseLimit(text string) (int, error) {
	if strings.TrimSpace(text) == "" {
		return 0, nil
	}

	digits, _ := typed.NormalizeNumber(text, true) // What is no number has no digits.
	value, err := strconv.Atoi(digits)
	if err != nil || value < 1 || value > maxLimit {
		return 0, errors.New("type a whole number from 1 to 1,000,000")
	}

	return value, nil
}

// askWithLimits asks whether to send test messages, and lets the user change the limits first.
func askWithLimits(title, consequence string, l *limits, onConfirmed func()) {
	form := newLimitsForm(l, func() {})

	var dialog *kit.Popup
	cancel := kit.NewButton(kit.Secondary, "Cancel", func() { dialog.Close() })
	start := kit.NewButton(kit.Primary, "Send and check", func() {
		if form.read() {
			dialog.Close()
			onConfirmed()
		}
	})

	body := kit.Column(12,
		kit.NewText(title, theme.Heading),
		kit.NewText(consequence, theme.MutedBody),
		form,
		kit.Row(theme.Spacing, kit.Spacer(), cancel, start),
	)
	dialog = kit.ShowDialog(body.Pad(20, 18), 540)
}
