package taps

import (
	"cmp"
	"slices"
	"strings"

	"a2adesk/core/base/typed"
	"a2adesk/core/serve/tap/faults"
	"a2adesk/core/workbench"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
)

var (
	faultKinds     = []faults.Kind{faults.HTTPError, faults.ProtocolError, faults.Delay, faults.Cut, faults.Hang}
	faultKindNames = []string{"HTTP error", "Protocol error", "Delay", "Cut stream", "Hang"}
)

// faultForm asks for a new fault.
type faultForm struct {
	agents []workbench.TappedAgent

	agent *choiceField
	// skill has a choice for every message, then one for each skill, and last one for polls.
	skill     *choiceField
	kind      *kit.Switch
	errorCode *choiceField

	status     *kit.Input
	retryAfter *kit.Input
	delay      *kit.Input
	frames     *kit.Input
	first      *kit.Input
	// ofKind holds the fields of the chosen kind.
	ofKind *kit.Box
}

// choiceField is a select that remembers what was picked.
type choiceField struct {
	*kit.Select
	labels []string
	index  int
}

func newChoiceField(onPicked func()) *choiceField {
	c := new(choiceField)
	c.Select = kit.NewSelect(func(index int) {
		c.set(c.labels, index)
		onPicked()
	})

	return c
}

func (c *choiceField) set(labels []string, index int) {
	c.labels = labels
	c.index = index
	c.SetOptions(labels, index, "")
}

func newFilledInput(text string) *kit.Input {
	input := kit.NewInput("")
	input.SetText(text)

	return input
}

func showFaultForm(p *Page) {
	f := newFaultForm(p.state.Agents)
	if p.HasTrace() {
		selected := p.trace.selectedCall().Agent
		f.agent.index = max(slices.IndexFunc(f.agents, func(a workbench.TappedAgent) bool { return a.Name == selected }), 0)
	}

	f.agent.set(f.agent.labels, f.agent.index)
	f.listSkills()
	f.showKind(0)

	submit := func(done func(error, ...kit.View)) {
		rule, err := f.read()
		if err != nil {
			done(err)
			return
		}

		add := func(rules []faults.Rule) []faults.Rule {
			return append(slices.DeleteFunc(rules, func(other faults.Rule) bool { return isSameFault(rule, other) }), rule)
		}
		p.editFaults(add, func(err error) { done(err) })
	}

	fields := []kit.View{
		sideBySide(kit.Labelled("Agent", f.agent), kit.Labelled("Calls", f.skill)),
		kit.Labelled("Fault", f.kind),
		f.ofKind,
		kit.Labelled("Number of calls", f.first),
	}

	dialog := kit.FormDialog{Title: "Add a fault", Verb: "Add", Width: 480, Fields: fields, Submit: submit}
	dialog.Show(f.status, f.retryAfter, f.delay, f.frames, f.first)
}

func sideBySide(left, right kit.View) kit.View {
	const width = 214

	return kit.Row(12, kit.FixedWidth(width, left), kit.FixedWidth(width, right)).AlignTop()
}

func newFaultForm(agents []workbench.TappedAgent) *faultForm {
	f := &faultForm{
		agents:     agents,
		skill:      newChoiceField(func() {}),
		errorCode:  newChoiceField(func() {}),
		status:     newFilledInput("503"),
		retryAfter: kit.NewInput("None, or such as 5s"),
		delay:      newFilledInput("2s"),
		frames:     newFilledInput("1"),
		first:      kit.NewInput("Always, or such as 2 for only the first two"),
		ofKind:     kit.Column(0).WithMinHeight(52),
	}
	f.agent = newChoiceField(f.listSkills)
	f.kind = kit.NewSwitch(kit.Segment, faultKindNames, f.showKind)

	for _, agent := range agents {
		f.agent.labels = append(f.agent.labels, agent.Name)
	}

	var codes []string
	for _, code := range faults.Errors {
		codes = append(codes, string(code))
	}
	f.errorCode.set(codes, 0)

	return f
}

func (f *faultForm) listSkills() {
	labels := []string{"Every message"}
	for _, skill := range f.agents[f.agent.index].Skills {
		labels = append(labels, cmp.Or(skill.Name, skill.ID))
	}

	f.skill.set(append(labels, "Polls and subscriptions"), 0)
}

func (f *faultForm) showKind(index int) {
	switch faultKinds[index] {
	case faults.HTTPError:
		f.ofKind.Set(sideBySide(kit.Labelled("Status", f.status), kit.Labelled("Retry-After", f.retryAfter)))
	case faults.ProtocolError:
		f.ofKind.Set(kit.Labelled("Error", f.errorCode))
	case faults.Delay:
		f.ofKind.Set(kit.Labelled("Wait before passing the call on", f.delay))
	case faults.Cut:
		f.ofKind.Set(kit.Labelled("Events that pass before the cut", f.frames))
	case faults.Hang:
		f.ofKind.Set(kit.NewText("The call gets no answer, until its caller gives up.", theme.MutedBody))
	}
}

func (f *faultForm) read() (faults.Rule, error) {
	agent := f.agents[f.agent.index]
	rule := faults.Rule{Agent: agent.Name, Kind: faultKinds[f.kind.Selected()]}
	rule.IsForPolls = f.skill.index > len(agent.Skills)
	if f.skill.index > 0 && !rule.IsForPolls {
		rule.Skill = agent.Skills[f.skill.index-1].ID
	}

	var kindErr, retryErr, firstErr error
	switch rule.Kind {
	case faults.HTTPError:
		rule.Status, kindErr = kit.ReadPositive(f.status, "Status", typed.ParseCount)
		rule.Delay, retryErr = kit.ReadPositive(f.retryAfter, "Retry-After", typed.ParseDuration)
	case faults.ProtocolError:
		rule.Error = faults.Errors[f.errorCode.index]
	case faults.Delay:
		rule.Delay, kindErr = kit.ReadPositive(f.delay, "Delay", typed.ParseDuration)
	case faults.Cut:
		if strings.TrimSpace(f.frames.Text()) != "0" {
			rule.Frames, kindErr = kit.ReadPositive(f.frames, "Events", typed.ParseCount)
		}
	}

	rule.First, firstErr = kit.ReadPositive(f.first, "Number of calls", typed.ParseCount)

	return rule, cmp.Or(kindErr, retryErr, firstErr, rule.CheckValues())
}
