// Package cli is the command line. Its names, flags, output and exit codes follow the A2A CLI
// specification wherever that has the command.
//
// Each command is a struct that holds its own flags, with a constructor that returns the cobra
// command and a run method. What the commands share is in app.
package cli

import (
	"cmp"
	"context"
	"errors"
	"io"
	"strings"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/kv"
	"a2adesk/core/connect/client"
	"a2adesk/core/spec/protocol"
	"a2adesk/core/workbench"
	"a2adesk/ui/cli/output"
	"a2adesk/ui/cli/signin"
)

// SubcommandsHint is the hint for a fault that says the window cannot open.
const SubcommandsHint = "The subcommands need none: try `a2adesk card inspect -a URL`, " +
	"`a2adesk send -a URL --text hello`, or `a2adesk --help`."

// Env is what the command line needs from the program around it.
type Env struct {
	Version string
	Stdin   io.Reader
	Stdout  io.Writer
	Stderr  io.Writer
	// DataFolder has the default workspace. It is empty if there is none.
	DataFolder string
	// OpenWorkbench opens the store.
	OpenWorkbench func(c *client.Client) (*workbench.Workbench, error)
	// Profiles holds the sign-in settings, outside the store. It is nil if there is no data folder.
	Profiles kv.Map
	// AgentSettings is a copy of the saved agents' settings that can be read without the store.
	// It is nil if there is no data folder.
	AgentSettings kv.Map
	// OpenWindow returns when the window is closed.
	OpenWindow func(context.Context, Window) error
}

// Window says how to open the window.
type Window struct {
	Version string
	// Agent is the agent to show at first, as it was typed, or "".
	Agent string
	// Preference is the interface to use for that agent, if it is not zero.
	Preference client.Preference
	// Workspace is the folder to open, or "" for the one that was open last.
	Workspace string
	// Environment is the one to pick, or "" for the one that was picked last.
	Environment string
	// Open opens the store.
	Open func() (*workbench.Workbench, error)
}

const (
	exitOK          = 0
	exitFailure     = 1
	exitUsage       = 2
	exitUnreachable = 3
	exitSignIn      = 4
	exitTimeout     = 5
)

// errSilent makes the program exit with 1 and print no error. A command returns it
// when it has done its job, and its output already says what failed.
var errSilent = errors.New("the output reports a failure")

// Run carries out a command line and returns the exit code.
func Run(ctx context.Context, args []string, env Env) int {
	app := newApp(env)
	defer app.client.Close()

	root := newRootCommand(app)
	root.SetArgs(append([]string{}, args...)) // Given nil, cobra would read os.Args.
	root.SetOut(app.out.Stdout())
	root.SetErr(env.Stderr)

	command, err := root.ExecuteContextC(ctx)
	if err != nil && !app.started {
		err = fault.New(fault.Usage, "%v", err).WithHint("See `" + command.CommandPath() + " --help`.")
	}

	code := reportError(app.out, err)
	if err := app.out.Flush(); err != nil && code == exitOK {
		app.out.OmitErrorJSON()
		return reportError(app.out, fault.New(fault.Internal, "Cannot write the output: %v", err))
	}

	return code
}

// reportError prints an error, if there is one, and returns the exit code.
func reportError(out *output.Printer, err error) int {
	if errors.Is(err, errSilent) {
		return exitFailure
	}

	original := fault.From(err)
	if original == nil {
		return exitOK
	}

	failure := *original
	if hint := cmp.Or(workspaceHint(&failure), signin.Hint(&failure)); hint != "" {
		failure.Hint = strings.TrimSpace(failure.Hint + " " + hint)
	}
	out.Error(&failure)

	return exitCode(failure.Code)
}

func exitCode(code fault.Code) int {
	switch code {
	case fault.Usage, client.OtherAgent, protocol.FileBytesUnknown:
		return exitUsage
	case fault.CardNotFound, fault.Unreachable:
		return exitUnreachable
	case fault.SignInNeeded, fault.SignInFailed, fault.OriginNotAllowed:
		return exitSignIn
	case fault.Timeout:
		return exitTimeout
	default:
		return exitFailure
	}
}
