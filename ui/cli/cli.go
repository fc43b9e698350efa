// Package cli is the command line. Its names, flags, output and exit codes follow the A2A CLI
// specification wherever that has the command.
package cli

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"a2adesk/core/base/event"
	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/kv"
	"a2adesk/core/connect/auth"
	"a2adesk/core/connect/client"
	"a2adesk/core/workbench"
)

// SubcommandsHint is the way forward when there can be no window.
const SubcommandsHint = "The subcommands need none: try `a2adesk card inspect -a URL`, `a2adesk send -a URL --text hello`, or `a2adesk --help`."

// Env is what the command line needs from the program around it.
type Env struct {
	Version        string
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	OpenWorkbench  func(c *client.Client) (*workbench.Workbench, error)
	// Profiles is where the sign-in settings are kept, which is not the store. It is nil if there is no data folder.
	Profiles kv.Map
	// AgentSettings is the copy of the saved agents' settings that can be read without the store. It too may be nil.
	AgentSettings kv.Map
	// OpenWindow returns when the window is closed.
	OpenWindow func(context.Context, Window) error
}

// Window says how to open the window.
type Window struct {
	Version string
	// Agent is the reference to open on, or empty.
	Agent string
	// Preference is the interface to use for that agent, if it is not zero.
	Preference client.Preference
	Open       func() (*workbench.Workbench, error)
}

// invocation is one run of the program.
type invocation struct {
	Env
	client *client.Client
	// runner is set for the length of a command that calls agents.
	runner *workbench.Runner
	out    *bufio.Writer
	// started is set once the arguments are understood; an error before that is one of usage.
	started bool

	agent   string
	format  string
	timeout time.Duration
	debug   bool
	record  bool
	signIn  signInFlags
	// flaggedSignIn is set if its credentials came from flags, rather than the environment.
	flaggedSignIn bool
	// unlent is the agent's profile without the flags, once that has been read.
	unlent *auth.Profile
	// exitCode is set by a command that has done its job, and whose verdict is a failure.
	exitCode int
	// errorReport is what the JSON of a failure has besides the error.
	errorReport *jsondoc.Value
	// stderr orders what goes there, which the traffic does from any goroutine.
	stderr sync.Mutex
}

// Run carries out a command line and returns the exit code.
func Run(ctx context.Context, args []string, env Env) int {
	in := &invocation{Env: env, client: client.New(env.Version), out: bufio.NewWriterSize(env.Stdout, 64<<10)}
	in.client.Accounts.Profiles = env.Profiles
	defer in.client.Close()

	event.Subscribe(in.client.Events, func(warning workbench.Warning) {
		in.note(human.Line(warning.Text, 4000) + "\n") // Not warn, which only the command's own goroutine may call.
	})

	root := in.rootCommand()
	root.SetArgs(append([]string{}, args...))
	root.SetOut(in.out)
	root.SetErr(env.Stderr)
	command, err := root.ExecuteContextC(ctx)
	if err != nil && !in.started {
		err = fault.New(fault.Usage, "%v", err).WithHint("See `" + command.CommandPath() + " --help`.")
	}

	code := cmp.Or(in.report(fault.From(err)), in.exitCode)
	if err := in.out.Flush(); err != nil && code == 0 {
		in.format = "text"
		return in.report(fault.New(fault.Internal, "Cannot write the output: %v", err))
	}

	return code
}

