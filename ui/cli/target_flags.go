package cli

import (
	"errors"
	"strings"

	"github.com/spf13/pflag"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/base/secret"
	"a2adesk/core/connect/client"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/protocol"
)

// bindingsByName maps the values of --transport.
var bindingsByName = map[string]card.Binding{
	"jsonrpc":   card.JSONRPC,
	"json-rpc":  card.JSONRPC,
	"rest":      card.REST,
	"http+json": card.REST,
	"grpc":      card.GRPC,
	"websocket": card.WebSocket,
	"site":      card.Site,
}

// targetFlags say which of an agent's interfaces to use.
type targetFlags struct {
	transports []string
	preference client.Preference
}

func (f *targetFlags) register(flags *pflag.FlagSet) {
	flags.StringSliceVar(&f.transports, "transport", nil,
		"the `binding`: jsonrpc, rest, grpc, websocket or site; of several, the first that the card offers")
	flags.StringVarP(&f.preference.Endpoint, "endpoint", "e", "",
		"talk to this `URL` instead of the card's; with --transport, send and task need no card")
	flags.StringVar(&f.preference.Version, "a2a-version", "", "speak this `version`: 1.0, 0.3 or 0.1")
	flags.StringVar(&f.preference.Tenant, "tenant", "", "address this `tenant` instead of the card's")
}

func registerFileBytesFlag(flags *pflag.FlagSet, options *protocol.Options) {
	const usage = "on REST and gRPC in 0.3, the `form` of a file: base64 for the Python and Go SDKs, or raw"

	flags.Func("file-bytes", usage, func(text string) error {
		options.FileBytes = protocol.FileBytes(text)
		if options.FileBytes != protocol.RawBytes && options.FileBytes != protocol.Base64Bytes {
			return errors.New("use base64 or raw")
		}

		return nil
	})
}

// parse validates the flags, and returns the bindings that they ask for, in order.
func (f *targetFlags) parse() ([]card.Binding, error) {
	var bindings []card.Binding
	for _, name := range f.transports {
		binding, known := bindingsByName[strings.ToLower(strings.TrimSpace(name))]
		if !known {
			return nil, fault.New(fault.Usage, "There is no transport %q", name).
				WithHint("Use jsonrpc, rest, grpc, websocket or site.")
		}
		bindings = append(bindings, binding)
	}

	version := f.preference.Version
	if version != "" && protocol.DialectOf(version) == "" {
		return nil, fault.New(fault.Usage, "There is no A2A version %q", version).WithHint("Use 1.0, 0.3 or 0.1.")
	}

	return bindings, nil
}

// commandLine returns the flags with which another command would reach the same interface. They hold no secret.
func (f *targetFlags) commandLine(typedAddress string, ref client.Ref) string {
	address := secret.Mask(nil).URL(typedAddress)
	if ref.Credentials() != nil {
		address = ref.URL
	}

	var words []string
	add := func(flag, value string) {
		if value != "" {
			words = append(words, flag, human.ShellQuote(value))
		}
	}

	add("-a", address)
	add("--endpoint", secret.Mask(nil).URL(f.preference.Endpoint))
	add("--a2a-version", f.preference.Version)
	add("--tenant", f.preference.Tenant)
	add("--transport", strings.Join(f.transports, ","))

	return strings.Join(words, " ")
}
