package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/finding"
	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/serve/cardedit"
	"a2adesk/core/spec/card"
	"a2adesk/core/workbench"
	"a2adesk/ui/cli/signin"
)

func newCardGroup(app *app) *cobra.Command {
	signIn := new(signin.Flags)
	group := newGroup("card", "Read an agent's card",
		newCardGetCommand(app, signIn),
		newCardInspectCommand(app, signIn),
		newCardSampleCommand(app, signIn),
		newCardDiffCommand(app, signIn),
		newCardConvertCommand(app, signIn),
	)
	signIn.Register(group.PersistentFlags())

	return group
}

// cardCommand is the part that the commands about one card share.
type cardCommand struct {
	app      *app
	signIn   *signin.Flags
	target   targetFlags
	extended bool
}

func (c *cardCommand) register(flags *pflag.FlagSet) {
	c.target.register(flags) // They choose where the extended card is asked for.
	flags.BoolVar(&c.extended, "extended", false, "use the extended card, which needs credentials")
}

// fetch returns the agent with its public card or, with --extended, its extended card.
func (c *cardCommand) fetch(ctx context.Context, runner *workbench.Runner) (workbench.Agent, error) {
	query := agentQuery{address: c.app.agent, target: c.target, credentials: c.app.credentials(c.signIn)}
	agent, err := c.app.findAgent(ctx, runner, query)
	if err != nil || !c.extended {
		return agent, err
	}

	return runner.ExtendCard(ctx, agent)
}

type cardGetCommand struct {
	cardCommand
	validate bool
}

func newCardGetCommand(app *app, signIn *signin.Flags) *cobra.Command {
	c := &cardGetCommand{cardCommand: cardCommand{app: app, signIn: signIn}}
	command := &cobra.Command{
		Use:   "get",
		Short: "Print the card as it is served",
		Args:  cobra.NoArgs,
		RunE:  app.runnerAction(c.run),
	}
	c.register(command.Flags())
	command.Flags().BoolVar(&c.validate, "validate", false, "fail if the card breaks the specification")

	return command
}

func (c *cardGetCommand) run(ctx context.Context, runner *workbench.Runner, _ []string) error {
	agent, err := c.fetch(ctx, runner)
	if err != nil {
		return err
	}

	if c.validate {
		if err := validateCard(agent.Card); err != nil {
			return err
		}
	}

	text, err := jsondoc.DecodeText(agent.Source.ActiveData())
	text = strings.ReplaceAll(text, "\r", "")
	c.app.out.RawJSON(strings.TrimSpace(text))

	return err
}

// validateCard returns a fault that lists the card's findings of the severity error, if it has any.
func validateCard(c *card.Card) error {
	var details []string
	for _, f := range c.Findings() {
		if f.Severity == finding.Error {
			details = append(details, strings.TrimPrefix(f.Pointer+": "+f.Message, ": "))
		}
	}

	if len(details) == 0 {
		return nil
	}

	return fault.New(fault.CardInvalid, "The card has %s", human.Count(len(details), "error")).
		WithDetails(details...).
		WithHint("`a2adesk check` says how to correct each one.")
}

type cardConvertCommand struct {
	cardCommand
}

func newCardConvertCommand(app *app, signIn *signin.Flags) *cobra.Command {
	c := &cardConvertCommand{cardCommand: cardCommand{app: app, signIn: signIn}}
	command := &cobra.Command{
		Use:   "convert",
		Short: "Print the card as a 1.0 card, with what was changed on stderr",
		Args:  cobra.NoArgs,
		RunE:  app.runnerAction(c.run),
	}
	c.register(command.Flags())

	return command
}

func (c *cardConvertCommand) run(ctx context.Context, runner *workbench.Runner, _ []string) error {
	agent, err := c.fetch(ctx, runner)
	if err != nil {
		return err
	}

	converted, notes := cardedit.ToV1(agent.Card)
	c.app.out.RawJSON(converted.Indented())
	for _, note := range notes {
		c.app.out.Warn("Note: " + note)
	}

	return nil
}
