package cli

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"a2adesk/core/base/event"
	"a2adesk/core/base/human"
	"a2adesk/core/connect/traffic"
	"a2adesk/core/serve/demo"
	"a2adesk/core/serve/host"
	"a2adesk/core/serve/teamagent"
	"a2adesk/core/team"
)

const receivedTopic = "received"

func placeFlags(command *cobra.Command, place *host.Place, port int) {
	command.Flags().IntVar(&place.Port, "port", port, "the port; 0 picks a free one")
	command.Flags().StringVar(&place.Address, "listen", "", "listen on this `address`, such as 0.0.0.0 for anyone on the network (default 127.0.0.1)")
	command.Flags().StringArrayVar(&place.Names, "allow-host", nil, "also answer to this host `name`")
}

// logRequests prints a line for each request that is received, unless --debug prints all of it.
func (in *invocation) logRequests() {
	if in.debug {
		return
	}

	event.Subscribe(in.client.Events, func(ended traffic.ExchangeEnded) {
		if e := ended.Exchange; ended.Agent == receivedTopic {
			in.note(human.Line(fmt.Sprintf("%s %s %s %s %s in %s", e.Started.Format(time.TimeOnly), e.Method, e.URL, e.Title, e.Outcome(), traffic.Milliseconds(e.Timing.Total)), 500) + "\n")
		}
	})
}

// announce prints each agent's name and address, and waits until it is interrupted.
func (in *invocation) announce(ctx context.Context, place host.Place, agents [][2]string) error {
	if place.IsOpen() {
		in.warn("Warning: anyone who can reach " + place.Address + " can call it, with no sign-in.")
	}

	for _, agent := range agents {
		in.write(human.Line(agent[0], 200) + "\t" + agent[1] + "\n")
	}

	in.write("ready\n")
	err := in.out.Flush()
	if err == nil {
		<-ctx.Done()
	}

	return err
}

func (in *invocation) serve(ctx context.Context, place host.Place, agents ...host.Agent) error {
	in.logRequests()
	server, err := host.Serve(host.Options{Place: place, Log: &in.client.Traffic, Topic: receivedTopic}, agents...)
	if err != nil {
		return err
	}

	var lines [][2]string
	for _, agent := range server.Agents {
		lines = append(lines, [2]string{agent.Name(), server.URL(agent)})
	}

	return errors.Join(in.announce(ctx, place, lines), server.Close())
}

func (in *invocation) serveDemoCommand() *cobra.Command {
	var place host.Place
	command := &cobra.Command{
		Use: "demo", Short: "Serve the demo agents until interrupted", Args: cobra.NoArgs,
		RunE: in.action(func(ctx context.Context, _ []string) error { return in.serve(ctx, place, demo.Agents()...) }),
	}

	placeFlags(command, &place, demo.Port)
	return command
}

func (in *invocation) serveTeamCommand() *cobra.Command {
	var place host.Place
	command := &cobra.Command{
		Use: "team FILE", Short: "Serve a team as one agent until interrupted", Args: cobra.ExactArgs(1),
		RunE: in.callingAction(func(ctx context.Context, args []string) error {
			t, err := team.Load(args[0])
			if err != nil {
				return err
			}

			find, stopDemo := in.runner.MemberFinder()
			defer stopDemo()

			agent, roster, err := teamagent.Agent(ctx, t, find, in.runner.TeamRuns, place.Port)
			if err != nil {
				return err
			}

			in.warnOfAbsent(roster)
			in.warnOfOverlaps(roster)
			return in.serve(ctx, place, agent)
		}),
	}

	placeFlags(command, &place, demo.Port+10)
	return command
}
