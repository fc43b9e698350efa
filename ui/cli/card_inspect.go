package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"a2adesk/core/spec/card"
	"a2adesk/core/workbench"
	"a2adesk/ui/cli/output"
	"a2adesk/ui/cli/signin"
	"a2adesk/ui/jsonview"
)

type cardInspectCommand struct {
	cardCommand
}

func newCardInspectCommand(app *app, signIn *signin.Flags) *cobra.Command {
	c := &cardInspectCommand{cardCommand: cardCommand{app: app, signIn: signIn}}
	command := &cobra.Command{
		Use:   "inspect",
		Short: "Print the parsed card with its schemas and findings",
		Args:  cobra.NoArgs,
		RunE:  app.runnerAction(c.run),
	}
	c.register(command.Flags())

	return command
}

func (c *cardInspectCommand) run(ctx context.Context, runner *workbench.Runner, _ []string) error {
	agent, err := c.fetch(ctx, runner)
	if err != nil {
		return err
	}

	found := c.app.publishedCard(ctx, agent)
	found = c.app.client.VerifyCard(ctx, found)

	if c.app.out.IsJSON() {
		return c.app.out.JSON(jsonview.NewCard(found.Card, found.Source))
	}

	printCard(c.app.out, found.Card, found.Source)
	return nil
}

func printCard(out *output.Printer, c *card.Card, source card.Source) {
	out.Field("Name", c.Name)
	out.Field("Description", c.Description)
	out.Field("Version", c.Version)
	out.Field("Provider", c.Provider)
	out.Field("Card", source.URL)
	out.Field("Signature", withDetail(source.Signature.Title(), ". ", source.Signature.Describe()))

	for _, offered := range c.Interfaces {
		out.Field("Interface", offered.Title()+" "+offered.URL)
	}

	out.Field("Supports", strings.Join(c.Features(), ", "))
	out.Field("Sign-in", c.DescribeSignIn())
	for _, addition := range c.DescribeAdditions() {
		out.Field("Extended card adds", addition)
	}

	for i := range c.Skills {
		out.Print("\n")
		printSkill(out, c, &c.Skills[i])
	}

	findings := c.Findings()
	if len(findings) > 0 {
		out.Print("\n")
	}
	for _, f := range findings {
		out.Field("Finding", fmt.Sprintf("%s %s %s: %s", f.Severity, f.Rule, f.Pointer, f.Message))
	}
}

func printSkill(out *output.Printer, c *card.Card, skill *card.Skill) {
	out.Field("Skill", skill.ID+" ("+skill.Name+")")
	out.Field("Description", skill.Description)
	out.Field("Sign-in", c.DescribeRequirements(skill.Requirements...))
	out.Field("Tags", strings.Join(skill.Tags, ", "))

	for _, example := range skill.Examples {
		out.Field("Example", example)
	}

	printSchema(out, "Input", skill.Input)
	printSchema(out, "Output", skill.Output)
}

// printSchema prints a line for each field of a skill's input or output.
func printSchema(out *output.Printer, label string, contract *card.Contract) {
	loaded, _ := contract.Schema() // The error is among the card's findings.
	if loaded == nil {
		return
	}

	if contract.Origin == card.Inferred {
		label = "Inferred input"
	}

	for _, row := range loaded.Rows() {
		constraints := row.Type
		if row.Required {
			constraints += ", required"
		}
		if row.Rules != "" {
			constraints += "; " + row.Rules
		}

		field := strings.Repeat("  ", row.Depth) + row.Name + " (" + constraints + ")"
		out.Field(label, withDetail(field, " ", row.Description))
	}
}

// withDetail joins a text and a detail that may be empty. The result does not end with the separator.
func withDetail(text, separator, detail string) string {
	return strings.TrimSuffix(text+separator+detail, separator)
}
