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
	"a2adesk/core/connect/client"
	"a2adesk/core/run"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/protocol"
	"a2adesk/core/workbench"
)

func (in *invocation) consoleCommand() *cobra.Command {
	var address string
	var linger time.Duration

	command := &cobra.Command{
		Use: "console", Short: "Send each line of stdin on an agent's WebSocket, and print the frames that come back", Args: cobra.NoArgs,
		RunE: in.callingAction(func(ctx context.Context, _ []string) (err error) {
			var agent workbench.Agent
			var setup run.Setup
			if in.agent != "" || address == "" {
				agent, err = in.findCard(ctx, &targetFlags{})
				if err != nil {
					return err
				}
				setup.AgentID = agent.Saved.ID
				setup.Agent = cmp.Or(agent.Saved.Name(), agent.Card.Name)
				address = cmp.Or(address, client.ConsoleURL(agent.Card))
			}

			if address == "" {
				return fault.New(fault.Usage, "The card suggests no WebSocket").WithHint("Give its address with --endpoint.")
			}

			setup.Target, err = in.consoleTarget(ctx, agent, address)
			if err != nil {
				return err
			}

			setup.Agent = cmp.Or(setup.Agent, setup.Target.URL)
			r := in.runner.Runs.Console(setup, in.printFrames)
			go in.sendLines(r, linger) // Reading stdin cannot be interrupted, so nothing waits for it.
			wait(ctx, r)

			if failure := r.Snapshot().Fault; failure != nil {
				return failure
			}

			return nil
		}),
	}

	command.Flags().StringVar(&address, "endpoint", "", "the WebSocket's `URL` (default: the card's, or a site's /ws/agent-collaboration)")
	command.Flags().DurationVar(&linger, "linger", time.Second, "after the last line, hang up once the agent has been silent for this long")
	command.Flags().BoolVar(&in.record, "record", false, "keep the frames in the history")
	return command
}

// consoleTarget takes a socket with no card for an agent of its own.
func (in *invocation) consoleTarget(ctx context.Context, agent workbench.Agent, text string) (client.Target, error) {
	address, err := client.ParseEndpoint(text, card.WebSocket)
	if err != nil {
		return client.Target{}, err
	}

	given := ""
	if agent.Card == nil {
		agent.Ref.URL = address.String()
		defer in.warnOfProfile(agent.Ref.Home(), nil)
	} else if agent.Ref.URL == "" || text != client.ConsoleURL(agent.Card) {
		given = address.String()
	}

	if err := in.Apply(ctx, agent.Ref, agent.Card, given); err != nil {
		return client.Target{}, err
	}

	return in.client.ConsoleTarget(ctx, agent.Card, agent.Ref.Home(), text)
}

func (in *invocation) printFrames(events []*protocol.Event) {
	for _, event := range events {
		if part := event.Message.Parts[0]; part.Kind == protocol.DataPart {
			in.jsonLine(strings.NewReplacer("\n", "", "\r", "").Replace(part.Content))
		} else {
			in.write(human.Line(part.Content, len(part.Content)) + "\n")
		}
	}

	_ = in.out.Flush() // Run reports the error.
}

func (in *invocation) sendLines(r *run.Run, linger time.Duration) {
	lines := bufio.NewScanner(in.Stdin)
	lines.Buffer(nil, limit.Frame.Bytes)
	for lines.Scan() {
		if line := strings.TrimSpace(strings.TrimPrefix(lines.Text(), "\ufeff")); line != "" && r.SendFrame(line) != nil {
			return // The run says why.
		}
	}

	if lines.Err() != nil {
		r.Stop(fault.New(fault.Usage, "Cannot read stdin: %v", lines.Err()))
	}

	for heard := -1; heard < r.Snapshot().Entries; time.Sleep(linger) {
		heard = r.Snapshot().Entries
	}

	r.Abandon()
}
