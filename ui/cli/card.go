package cli

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/finding"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/run/request"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/schema/sample"
	"a2adesk/core/spec/signature"
	"a2adesk/core/workbench"
)

// cardCommand makes a command about an agent's card, or its extended one.
func (in *invocation) cardCommand(use, summary string, work func(context.Context, workbench.Agent) error) *cobra.Command {
	var extended bool
	command := &cobra.Command{
		Use: use, Short: summary, Args: cobra.NoArgs,
		RunE: in.callingAction(func(ctx context.Context, _ []string) error {
			agent, err := in.findCard(ctx, &targetFlags{})
			if err == nil && extended {
				agent, err = in.extend(ctx, agent)
			}
			if err != nil {
				return err
			}
			return work(ctx, agent)
		}),
	}

	command.Flags().BoolVar(&extended, "extended", false, "use the extended card, which needs credentials")
	return command
}

func (in *invocation) cardGetCommand() *cobra.Command {
	return in.cardCommand("get", "Print the card as it is served", func(_ context.Context, agent workbench.Agent) error {
		served, err := jsondoc.FileText(agent.Source.Shown())
		in.jsonLine(strings.TrimSpace(strings.ReplaceAll(served, "\r", "")))
		return err
	})
}

type inspection struct {
	Name        string            `json:"name"`
	Description string            `json:"description"`
	Version     string            `json:"version"`
	CardURL     string            `json:"cardUrl,omitempty"`
	Interfaces  []card.Interface  `json:"interfaces"`
	Streaming   bool              `json:"streaming"`
	Push        bool              `json:"pushNotifications"`
	SignIn      string            `json:"signIn,omitempty"`
	Signature   signature.Verdict `json:"signature"`
	Skills      []inspectedSkill  `json:"skills"`
	Findings    []finding.Finding `json:"findings"`
}

type inspectedSkill struct {
	ID                  string         `json:"id"`
	Name                string         `json:"name"`
	Description         string         `json:"description,omitempty"`
	Tags                []string       `json:"tags,omitempty"`
	Examples            []string       `json:"examples,omitempty"`
	InputSchema         *jsondoc.Value `json:"inputSchema,omitempty"`
	InferredInputSchema *jsondoc.Value `json:"inferredInputSchema,omitempty"`
	OutputSchema        *jsondoc.Value `json:"outputSchema,omitempty"`
}

func (in *invocation) cardInspectCommand() *cobra.Command {
	return in.cardCommand("inspect", "Print the parsed card with its schemas and findings", func(ctx context.Context, agent workbench.Agent) error {
		found := in.client.Verify(ctx, in.publishedCard(ctx, agent))
		if in.json() {
			return printJSON(in, inspect(found.Card, found.Source), true)
		}
		in.printCard(found.Card, found.Source)
		return nil
	})
}

func inspect(c *card.Card, source card.Source) inspection {
	report := inspection{
		Name: c.Name, Description: c.Description, Version: c.Version, CardURL: source.URL, Signature: source.Signature, SignIn: c.SignIn(), Streaming: c.Streaming, Push: c.Push,
		Interfaces: append([]card.Interface{}, c.Interfaces...), Skills: make([]inspectedSkill, len(c.Skills)),
		Findings: append([]finding.Finding{}, c.Findings()...),
	}

	for i, skill := range c.Skills {
		s := inspectedSkill{ID: skill.ID, Name: skill.Name, Description: skill.Description, Tags: skill.Tags, Examples: skill.Examples}
		if skill.Input.Binding() {
			s.InputSchema = skill.Input.Doc
		} else if skill.Input != nil {
			s.InferredInputSchema = skill.Input.Doc
		}

		if skill.Output.Binding() {
			s.OutputSchema = skill.Output.Doc
		}

		report.Skills[i] = s
	}

	return report
}

func (in *invocation) printCard(c *card.Card, source card.Source) {
	in.field("Name", c.Name)
	in.field("Description", c.Description)
	in.field("Version", c.Version)
	in.field("Provider", c.Provider)
	in.field("Card", source.URL)
	in.field("Signature", strings.TrimSuffix(string(source.Signature.State)+". "+source.Signature.Words(), ". "))

	for _, i := range c.Interfaces {
		in.field("Interface", i.Title()+" "+i.URL)
	}

	in.field("Supports", strings.Join(c.Features(), ", "))
	in.field("Sign-in", c.SignIn())
	for _, line := range c.Additions() {
		in.field("Extended card adds", line)
	}

	for _, skill := range c.Skills {
		in.write("\n")
		in.field("Skill", skill.ID+" ("+skill.Name+")")
		in.field("Description", skill.Description)
		in.field("Sign-in", c.Word(skill.Requirements...))
		in.field("Tags", strings.Join(skill.Tags, ", "))

		for _, example := range skill.Examples {
			in.field("Example", example)
		}

		in.printFields("Input", skill.Input)
		in.printFields("Output", skill.Output)
	}

	for i, f := range c.Findings() {
		if i == 0 {
			in.write("\n")
		}
		in.field("Finding", fmt.Sprintf("%s %s %s: %s", f.Severity, f.Rule, f.Pointer, f.Message))
	}
}

func (in *invocation) printFields(label string, contract *card.Contract) {
	loaded, _ := contract.Schema() // The error is among the findings.
	if loaded == nil {
		return
	}
	if contract.Origin == card.Inferred {
		label = "Inferred input"
	}

	for _, row := range loaded.Rows() {
		text := strings.Repeat("  ", row.Depth) + row.Name + " (" + row.Type
		if row.Required {
			text += ", required"
		}
		if row.Rules != "" {
			text += "; " + row.Rules
		}

		in.field(label, strings.TrimSuffix(text+") "+row.Description, " "))
	}
}

func (in *invocation) cardSampleCommand() *cobra.Command {
	var skillID string
	var seed uint64
	command := in.cardCommand("sample", "Print a value that passes a skill's input schema", func(ctx context.Context, agent workbench.Agent) error {
		agent, err := in.runner.LoadSkill(ctx, agent, "")
		if err != nil {
			return err
		}

		c := agent.Card
		if skillID == "" && len(c.Skills) == 1 {
			skillID = c.Skills[0].ID
		}

		if skillID == "" && c.Skill("") == nil {
			return fault.New(fault.Usage, "No --skill was given").WithHint(request.SkillsHint(c))
		}

		skill, err := request.FindSkill(c, skillID)
		if err != nil {
			return err
		}

		loaded, err := skill.Input.Schema()
		if loaded == nil && err == nil {
			return fault.New(fault.CardInvalid, "The skill %s has no input schema at hand", skill.ID).WithHint("`card inspect` shows its examples and any findings.")
		}

		var value *jsondoc.Value
		if err == nil {
			value, err = sample.Generate(loaded, seed, time.Now())
		}
		if err != nil {
			return fault.New(fault.CardInvalid, "No sample for %s: %v", skill.ID, err)
		}

		in.jsonLine(value.Indented())
		return nil
	})

	command.Flags().StringVar(&skillID, "skill", "", "the skill's id, if the card has several")
	command.Flags().Uint64Var(&seed, "seed", 0, "make a random sample from this seed")
	return command
}
