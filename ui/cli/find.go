package cli

import (
	"context"

	"a2adesk/core/base/fault"
	"a2adesk/core/connect/client"
	"a2adesk/core/spec/protocol"
)

func (in *invocation) parseRef() (client.Ref, error) {
	if in.agent == "" {
		return client.Ref{}, fault.New(fault.Usage, "No agent was given").WithHint("Add -a with a host, a URL or a card file.")
	}
	return client.ParseRef(in.agent)
}

// findCard resolves --agent-card. The flags' credentials go with the request, and then to where the card wants them.
func (in *invocation) findCard(ctx context.Context) (ref client.Ref, found client.Found, err error) {
	ref, err = in.parseRef()
	if err == nil {
		err = in.lend(ctx, ref, nil, "")
	}
	if err != nil {
		return ref, found, err
	}

	found, err = in.client.Find(ctx, ref)
	in.warnOfProfile(ref.Home(), found.Card)
	if err != nil {
		return ref, found, err
	}
	if found.Strayed(ref) {
		in.warn("Using the card of " + found.Card.Name + " at " + found.Source.URL)
	}

	return ref, found, nil
}

// aim picks the interface to call, and has the credentials ready for it.
func (in *invocation) aim(ctx context.Context, ref client.Ref, found client.Found, want client.Preference) (target client.Target, err error) {
	target, err = client.Choose(found.Card, want)
	if err != nil {
		return target, err
	}

	given := ""
	if want.Endpoint != "" || ref.URL == "" {
		given = target.URL
	}

	err = in.lend(ctx, ref, found.Card, given)
	if err == nil && want.Endpoint != "" {
		target.URL, err = in.client.Endpoint(ctx, ref.Home(), target.URL, target.Binding, false)
	}

	return target, err
}

// withSchemas fetches the schemas that a card gives by URL. One that fails is only a warning.
func (in *invocation) withSchemas(ctx context.Context, found client.Found) client.Found {
	found, err := in.client.FetchSchemas(ctx, found, nil, false)
	if err != nil {
		in.warn("A schema could not be fetched: " + err.Error())
	}
	return found
}

// extend gets the extended card, which the card must offer.
func (in *invocation) extend(ctx context.Context, ref client.Ref, found client.Found) (client.Found, error) {
	if !found.Card.Extended {
		return found, fault.New(protocol.UnsupportedOperation, "The card does not offer an extended card")
	}

	target, err := in.aim(ctx, ref, found, client.Preference{})
	if err != nil {
		return found, err
	}
	return in.client.Extend(ctx, found, target)
}
