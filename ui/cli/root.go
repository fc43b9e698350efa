package cli

import (
	"cmp"
	"context"
	"errors"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"a2adesk/core/base/fault"
	"a2adesk/core/workbench"
	"a2adesk/ui/cli/signin"
)

// rootCommand opens the window.
type rootCommand struct {
	app    *app
	target targetFlags
	signIn signin.Flags
}

func init() {
	cobra.MousetrapHelpText = "" // A double click on Windows is meant to open the window.
}

func newRootCommand(app *app) *cobra.Command {
	c := &rootCommand{app: app}
	root := &cobra.Command{
		Use:           "a2adesk",
		Short:         "A workbench for A2A agents. With no command, it opens the window.",
		Version:       app.env.Version,
		SilenceErrors: true,
		SilenceUsage:  true,
		RunE:          app.action(c.run),
	}
	root.SetVersionTemplate("a2adesk {{.Version}}\n")

	root.SetGlobalNormalizationFunc(resolveAlias)
	app.registerGlobalFlags(root.PersistentFlags()) // First, so that --version does not take -v.

	// Cobra adds these only after it has looked up the command, and until then assumes that they take a value.
	root.InitDefaultHelpFlag()
	root.InitDefaultVersionFlag()

	c.target.register(root.Flags())
	c.signIn.Register(root.Flags())

	root.AddCommand(
		newCardGroup(app),
		newCheckCommand(app),
		newLoadCommand(app),
		newSendCommand(app),
		newTaskGroup(app),
		newConsoleCommand(app),
		newAuthGroup(app),
		newAgentsGroup(app),
		newWorkspaceGroup(app),
		newTeamGroup(app),
		newHistoryGroup(app),
		newServeGroup(app),
		newMCPCommand(app),
	)
	registerCompletions(root)

	return root
}

// flagAliases has the other spellings that the A2A CLI specification allows.
var flagAliases = map[string]string{
	"return-immediately": "async",
	"no-wait":            "async",
	"watch":              "wait",
}

func resolveAlias(_ *pflag.FlagSet, name string) pflag.NormalizedName {
	return pflag.NormalizedName(cmp.Or(flagAliases[name], name))
}

func (c *rootCommand) run(ctx context.Context, _ []string) error {
	bindings, err := c.target.parse()
	if err != nil {
		return err
	}

	target := c.target
	if len(bindings) > 0 {
		target.preference.Binding = bindings[0]
	}

	if err := c.applyCredentials(ctx, target); err != nil {
		return err
	}

	return c.app.env.OpenWindow(ctx, Window{
		Version:     c.app.env.Version,
		Agent:       c.app.agent,
		Preference:  target.preference,
		Workspace:   c.app.workspace.findFolder(),
		Environment: c.app.workspace.environment,
		Open:        c.app.openWorkbench,
	})
}

// applyCredentials gives the agent's account the sign-in flags, for as long as the window is open.
// It returns only usage errors, since the window itself reports what is wrong with the agent.
func (c *rootCommand) applyCredentials(ctx context.Context, target targetFlags) error {
	credentials := c.app.credentials(&c.signIn)
	if c.app.agent == "" || !credentials.Given() {
		return nil
	}

	query := agentQuery{address: c.app.agent, target: target, credentials: credentials}
	err := c.app.withRunner(func(runner *workbench.Runner) error {
		_, _, err := c.app.resolveTarget(ctx, runner, query)
		return err
	})
	if err != nil && fault.From(err).Code == fault.Usage {
		return err
	}

	return nil
}

// newGroup returns a command that only holds subcommands.
func newGroup(name, summary string, subcommands ...*cobra.Command) *cobra.Command {
	group := &cobra.Command{
		Use:   name,
		Short: summary,
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			return errors.New(name + " needs a subcommand")
		},
	}
	group.AddCommand(subcommands...)

	return group
}
