package cli

import (
	"context"
	"time"

	"github.com/spf13/cobra"

	"a2adesk/core/base/fault"
	"a2adesk/core/run/request"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/schema/sample"
	"a2adesk/core/workbench"
	"a2adesk/ui/cli/signin"
)

type cardSampleCommand struct {
	cardCommand
	skillID string
	seed    uint64
}

func newCardSampleCommand(app *app, signIn *signin.Flags) *cobra.Command {
	c := &cardSampleCommand{cardCommand: cardCommand{app: app, signIn: signIn}}
	command := &cobra.Command{
		Use:   "sample",
		Short: "Print a value that passes a skill's input schema",
		Args:  cobra.NoArgs,
		RunE:  app.runnerAction(c.run),
	}

	flags := command.Flags()
	c.register(flags)
	flags.StringVar(&c.skillID, "skill", "", "the skill's id, if the card has several")
	flags.Uint64Var(&c.seed, "seed", 0, "make a random sample from this seed")

	return command
}

func (c *cardSampleCommand) run(ctx context.Context, runner *workbench.Runner, _ []string) error {
	agent, err := c.fetch(ctx, runner)
	if err != nil {
		return err
	}

	agent, err = runner.LoadSkill(ctx, agent, "")
	if err != nil {
		return err
	}

	skill, err := chooseSkill(agent.Card, c.skillID)
	if err != nil {
		return err
	}

	inputSchema, err := skill.Input.Schema()
	if err != nil {
		return noSampleError(skill, err)
	}
	if inputSchema == nil {
		return fault.New(fault.CardInvalid, "The skill %s has no input schema at hand", skill.ID).
			WithHint("`card inspect` shows its examples and any findings.")
	}

	value, err := sample.Generate(inputSchema, c.seed, time.Now())
	if err != nil {
		return noSampleError(skill, err)
	}

	c.app.out.RawJSON(value.Indented())
	return nil
}

// chooseSkill returns the skill with an id, which may be "" if the card has only one skill.
func chooseSkill(c *card.Card, id string) (*card.Skill, error) {
	if id == "" && len(c.Skills) == 1 {
		id = c.Skills[0].ID
	}
	if id == "" && c.Skill("") == nil {
		return nil, fault.New(fault.Usage, "No --skill was given").WithHint(request.SkillsHint(c))
	}

	return request.FindSkill(c, id)
}

func noSampleError(skill *card.Skill, cause error) error {
	return fault.New(fault.CardInvalid, "No sample for %s: %v", skill.ID, cause)
}
