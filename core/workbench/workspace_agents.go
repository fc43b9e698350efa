package workbench

import (
	"context"
	"errors"
	"strings"

	"a2adesk/core/workbench/workspace"
)

// AddToWorkspace writes an agent into a2adesk.yaml, and returns its name there. If the name is empty, it fetches the
// card to make one.
func (w *Workbench) AddToWorkspace(ctx context.Context, address, name string) (string, error) {
	environment := w.Workspaces.Current()

	name = strings.TrimPrefix(strings.TrimSpace(name), namePrefix)
	if name == "" {
		ref, err := environment.ParseAddress(address, "")
		if err != nil {
			return "", err
		}

		found, err := w.Client.FindCard(ctx, ref)
		if err != nil {
			return "", err
		}

		name = environment.Workspace.FreeAgentName(found.Card.Name)
	}

	return name, environment.AddAgent(name, address)
}

// RemoveFromWorkspace takes an agent out of a2adesk.yaml, and deletes its card and its sign-in in each environment.
func (w *Workbench) RemoveFromWorkspace(from *workspace.Workspace, name string) error {
	if err := from.RemoveAgent(name); err != nil {
		return err
	}

	var errs []error
	for _, environment := range append(from.EnvironmentNames(), "") {
		located, _ := from.EnvironmentOrEmpty(environment).LocatedAgent(name)
		if agent, isListed := w.Agents.Match(located.Ref, ""); isListed {
			errs = append(errs, w.RemoveAgent(agent.ID))
		}
	}

	return errors.Join(errs...)
}
