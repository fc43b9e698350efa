package cli

import (
	"context"
	"strings"

	"github.com/spf13/pflag"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/base/secret"
	"a2adesk/core/connect/client"
	"a2adesk/core/connect/traffic"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/protocol"
	"a2adesk/core/workbench"
)

var transports = map[string]card.Binding{
	"jsonrpc": card.JSONRPC, "json-rpc": card.JSONRPC, "rest": card.REST, "http+json": card.REST, "grpc": card.GRPC, "websocket": card.WebSocket, "site": card.Site,
}

// targetFlags say which of an agent's interfaces to use.
type targetFlags struct {
	transports []string
	preference client.Preference
}

func (f *targetFlags) register(flags *pflag.FlagSet) {
	flags.StringSliceVar(&f.transports, "transport", nil, "the `binding`: jsonrpc, rest, grpc, websocket or site; of several, the first that the card offers")
	flags.StringVar(&f.preference.Endpoint, "endpoint", "", "talk to this `URL` instead of the card's")
	flags.StringVar(&f.preference.Version, "a2a-version", "", "speak this `version`: 1.0, 0.3 or 0.1")
	flags.StringVar(&f.preference.Tenant, "tenant", "", "address this `tenant` instead of the card's")
}

// check returns the bindings that were asked for, in order.
func (f *targetFlags) check() (bindings []card.Binding, err error) {
	for _, name := range f.transports {
		binding, known := transports[strings.ToLower(strings.TrimSpace(name))]
		if !known {
			return nil, fault.New(fault.Usage, "There is no transport %q", name).WithHint("Use jsonrpc, rest, grpc, websocket or site.")
		}
		bindings = append(bindings, binding)
	}

	if version := f.preference.Version; version != "" && protocol.DialectOf(version) == "" {
		return nil, fault.New(fault.Usage, "There is no A2A version %q", version).WithHint("Use 1.0, 0.3 or 0.1.")
	}

	return bindings, nil
}

// peer is the agent that a command talks to.
type peer struct {
	workbench.Agent
	// flags are those by which another command would reach it in the same way.
	flags string
}

// reach finds the agent's card and picks an interface. Exchanges under the context that it returns are the agent's.
func (in *invocation) reach(ctx context.Context, f *targetFlags) (context.Context, peer, error) {
	agent, err := in.findCard(ctx, f)
	if err != nil {
		return ctx, peer{}, err
	}

	agent, err = in.runner.ChooseTarget(ctx, agent)

	return traffic.For(ctx, agent.Card.Name), peer{Agent: agent, flags: f.commandLine(in.agent, agent.Ref)}, err
}

// commandLine returns, without any secret, the flags by which another command would reach the agent in the same way.
func (f *targetFlags) commandLine(typed string, ref client.Ref) string {
	address := secret.Mask(nil).URL(typed)
	if ref.Credentials() != nil {
		address = ref.URL
	}

	line := "-a " + human.ShellWord(address)
	add := func(flag, value string) {
		if value != "" {
			line += " --" + flag + " " + human.ShellWord(value)
		}
	}

	add("endpoint", secret.Mask(nil).URL(f.preference.Endpoint))
	add("a2a-version", f.preference.Version)
	add("tenant", f.preference.Tenant)
	add("transport", strings.Join(f.transports, ","))

	return line
}
