package cli

import (
	"bufio"
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/base/limit"
	"a2adesk/core/base/origin"
	"a2adesk/core/connect/client"
	"a2adesk/core/run"
	"a2adesk/core/run/timeline"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/protocol"
	"a2adesk/core/workbench"
	"a2adesk/ui/cli/signin"
)

type consoleCommand struct {
	app      *app
	signIn   signin.Flags
	endpoint string
	linger   time.Duration
	record   bool
}

func newConsoleCommand(app *app) *cobra.Command {
	c := &consoleCommand{app: app}
	command := &cobra.Command{
		Use:   "console",
		Short: "Send each line of stdin on an agent's WebSocket, and print the frames that come back",
		Args:  cobra.NoArgs,
		RunE:  app.recordingAction(&c.record, c.run),
	}

	flags := command.Flags()
	c.signIn.Register(flags)
	flags.StringVarP(&c.endpoint, "endpoint", "e", "",
		"the WebSocket's `URL` (default: the card's, or a site's /ws/agent-collaboration)")
	flags.DurationVar(&c.linger, "linger", time.Second,
		"after the last line, hang up once the agent has been silent for this long")
	flags.BoolVar(&c.record, "record", false, "keep the frames in the history")

	return command
}

func (c *consoleCommand) run(ctx context.Context, runner *workbench.Runner, _ []string) error {
	setup, err := c.prepare(ctx, runner)
	if err != nil {
		return err
	}

	r := runner.Runs.OpenConsole(setup, c.printFrames)
	go c.sendLines(r) // Reading stdin cannot be interrupted, so nothing waits for it.
	waitForTurn(ctx, r)

	if failure := r.Snapshot().Fault; failure != nil {
		return failure
	}

	return nil
}

// prepare finds the WebSocket to open. It needs no card if --endpoint is given without an agent.
func (c *consoleCommand) prepare(ctx context.Context, runner *workbench.Runner) (run.Setup, error) {
	var (
		setup run.Setup
		agent workbench.Agent
		err   error
	)
	credentials := c.app.credentials(&c.signIn)
	endpoint := c.endpoint

	if c.app.agent != "" || endpoint == "" {
		agent, err = c.app.findAgent(ctx, runner, agentQuery{address: c.app.agent, credentials: credentials})
		if err != nil {
			return setup, err
		}

		setup.AgentID = agent.Saved.ID
		setup.Agent = cmp.Or(agent.Saved.Name(), agent.Card.Name)
		endpoint = cmp.Or(endpoint, client.ConsoleURL(agent.Card))
	}

	if endpoint == "" {
		return setup, fault.New(fault.Usage, "The card suggests no WebSocket").
			WithHint("Give its address with --endpoint.")
	}

	setup.Target, err = c.target(ctx, agent, credentials, endpoint)
	if err != nil {
		return setup, err
	}

	if setup.Agent == "" {
		setup.Agent = setup.Target.URL
	}

	return setup, nil
}

// target applies the credentials, and returns the endpoint as a target.
// A WebSocket with no card is treated as an agent, with an account of its own.
func (c *consoleCommand) target(
	ctx context.Context,
	agent workbench.Agent,
	credentials *signin.Credentials,
	endpoint string,
) (client.Target, error) {
	address, err := client.ParseEndpoint(endpoint, card.WebSocket)
	if err != nil {
		return client.Target{}, err
	}

	// The user approves an endpoint by typing it, or by choosing the card file that names it.
	approvedEndpoint := ""
	if agent.Card == nil {
		agent.Ref.URL = address.String()
		defer c.app.warnOfProfile(agent.Ref.AccountID(), nil) // Deferred, so that it sees the flags' settings.
	} else if agent.IsOwnCardFile(origin.Of(address)) || endpoint != client.ConsoleURL(agent.Card) {
		approvedEndpoint = address.String()
	}

	if err := credentials.Apply(ctx, agent.Ref, agent.Card, approvedEndpoint); err != nil {
		return client.Target{}, err
	}

	return c.app.client.ConsoleTarget(ctx, agent.Card, agent.Ref.AccountID(), endpoint)
}

// printFrames prints each frame on one line.
func (c *consoleCommand) printFrames(all []timeline.News) {
	out := c.app.out
	for _, news := range all {
		frame := news.Event.Message.Parts[0]
		if frame.Kind == protocol.DataPart {
			out.RawJSON(withoutLineBreaks(frame.Content))
		} else {
			out.Print(human.Line(frame.Content, len(frame.Content)) + "\n")
		}
	}

	_ = out.Flush() // Run reports the error.
}

func withoutLineBreaks(text string) string {
	text = strings.ReplaceAll(text, "\n", "")
	return strings.ReplaceAll(text, "\r", "")
}

// sendLines sends each line of stdin as a frame, and closes the connection once the agent is silent.
func (c *consoleCommand) sendLines(r *run.Run) {
	lines := bufio.NewScanner(c.app.env.Stdin)
	lines.Buffer(nil, limit.Frame.Bytes)

	for lines.Scan() {
		line := strings.TrimSpace(strings.TrimPrefix(lines.Text(), "\ufeff"))
		if line == "" {
			continue
		}
		if err := r.SendFrame(line); err != nil {
			return // The run reports it.
		}
	}
	if err := lines.Err(); err != nil {
		r.Stop(fault.New(fault.Usage, "Cannot read stdin: %v", err))
	}

	waitForSilence(r, c.linger)
	r.StopFollowing()
}

// waitForSilence returns once a run has had no new entry for a whole period.
func waitForSilence(r *run.Run, period time.Duration) {
	for {
		before := r.Snapshot().Entries
		time.Sleep(period)
		if r.Snapshot().Entries <= before {
			return
		}
	}
}
