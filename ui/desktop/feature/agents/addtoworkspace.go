package agents

import (
	"context"
	"strings"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/variable"
	"a2adesk/core/workbench/workspace"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
	"a2adesk/ui/desktop/view/remedy"
)

// destination lets the user choose between the workspace's file and their own list. A user who has never used a
// workspace does not see it.
type destination struct {
	*kit.Box
	choice *kit.Switch
	name   *kit.Input

	// folder is the workspace's that the choice was made in, or "" while there is no choice.
	folder      workspace.Folder
	isWorkspace bool
}

func newDestination(submit func()) *destination {
	d := &destination{name: kit.NewInput("Its name there; by default, the card's")}
	d.name.OnSubmitted = submit

	labels := []string{"In the workspace", "Only in my list"}
	d.choice = kit.NewSwitch(kit.Segment, labels, func(index int) { d.choose(index == 0) })
	d.Box = kit.Hidden(kit.Row(theme.Spacing, d.choice, kit.Grow(d.name)).WithMinHeight(theme.ControlHeight))

	return d
}

func (d *destination) choose(isWorkspace bool) {
	d.isWorkspace = isWorkspace
	d.name.SetShown(isWorkspace)

	if isWorkspace {
		d.choice.Select(0)
	} else {
		d.choice.Select(1)
	}
}

// SetWorkspace says which workspace an agent can be added to.
func (p *AddPane) SetWorkspace(opened *workspace.Workspace) {
	var folder workspace.Folder
	if !opened.IsDefault || len(opened.Agents)+len(opened.Environments) > 0 {
		folder = opened.Folder
	}

	if d := p.destination; d.folder != folder {
		d.folder = folder
		d.SetShown(folder != "")
		d.choose(folder != "")
	}
}

// isAddressWithVariable tells {{base}}/hotels from a card, which also starts with a brace.
func isAddressWithVariable(text string) bool {
	return variable.IsUsedIn(text) && !strings.Contains(text, `"`)
}

func (p *AddPane) addToWorkspace(address string) {
	name := p.destination.name

	p.address.SetInvalid(false)
	typedName := name.Text()

	p.task.Run(p.outcome, "Looking for the card…", func(ctx context.Context) (func(), error) {
		added, err := p.bench.AddToWorkspace(ctx, address, typedName)
		if err != nil {
			return func() { p.showWorkspaceFailure(*fault.From(err)) }, nil
		}

		return func() {
			p.address.SetText("")
			name.SetText("")
			p.OnAddedToWorkspace(added)
		}, nil
	})
}

func (p *AddPane) showWorkspaceFailure(failure fault.Fault) {
	isAboutCard := failure.Code != fault.Usage && failure.Code != fault.Storage
	if isAboutCard {
		failure.Hint = strings.TrimSpace(failure.Hint + " To add it without its card, give it a name.")
	}

	p.outcome.Set(remedy.AddressNotice(&failure, p.bench.Workspaces.Current(), p.submit))
	p.address.SetInvalid(true)
}
