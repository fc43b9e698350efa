package workspace

import (
	"context"
	"net/url"
	"slices"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/kv"
	"a2adesk/core/base/origin"
	"a2adesk/core/connect/auth"
)

// consent is what the user has allowed in one environment of one workspace. It is stored as JSON with the sign-in
// settings, and so outside the workspace, where no one else can write it.
type consent struct {
	// Origins are those that secrets and credentials may go to.
	Origins []string `json:"origins,omitempty"`
	// Secrets has a stamp for each secret in the keychain, which changes with its value.
	Secrets map[string]string `json:"secrets,omitempty"`
}

// NotApproved is the cause of the fault for a secret or a credential that would go to an origin which the user has
// not approved. The fault has the origin.
type NotApproved struct{ Environment *Environment }

func (*NotApproved) Error() string { return "the origin is not approved for this workspace" }

// key names the environment in the settings and in the keychain.
func (e *Environment) key() string { return "workspace:" + string(e.Workspace.Folder) + "#" + e.Name }

func (e *Environment) loadConsent() (consent, error) {
	settings := e.Workspace.manager.accounts.Profiles
	if settings == nil {
		return consent{}, nil
	}

	stored, _, err := kv.Load[consent](settings, e.key())
	return stored, err
}

func (e *Environment) updateConsent(change func(*consent)) error {
	m := e.Workspace.manager
	settings := m.accounts.Profiles
	if settings == nil {
		return fault.New(fault.Storage, "There is no data folder to keep that in")
	}

	if locker, isShared := settings.(auth.Locker); isShared {
		if unlock, err := locker.Lock(context.Background(), e.key()); err == nil { // The first write makes its folder.
			defer unlock()
		}
	}

	stored, _ := e.loadConsent() // A damaged record is replaced.
	change(&stored)

	defer m.events.Publish(Changed{})
	return kv.Save(settings, e.key(), stored)
}

// ApprovedOrigins returns the origins that the user has approved for this environment. It reads a file.
func (e *Environment) ApprovedOrigins() ([]string, error) {
	stored, err := e.loadConsent()
	return stored.Origins, err
}

// Approve lets the environment's secrets, and credentials that are given to a command, go to some origins.
func (e *Environment) Approve(origins ...string) error {
	return e.updateConsent(func(c *consent) {
		c.Origins = append(c.Origins, origins...)
		slices.Sort(c.Origins)
		c.Origins = slices.Compact(c.Origins)
	})
}

// Revoke undoes Approve.
func (e *Environment) Revoke(origins ...string) error {
	return e.updateConsent(func(c *consent) {
		c.Origins = slices.DeleteFunc(c.Origins, func(approved string) bool { return slices.Contains(origins, approved) })
	})
}

// CheckGiven returns an error unless something that was given to this process, such as a credential in a flag, may go
// to an origin. That needs no approval if it stays on this machine and goes to one of the workspace's agents.
func (e *Environment) CheckGiven(what, destination string) error {
	address, _ := url.Parse(destination) // An origin always parses.
	isLocalAgent := origin.IsLoopback(address.Hostname()) && slices.Contains(e.AgentOrigins(), destination)
	if isLocalAgent {
		return nil
	}

	return e.checkApproved(what, destination)
}

func (e *Environment) checkApproved(what, destination string) error {
	if slices.Contains(e.Workspace.manager.given.Origins, destination) {
		return nil
	}

	approved, err := e.ApprovedOrigins()
	if err != nil || slices.Contains(approved, destination) {
		return err
	}

	return &fault.Fault{
		Code:    fault.OriginNotAllowed,
		Message: what + " would go to " + destination + ", which you have not approved for this workspace",
		Hint:    "Nothing was sent.",
		Origin:  destination,
		Cause:   &NotApproved{Environment: e},
	}
}
