package cli

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	"a2adesk/core/base/fault"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/diff"
	"a2adesk/core/workbench"
	"a2adesk/ui/cli/signin"
	"a2adesk/ui/jsonview"
)

type cardDiffCommand struct {
	app    *app
	signIn *signin.Flags
}

type diffJSON struct {
	Breaking bool `json:"breaking"`
	// Undecided is set if every change that counts as breaking is undecided.
	Undecided bool          `json:"undecided,omitempty"`
	Changes   []diff.Change `json:"changes"`
}

func newCardDiffCommand(app *app, signIn *signin.Flags) *cobra.Command {
	c := &cardDiffCommand{app: app, signIn: signIn}

	return &cobra.Command{
		Use:     "diff OLD NEW",
		Short:   "Say what has changed between two cards; exit 1 if that breaks callers",
		Example: "  a2adesk card diff released-card.json localhost:41300/hotels",
		Args:    cobra.ExactArgs(2),
		RunE:    app.runnerAction(c.run),
	}
}

func (c *cardDiffCommand) run(ctx context.Context, runner *workbench.Runner, args []string) error {
	oldCard, err := c.fetch(ctx, runner, agentQuery{address: args[0]})
	if err != nil {
		return withPrefix("OLD: ", err)
	}

	// Credentials belong to one agent. They go to the new one, which is the more likely to be live.
	newCard, err := c.fetch(ctx, runner, agentQuery{address: args[1], credentials: c.app.credentials(c.signIn)})
	if err != nil {
		return withPrefix("NEW: ", err)
	}

	changes := diff.Cards(oldCard, newCard)
	breaking := slices.ContainsFunc(changes, func(change diff.Change) bool { return change.Breaking })
	if err := c.print(changes, breaking); err != nil {
		return err
	}

	if breaking {
		return errSilent
	}

	return nil
}

func (c *cardDiffCommand) fetch(ctx context.Context, runner *workbench.Runner, query agentQuery) (*card.Card, error) {
	agent, err := c.app.findAgent(ctx, runner, query)
	if err != nil {
		return nil, err
	}

	return c.app.publishedCard(ctx, agent).Card, nil
}

func (c *cardDiffCommand) print(changes []diff.Change, breaking bool) error {
	out := c.app.out
	if out.IsJSON() {
		undecided := breaking && changes[0].Undecided // The gravest comes first.
		return out.JSON(diffJSON{Breaking: breaking, Undecided: undecided, Changes: jsonview.EmptyIfNil(changes)})
	}

	for _, change := range changes {
		out.Field(changeLabel(change), change.Message+" ("+change.Pointer+")")
		out.Field("  was", change.Before)
		out.Field("  now", change.After)
	}

	out.Print(diff.Summary(changes) + "\n")
	return nil
}

func changeLabel(change diff.Change) string {
	switch {
	case change.Undecided:
		return "Undecided"
	case change.Breaking:
		return "Breaking"
	default:
		return "Changed"
	}
}

// withPrefix returns a copy of an error's fault, with a prefix on its message.
func withPrefix(prefix string, err error) error {
	prefixed := *fault.From(err)
	prefixed.Message = prefix + prefixed.Message

	return &prefixed
}
