package cli

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"a2adesk/core/base/event"
	"a2adesk/core/base/human"
	"a2adesk/core/connect/traffic"
	"a2adesk/core/serve/demo"
	"a2adesk/core/serve/host"
	"a2adesk/core/serve/local"
	"a2adesk/core/serve/mock"
	"a2adesk/core/serve/teamagent"
	"a2adesk/core/workbench"
)

// receivedTopic marks the requests that a served agent receives, in the traffic log.
const receivedTopic = "received"

// The defaults of --port, besides demo.Port.
const (
	anyFreePort = 0
	teamPort    = demo.DefaultPort + 10
)

func newServeGroup(app *app) *cobra.Command {
	return newGroup("serve", "Serve agents from this machine",
		newServeDemoCommand(app),
		newServeCardCommand(app),
		newServeMCPCommand(app),
		newServeWASMCommand(app),
		newServeTeamCommand(app),
		newServeTapCommand(app),
	)
}

// serveCommand is the part that the commands that serve agents share.
type serveCommand struct {
	app    *app
	listen host.ListenConfig
}

type servedAgent struct {
	name string
	url  string
}

func (c *serveCommand) register(flags *pflag.FlagSet, defaultPort int) {
	flags.IntVar(&c.listen.Port, "port", defaultPort, "the port; 0 picks a free one")
	flags.StringVar(&c.listen.Address, "listen", "",
		"listen on this `address`, such as 0.0.0.0 for anyone on the network (default 127.0.0.1)")
	flags.StringArrayVar(&c.listen.Names, "allow-host", nil, "also answer to this host `name`")
}

// serveAgents serves agents until the context ends.
func (c *serveCommand) serveAgents(ctx context.Context, agents ...host.Agent) error {
	c.logRequests()

	options := host.Options{ListenConfig: c.listen, Log: &c.app.client.Traffic, Topic: receivedTopic}
	server, err := host.Serve(options, agents...)
	if err != nil {
		return err
	}

	var served []servedAgent
	for _, agent := range server.Agents {
		served = append(served, servedAgent{name: agent.Name(), url: server.URL(agent)})
	}

	err = c.announceAndWait(ctx, served...)
	return errors.Join(err, server.Close())
}

// serveSpec serves a local agent until the context ends. The script is nil unless a mock replays a run.
func (c *serveCommand) serveSpec(ctx context.Context, spec local.Spec, script mock.Script) error {
	c.logRequests()

	spec.ListenConfig = c.listen
	agent, err := local.Start(ctx, spec, local.Options{
		Client:   c.app.client,
		Topic:    receivedTopic,
		Script:   script,
		OnChange: func() {},
	})
	if err != nil {
		return err
	}

	if notice := agent.Notice(); notice != "" {
		c.app.out.Warn(human.Line(notice, 2000))
	}

	err = c.announceAndWait(ctx, servedAgent{name: agent.Name, url: agent.URL})
	return errors.Join(err, agent.Stop())
}

// logRequests prints a line for each request that is received, unless --debug already prints the whole exchange.
func (c *serveCommand) logRequests() {
	if c.app.debug {
		return
	}

	event.Subscribe(c.app.client.Events, func(ended traffic.ExchangeEnded) {
		if ended.Agent != receivedTopic {
			return
		}

		e := ended.Exchange
		started := e.Started.Format(time.TimeOnly)
		took := traffic.FormatDuration(e.Timing.Total)
		line := fmt.Sprintf("%s %s %s %s %s in %s", started, e.Method, e.URL, e.Title, e.Outcome(), took)
		c.app.out.Note(human.Line(line, 500) + "\n")
	})
}

// announceAndWait prints each agent's name and address, and waits until the context ends.
func (c *serveCommand) announceAndWait(ctx context.Context, agents ...servedAgent) error {
	out := c.app.out
	if c.listen.IsExposed() {
		out.Warn("Warning: anyone who can reach " + c.listen.Address + " can call it, with no sign-in.")
	}

	for _, agent := range agents {
		out.Print(human.Line(agent.name, 200) + "\t" + agent.url + "\n")
	}
	out.Print("ready\n")

	if err := out.Flush(); err != nil {
		return err
	}

	<-ctx.Done()
	return nil
}

type serveDemoCommand struct {
	serveCommand
}

func newServeDemoCommand(app *app) *cobra.Command {
	c := &serveDemoCommand{serveCommand: serveCommand{app: app}}
	command := &cobra.Command{
		Use:   "demo",
		Short: "Serve the demo agents until interrupted",
		Args:  cobra.NoArgs,
		RunE:  app.action(c.run),
	}
	c.register(command.Flags(), demo.DefaultPort)

	return command
}

func (c *serveDemoCommand) run(ctx context.Context, _ []string) error {
	return c.serveAgents(ctx, demo.Agents()...)
}

type serveTeamCommand struct {
	serveCommand
}

func newServeTeamCommand(app *app) *cobra.Command {
	c := &serveTeamCommand{serveCommand: serveCommand{app: app}}
	command := &cobra.Command{
		Use:               "team TEAM",
		Short:             "Serve a team as one agent until interrupted",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: completeDemoOrFile(demoTeamNames),
		PreRun:            func(_ *cobra.Command, args []string) { app.workspace.fallback = folderOfFile(args[0]) },
		RunE:              app.runnerAction(c.run),
	}
	c.register(command.Flags(), teamPort)

	return command
}

func (c *serveTeamCommand) run(ctx context.Context, runner *workbench.Runner, args []string) error {
	loaded, err := runner.LoadTeam(args[0])
	if err != nil {
		return err
	}

	environment := runner.TeamEnvironment()
	agent, roster, err := teamagent.New(ctx, loaded.Team, environment, runner.FindMember, runner.TeamRuns, c.listen.Port)
	if err != nil {
		return err
	}

	warnOfMissingMembers(c.app.out, loaded.Team, roster)
	warnOfOverlaps(c.app.out, loaded.Team, roster)

	return c.serveAgents(ctx, agent)
}
