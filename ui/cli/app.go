package cli

import (
	"cmp"
	"context"
	"errors"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"a2adesk/core/base/event"
	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/connect/client"
	"a2adesk/core/workbench"
	"a2adesk/core/workbench/agents"
	"a2adesk/ui/cli/output"
	"a2adesk/ui/cli/signin"
)

// extraFormatsKey is the annotation that lists a command's output formats besides text and JSON.
const extraFormatsKey = "formats"

// app is what every command shares.
type app struct {
	env    Env
	client *client.Client
	out    *output.Printer

	// The global flags, except for --output, which is the printer's format.
	agent      string
	timeout    time.Duration
	debug      bool
	verbose    bool
	configFile string
	workspace  workspaceFlags

	// config holds the variables in the configFile.
	config map[string]string
	// agentWasTyped is set if the agent comes from the flag, and not from its variable.
	agentWasTyped bool

	// started is set once the arguments have been parsed. Any error before that is a usage error.
	started bool
}

func newApp(env Env) *app {
	a := &app{
		env:    env,
		client: client.New(env.Version),
		out:    output.NewPrinter(env.Stdout, env.Stderr),
	}

	a.client.Accounts.Profiles = env.Profiles
	event.Subscribe(a.client.Events, func(warning workbench.Warning) {
		a.out.WarnAsync(warning.Text)
	})
	event.Subscribe(a.client.Events, func(detour client.Detoured) {
		a.out.WarnAsync(detour.Reason)
	})

	return a
}

func (a *app) registerGlobalFlags(flags *pflag.FlagSet) {
	flags.StringVarP(&a.agent, "agent-card", "a", "",
		"the agent: @NAME, a host, an endpoint URL, a card URL or a card file")

	// This variable is read early, because it also applies to an error in the arguments.
	format := cmp.Or(os.Getenv(variableOf("output")), output.Text)
	flags.StringVarP(&a.out.Format, "output", "o", format, "text or json; for check, also junit, html, markdown or sarif")
	flags.DurationVar(&a.timeout, "timeout", 0, "give up after this long, such as 30s (default: never)")
	flags.BoolVar(&a.debug, "debug", false, "print every exchange to stderr, with its headers, frames and timing")
	flags.BoolVarP(&a.verbose, "verbose", "v", false, "print each part that was sent and received to stderr")
	flags.StringVar(&a.configFile, "config", "", "also read A2ACLI_ variables from this .env `file`")
	a.workspace.register(flags)
}

// A command's run method has one of these types, according to what it needs.
type (
	plainFunc     func(ctx context.Context, args []string) error
	runnerFunc    func(ctx context.Context, runner *workbench.Runner, args []string) error
	workbenchFunc func(ctx context.Context, bench *workbench.Workbench, args []string) error
)

// action is the type of cobra.Command.RunE.
type action = func(command *cobra.Command, args []string) error

// action runs a command with the global flags applied.
func (a *app) action(run plainFunc) action {
	return func(command *cobra.Command, args []string) error {
		if err := a.applyVariables(command); err != nil {
			return err
		}
		if err := a.checkFormat(command); err != nil {
			return err
		}

		if err := a.workspace.parse(command, a.variable); err != nil {
			return err
		}

		a.agentWasTyped = command.Flags().Changed("agent-card")
		a.started = true
		if a.debug {
			a.client.Traffic.Print = a.out.Note
		}

		ctx := command.Context()
		if a.timeout > 0 {
			cause := fault.New(fault.Timeout, "Gave up after %s", a.timeout).WithHint("Give a longer --timeout.")

			var cancel context.CancelFunc
			ctx, cancel = context.WithTimeoutCause(ctx, a.timeout, cause)
			defer cancel()
		}

		err := run(ctx, args)
		failed := err != nil && !errors.Is(err, errSilent)
		if failed && errors.Is(ctx.Err(), context.DeadlineExceeded) {
			return context.Cause(ctx)
		}

		return err
	}
}

func (a *app) checkFormat(command *cobra.Command) error {
	formats := outputFormats(command)
	if slices.Contains(formats, a.out.Format) {
		return nil
	}

	source := "--output"
	if !command.Flags().Changed("output") {
		source = variableOf("output")
	}

	return errors.New(source + " is " + human.JoinOr(formats) + ", not " + a.out.Format)
}

