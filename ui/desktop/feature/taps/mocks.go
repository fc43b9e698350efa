package taps

import (
	"context"
	"slices"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/run/trace"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
)

func (p *Page) mayMock() bool { return p.mayChange() && p.HasTrace() }

// askForMocks asks which agents are to answer from the trace on screen.
func (p *Page) askForMocks() {
	d := p.trace.diagram
	help := "The chosen agents are no longer called. The tap answers for them as they did in “" +
		human.Line(traceLabel(d.Trace), 80) + "”, and a call that matches none of theirs fails."

	chosen := firstMockChoice(d)
	chips := kit.Flow(theme.Spacing).Pad(0, 4)
	for _, agent := range p.state.Agents {
		chip := kit.NewButton(kit.Chip, shortName(agent.Name), nil)
		chip.OnTapped = func() {
			chosen[agent.Name] = !chosen[agent.Name]
			chip.SetOn(chosen[agent.Name])
		}

		chip.SetOn(chosen[agent.Name])
		chip.SetEnabled(slices.ContainsFunc(d.Calls, func(call *trace.Call) bool { return call.Agent == agent.Name }))
		chips.Add(chip)
	}

	submit := func(done func(error, ...kit.View)) {
		var names []string
		for _, agent := range p.state.Agents {
			if chosen[agent.Name] {
				names = append(names, agent.Name)
			}
		}

		if len(names) == 0 {
			done(fault.New(fault.Usage, "Choose at least one agent"))
			return
		}

		p.change(func(context.Context) error { return p.bench.Taps.Mock(p.id, d.ID, names) }, func(err error) { done(err) })
	}

	fields := []kit.View{kit.NewText(help, theme.MutedBody), chips}
	kit.FormDialog{Title: "Serve as mocks", Verb: "Serve", Width: 480, Fields: fields, Submit: submit}.Show()
}

// firstMockChoice chooses the agents of a trace that called no other, since it is their callers that are tested.
func firstMockChoice(d *diagram) map[string]bool {
	chosen := map[string]bool{}
	for _, call := range d.Calls {
		isChosen, isKnown := chosen[call.Agent]
		chosen[call.Agent] = len(call.Children) == 0 && (isChosen || !isKnown)
	}

	return chosen
}

func (p *Page) stopMocks() {
	p.changeOrSay(func(context.Context) error { return p.bench.Taps.Mock(p.id, "", nil) })
}
