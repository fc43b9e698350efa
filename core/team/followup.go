package team

import (
	"strings"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/limit"
	"a2adesk/core/base/secret"
)

// followUp starts a turn that builds on the previous one.
func (m *Manager) followUp(turn Turn) (*Run, error) {
	began := m.clock.Now()

	written := Plan{Request: strings.TrimSpace(turn.Text), Input: turn.Input, AllowMasks: turn.AllowMasks}
	written.Finally = turn.Team.Finally
	if written.Request == "" && written.Input.Len() == 0 {
		return nil, fault.New(fault.Usage, "A follow-up needs a text or a value")
	}

	plan, err := turn.Environment.expand(written, turn.Roster)
	if err != nil {
		return nil, err
	}
	preview, _ := turn.Environment.Preview(written)

	past := turn.Previous.lookBack(turn.Roster)
	cast := newCasting(turn.Team, turn.Roster, past)
	cast.route(preview.Request, turn.Chosen)
	plan.Steps = cast.plan(plan.withInputIndex())

	if err := plan.checkFollowUp(turn.Roster); err != nil {
		return nil, secret.Mask(nil).With(plan.secrets...).Error(err)
	}

	order := turn.order(plan)
	rec := order.newRecord(written.Request, began, &past.Summary)
	r := m.carryOver(rec, order, cast)

	return m.startTurn(r), nil
}

// checkFollowUp checks what is new in a follow-up. Its steps were checked in the turns that planned them.
func (p *Plan) checkFollowUp(roster Roster) error {
	if err := limit.CheckTeam(len(roster), len(p.Steps)); err != nil {
		return err
	}

	said := Plan{Request: p.Request, Input: p.Input, AllowMasks: p.AllowMasks}
	return cannotRun(append(said.checkMasks(), p.withInputIndex().checkInput(roster)...))
}