// runnerAction runs a command that calls agents. It does not open the store.
func (a *app) runnerAction(run runnerFunc) action {
	return a.action(func(ctx context.Context, args []string) error {
		return a.withRunner(func(runner *workbench.Runner) error {
			return run(ctx, runner, args)
		})
	})
}

// recordingAction runs a command that calls agents and has a --record flag. It opens the store only if that is set.
func (a *app) recordingAction(record *bool, run runnerFunc) action {
	return a.action(func(ctx context.Context, args []string) error {
		if *record {
			return a.withWorkbench(func(bench *workbench.Workbench) error {
				return run(ctx, bench.Runner, args)
			})
		}

		return a.withRunner(func(runner *workbench.Runner) error {
			return run(ctx, runner, args)
		})
	})
}

// workbenchAction runs a command that needs the store.
func (a *app) workbenchAction(run workbenchFunc) action {
	return a.action(func(ctx context.Context, args []string) error {
		return a.withWorkbench(func(bench *workbench.Workbench) error {
			return run(ctx, bench, args)
		})
	})
}

// withRunner calls use with a runner that records nothing.
func (a *app) withRunner(use func(*workbench.Runner) error) error {
	runner := workbench.NewRunner(a.client, workbench.Storeless{
		DataFolder: a.env.DataFolder,
		Settings:   a.env.AgentSettings,
		ReadSaved:  a.readSavedAgents,
	})
	defer runner.Close()

	if err := a.useWorkspace(runner); err != nil {
		return err
	}

	return use(runner)
}

// useWorkspace applies the workspace's flags, and warns of the flaws in its file.
func (a *app) useWorkspace(runner *workbench.Runner) error {
	environment, err := a.workspace.use(runner.Workspaces)
	if err != nil {
		return err
	}

	for _, problem := range environment.Workspace.Problems {
		a.out.Warn("Warning: " + problem.Error())
	}

	return nil
}

// readSavedAgents opens the store for as long as it takes to look an agent up.
func (a *app) readSavedAgents(read func(*agents.Registry) error) error {
	separate := client.New(a.env.Version) // The command's own client belongs to its runner.
	defer separate.Close()

	bench, err := a.env.OpenWorkbench(separate)
	if err != nil {
		return err
	}

	return errors.Join(read(bench.Agents), bench.Close())
}

// withWorkbench keeps the store open while it calls use.
func (a *app) withWorkbench(use func(*workbench.Workbench) error) error {
	bench, err := a.openWorkbench()
	if err != nil {
		return err
	}

	repairedAtStart := bench.Store.Repaired()
	a.warnOfRepair(repairedAtStart)

	err = a.useWorkspace(bench.Runner)
	if err == nil {
		err = use(bench)
	}

	// Runs are written in the background, so a failure may come after the command's own work is done.
	if unsaved := bench.Runs.AwaitSaved(); unsaved != nil {
		if err == nil {
			err = unsaved
		} else {
			a.out.Warn("Warning: " + unsaved.Message + ".")
		}
	}

	// A command that takes the store over from another process may have to repair it then.
	if repair := bench.Store.Repaired(); repair != repairedAtStart {
		a.warnOfRepair(repair)
	}

	return errors.Join(err, bench.Close())
}

func (a *app) warnOfRepair(repair *fault.Fault) {
	if repair != nil {
		a.out.Warn("Warning: " + repair.Message + ". " + repair.Hint)
	}
}

func (a *app) openWorkbench() (*workbench.Workbench, error) {
	bench, err := a.env.OpenWorkbench(a.client)
	if err == nil {
		bench.Workspaces.Give(a.workspace.given)
	}

	return bench, err
}

// agentFlags returns the flags with which another command would reach an agent in the same way.
func (a *app) agentFlags(target targetFlags, agent workbench.Agent) string {
	return strings.TrimSpace(target.commandLine(a.agent, agent.Ref) + " " + a.workspace.commandLine(agent.Environment))
}

// credentials returns what a command's sign-in flags and the environment give for one agent.
func (a *app) credentials(flags *signin.Flags) *signin.Credentials {
	return signin.NewCredentials(a.client, flags, a.variable)
}

// outputFormats returns the values of --output that a command accepts.
func outputFormats(command *cobra.Command) []string {
	extra := strings.Fields(command.Annotations[extraFormatsKey])
	return append([]string{output.Text, output.JSON}, extra...)
}