func (in *invocation) rootCommand() *cobra.Command {
	cobra.MousetrapHelpText = "" // A double click on Windows is meant to open the window.
	var target targetFlags
	root := &cobra.Command{
		Use:     "a2adesk",
		Short:   "A workbench for A2A agents. With no command, it opens the window.",
		Version: in.Version, SilenceErrors: true, SilenceUsage: true,
		RunE: in.action(func(ctx context.Context, _ []string) error {
			open := func() (*workbench.Workbench, error) { return in.OpenWorkbench(in.client) }
			bindings, err := target.check()
			if err != nil {
				return err
			}
			if len(bindings) > 0 {
				target.preference.Binding = bindings[0]
			}

			if in.agent != "" && in.signIn.given() { // The window says what is wrong with the agent itself.
				err := in.withRunner(func() error {
					_, _, err := in.reach(ctx, &target)
					return err
				})
				if err != nil && fault.From(err).Code == fault.Usage {
					return err
				}
			}

			return in.OpenWindow(ctx, Window{in.Version, in.agent, target.preference, open})
		}),
	}

	root.SetVersionTemplate("a2adesk {{.Version}}\n")
	root.InitDefaultHelpFlag() // Now, so that neither is taken for a flag with a value while the command is looked up.
	root.InitDefaultVersionFlag()
	flags := root.PersistentFlags()
	flags.StringVarP(&in.agent, "agent-card", "a", os.Getenv("A2ACLI_AGENT_CARD"), "the agent: a host, an endpoint URL, a card URL or a card file")
	flags.StringVarP(&in.format, "output", "o", "text", "text or json; for check, also junit or html")
	flags.DurationVar(&in.timeout, "timeout", 0, "give up after this long, such as 30s (default: never)")
	flags.BoolVar(&in.debug, "debug", false, "print every exchange to stderr, with its headers, frames and timing")
	target.register(root.Flags())
	in.signIn.register(root.Flags(), false)

	for _, command := range []*cobra.Command{
		group("card", "Read an agent's card", in.cardGetCommand(), in.cardInspectCommand(), in.cardSampleCommand(), in.cardDiffCommand(), in.cardConvertCommand()),
		in.checkCommand(),
		in.sendCommand(),
		group("task", "Work with an agent's tasks",
			in.taskGetCommand(), in.taskListCommand(), in.taskCancelCommand(), in.taskSubscribeCommand(), in.pushConfigCommand()),
		in.consoleCommand(),
	} {
		in.signIn.register(command.PersistentFlags(), false)
		root.AddCommand(command)
	}

	root.AddCommand(
		group("auth", "Sign in to an agent, and out", in.authLoginCommand(), in.authStatusCommand(), in.authLogoutCommand()),
		in.agentsCommand(),
		group("team", "Have several agents work on one request", in.teamRunCommand(), in.teamPlanCommand()),
		in.historyCommand(),
		group("serve", "Serve agents from this machine", in.serveDemoCommand(), in.serveCardCommand(), in.serveMCPCommand(), in.serveWASMCommand(), in.serveTeamCommand()),
	)

	return withCompletions(root)
}

func group(name, summary string, commands ...*cobra.Command) *cobra.Command {
	parent := &cobra.Command{
		Use: name, Short: summary, Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error { return errors.New(name + " needs a subcommand") },
	}
	parent.AddCommand(commands...)
	return parent
}

// moreFormats is the annotation that lists a command's output formats besides text and JSON.
const moreFormats = "formats"

// action applies the flags that every command shares.
func (in *invocation) action(work func(ctx context.Context, args []string) error) func(*cobra.Command, []string) error {
	return func(command *cobra.Command, args []string) error {
		if formats := strings.Fields("text json " + command.Annotations[moreFormats]); !slices.Contains(formats, in.format) {
			return errors.New("--output is " + human.Or(formats) + ", not " + in.format)
		}

		in.started = true
		if in.debug {
			in.client.Traffic.Print = in.note
		}

		in.flaggedSignIn = in.signIn.hasCredentials()
		in.signIn.readEnvironment()
		ctx := command.Context()
		if in.timeout > 0 {
			var cancel context.CancelFunc
			ctx, cancel = context.WithTimeoutCause(ctx, in.timeout, fault.New(fault.Timeout, "Gave up after %s", in.timeout).WithHint("Give a longer --timeout."))
			defer cancel()
		}

		err := work(ctx, args)
		if err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded) {
			return context.Cause(ctx)
		}

		return err
	}
}

// callingAction is the action of a command that calls agents.
func (in *invocation) callingAction(work func(ctx context.Context, args []string) error) func(*cobra.Command, []string) error {
	return in.action(func(ctx context.Context, args []string) error {
		return in.withRunner(func() error { return work(ctx, args) })
	})
}

// withRunner sets the runner for the length of some work. Only --record opens the store.
func (in *invocation) withRunner(work func() error) error {
	if in.record {
		return in.withWorkbench(func(bench *workbench.Workbench) error {
			in.runner = bench.Runner
			return work()
		})
	}

	in.runner = workbench.NewRunner(in.client, in.AgentSettings)
	defer in.runner.Close()

	return work()
}

func (in *invocation) json() bool { return in.format == "json" }

// withWorkbench opens the store for the length of some work.
func (in *invocation) withWorkbench(work func(*workbench.Workbench) error) error {
	bench, err := in.OpenWorkbench(in.client)
	if err != nil {
		return err
	}
	if repair := bench.Store.Repaired(); repair != nil {
		in.warn("Warning: " + repair.Message + ". " + repair.Hint)
	}
	return errors.Join(work(bench), bench.Close())
}
