package cli

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	"a2adesk/core/base/fault"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/diff"
)

type diffReport struct {
	Breaking bool          `json:"breaking"`
	Changes  []diff.Change `json:"changes"`
}

func (in *invocation) cardDiffCommand() *cobra.Command {
	return &cobra.Command{
		Use: "diff OLD NEW", Short: "Say what has changed between two cards; exit 1 if that breaks callers", Args: cobra.ExactArgs(2),
		Example: "  a2adesk card diff released-card.json localhost:41300/hotels",
		RunE: in.callingAction(func(ctx context.Context, args []string) error {
			var cards [2]*card.Card
			for i, flags := range []signInFlags{{}, in.signIn} { // A credential is one agent's, and the new one is likelier to be live.
				in.agent = args[i]
				in.signIn = flags
				in.unlent = nil
				agent, err := in.findCard(ctx, &targetFlags{})
				if why := fault.From(err); why != nil {
					named := *why
					named.Message = []string{"OLD", "NEW"}[i] + ": " + why.Message
					return &named
				}

				cards[i] = in.publishedCard(ctx, agent).Card
			}

			changes := append([]diff.Change{}, diff.Cards(cards[0], cards[1])...)
			breaking := slices.ContainsFunc(changes, func(c diff.Change) bool { return c.Breaking })
			if breaking {
				in.exitCode = 1
			}
			if in.json() {
				return printJSON(in, diffReport{breaking, changes}, true)
			}

			for _, change := range changes {
				in.field(map[bool]string{true: "Breaking", false: "Changed"}[change.Breaking], change.Message+" ("+change.Pointer+")")
				in.field("  was", change.Before)
				in.field("  now", change.After)
			}

			in.write(diff.Summary(changes) + "\n")
			return nil
		}),
	}
}
