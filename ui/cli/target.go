package cli

import (
	"context"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/base/secret"
	"a2adesk/core/connect/client"
	"a2adesk/core/connect/traffic"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/protocol"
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

// want returns the preference for a card, with the first of the bindings that it offers.
func (f *targetFlags) want(c *card.Card) (client.Preference, error) {
	bindings, err := f.check()
	want := f.preference
	if len(bindings) > 0 {
		want.Binding = bindings[max(0, slices.IndexFunc(bindings, func(b card.Binding) bool {
			return slices.ContainsFunc(c.Interfaces, func(i card.Interface) bool { return i.Binding == b })
		}))]
	}
	return want, err
}

// peer is the agent that a command talks to.
type peer struct {
	ref client.Ref
	client.Found
	target client.Target
	// flags are those by which another command would reach it in the same way.
	flags string
}

// reach finds the agent's card and picks an interface. Exchanges under the context that it returns are the agent's.
func (in *invocation) reach(ctx context.Context, f *targetFlags) (context.Context, peer, error) {
	var p peer
	_, err := f.check()
	if err == nil {
		p.ref, p.Found, err = in.findCard(ctx)
	}
	if err != nil {
		return ctx, p, err
	}

	p.flags = "-a " + human.ShellWord(secret.Mask(nil).URL(in.agent))
	if p.ref.Credentials() != nil {
		p.flags = "-a " + human.ShellWord(p.ref.URL)
	}

	want, _ := f.want(p.Card)
	for _, flag := range [][2]string{{"endpoint", secret.Mask(nil).URL(want.Endpoint)}, {"a2a-version", want.Version}, {"tenant", want.Tenant}, {"transport", strings.Join(f.transports, ",")}} {
		if flag[1] != "" {
			p.flags += " --" + flag[0] + " " + human.ShellWord(flag[1])
		}
	}

	p.target, err = in.aim(ctx, p.ref, p.Found, want)
	return traffic.For(ctx, p.Card.Name), p, err
}
