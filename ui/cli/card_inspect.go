package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"a2adesk/core/base/finding"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/signature"
	"a2adesk/core/workbench"
	"a2adesk/ui/cli/output"
	"a2adesk/ui/cli/signin"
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
		return c.app.out.JSON(newCardJSON(found.Card, found.Source))
	}

	printCard(c.app.out, found.Card, found.Source)
	return nil
}

type cardJSON struct {
	Name        string            `json:"name"`
	Description string            `json:"description"`
	Version     string            `json:"version"`
	CardURL     string            `json:"cardUrl,omitempty"`
	Interfaces  []card.Interface  `json:"interfaces"`
	Streaming   bool              `json:"streaming"`
	Push        bool              `json:"pushNotifications"`
	SignIn      string            `json:"signIn,omitempty"`
	Signature   signature.Verdict `json:"signature"`
	Skills      []skillJSON       `json:"skills"`
	Findings    []finding.Finding `json:"findings"`
}

type skillJSON struct {
	ID                  string         `json:"id"`
	Name                string         `json:"name"`
	Description         string         `json:"description,omitempty"`
	Tags                []string       `json:"tags,omitempty"`
	Examples            []string       `json:"examples,omitempty"`
	InputSchema         *jsondoc.Value `json:"inputSchema,omitempty"`
	InferredInputSchema *jsondoc.Value `json:"inferredInputSchema,omitempty"`
	OutputSchema        *jsondoc.Value `json:"outputSchema,omitempty"`
}

func newCardJSON(c *card.Card, source card.Source) cardJSON {
	report := cardJSON{
		Name:        c.Name,
		Description: c.Description,
		Version:     c.Version,
		CardURL:     source.URL,
		Interfaces:  emptyIfNil(c.Interfaces),
		Streaming:   c.Streaming,
		Push:        c.Push,
		SignIn:      c.DescribeSignIn(),
		Signature:   source.Signature,
		Skills:      make([]skillJSON, len(c.Skills)),
		Findings:    emptyIfNil(c.Findings()),
	}

	for i := range c.Skills {
		report.Skills[i] = newSkillJSON(&c.Skills[i])
	}

	return report
}

func newSkillJSON(skill *card.Skill) skillJSON {
	report := skillJSON{
		ID:          skill.ID,
		Name:        skill.Name,
		Description: skill.Description,
		Tags:        skill.Tags,
		Examples:    skill.Examples,
	}

	if skill.Input.IsEnforced() {
		report.InputSchema = skill.Input.Doc
	} else if skill.Input != nil {
		report.InferredInputSchema = skill.Input.Doc
	}
	if skill.Output.IsEnforced() {
		report.OutputSchema = skill.Output.Doc
	}

	return report
}

// emptyIfNil makes a list encode as [] rather than null.
func emptyIfNil[T any](list []T) []T {
	if list == nil {
		return []T{}
	}

	return list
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
