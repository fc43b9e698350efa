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

// Offer is a line that adds an agent to which a reply refers. The reply chose its name, so its address is there too.
func Offer(bench *workbench.Workbench, referral catalog.Referral, added func(saved.Agent)) kit.View {
	var task kit.Task
	outcome := kit.Column(0)
	add := kit.NewButton(kit.Link, "Add it", func() {
		task.Run(outcome, "Looking for the card…", func(ctx context.Context) (func(), error) {
			agent, err := bench.Agents.Add(ctx, referral.Ref)
			return func() { added(agent) }, err
		})
	})

	return kit.Column(6, kit.Row(theme.Gap, kit.NewLabel("The reply refers to "+human.Line(referral.Name, 60), theme.Body),
		kit.Grow(kit.NewLabel(cmp.Or(referral.Ref.URL, "with its card"), theme.ID)), add), outcome).Pad(12, 6).Tinted(theme.Accent)
}
