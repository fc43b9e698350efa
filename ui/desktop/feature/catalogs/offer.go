package catalogs

import (
	"cmp"
	"context"

	"a2adesk/core/base/human"
	"a2adesk/core/connect/catalog"
	"a2adesk/core/workbench"
	saved "a2adesk/core/workbench/agents"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
)

// NewReferralBanner makes a banner that offers to add an agent to which a reply refers. It shows the agent's URL
// as well as its name, because the reply can give it any name.
func NewReferralBanner(bench *workbench.Workbench, referral catalog.Referral, onAdded func(saved.Agent)) kit.View {
	var task kit.BackgroundWork
	outcome := kit.Column(0)
	add := func() {
		task.Run(outcome, "Looking for the card…", func(ctx context.Context) (func(), error) {
			agent, err := bench.Agents.Add(ctx, referral.Ref)
			return func() { onAdded(agent) }, err
		})
	}

	location := cmp.Or(referral.Ref.URL, "with its card")
	row := kit.Row(theme.Spacing,
		kit.NewLabel("The reply refers to "+human.Line(referral.Name, 60), theme.Body),
		kit.Grow(kit.NewLabel(location, theme.ID)),
		kit.NewButton(kit.Link, "Add it", add),
	)
	return kit.Column(6, row, outcome).Pad(12, 6).Tinted(theme.Accent)
}
