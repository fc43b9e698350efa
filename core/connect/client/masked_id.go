package client

import (
	"context"
	"net/url"
	"strings"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/secret"
	"a2adesk/core/spec/protocol"
)

// FindMaskedTask gets the task whose id is known only in its masked form, because the agent built the id from a
// credential. It tries only the credentials that the agent is sent anyway. The task that it returns is not masked.
func (c *Client) FindMaskedTask(ctx context.Context, target Target, maskedID string) (protocol.Event, error) {
	candidates := []string{maskedID}
	if secret.IsMasked(maskedID) {
		var err error
		candidates, err = c.idsLike(ctx, target, maskedID)
		if err != nil {
			return protocol.Event{}, err
		}
	}

	for _, id := range candidates {
		task, err := c.UnmaskedTask(ctx, target, protocol.Call{Operation: protocol.GetTask, TaskID: id})
		if err == nil || fault.From(err).Code != protocol.TaskNotFound {
			return task, c.Traffic.Mask(ctx).Error(err)
		}
	}

	return protocol.Event{}, fault.New(fault.Usage, "The task's id, %s, holds a secret that was not stored", maskedID).
		WithHint("Sign in with the credentials that started it, or give its whole id to `a2adesk task get`.")
}

// idsLike puts each of the account's credentials in place of an id's mask.
func (c *Client) idsLike(ctx context.Context, target Target, maskedID string) ([]string, error) {
	address, err := url.Parse(target.URL)
	if err != nil {
		return nil, fault.New(fault.Usage, "%v", err)
	}

	signer, err := c.Accounts.For(target.AccountID).SignerFor(ctx, address)
	if err != nil {
		return nil, err
	}

	var ids []string
	for _, credential := range signer.SentValues() {
		if len(credential) >= secret.MinDistinctiveLength {
			ids = append(ids, strings.ReplaceAll(maskedID, secret.Masked, credential))
		}
	}

	return ids, nil
}
