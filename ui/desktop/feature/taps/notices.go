package taps

import (
	"context"
	"slices"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
)

// notices says, under the header, all that keeps the tap from simply passing calls on and recording them.
type notices struct {
	*kit.Box
	page *Page

	standing *kit.Box
	// shown is what the standing notices were made from.
	shown []notice
	// failure holds the error of the user's last action, until it is dismissed.
	failure *kit.Box
}

// notice is one line, with an optional link.
type notice struct {
	text  string
	color theme.Color
	// link is the label of one of the page's remedies.
	link string
}

// The links of notices.
const (
	stopMocksLink = "Stop the mocks"
	startLink     = "Start it"
	addressesLink = "Show why"
)

func newNotices(p *Page) *notices {
	n := &notices{page: p, standing: kit.Column(0), failure: kit.Column(0).Pad(theme.Margin, theme.Spacing)}
	n.Box = kit.Column(0, n.standing, n.failure)

	return n
}

func (n *notices) refresh() {
	current := n.current()
	if slices.Equal(current, n.shown) {
		return
	}

	p := n.page
	remedies := map[string]func(){stopMocksLink: p.stopMocks, startLink: p.start, addressesLink: p.ShowAddresses}

	var views []kit.View
	for _, each := range current {
		row := kit.Row(12, kit.Grow(kit.NewText(each.text, theme.Body.WithColor(each.color))))
		if each.link != "" {
			row.Add(kit.NewButton(kit.Link, each.link, remedies[each.link]))
		}

		row.Pad(theme.Margin, 6).WithBackground(each.color.WithOpacity(0.08)).WithHairlines(kit.Bottom)
		views = append(views, row)
	}

	n.shown = current
	n.standing.Set(views...)
}

func (n *notices) current() (all []notice) {
	state := n.page.state

	var mocked, unserved []string
	for _, agent := range state.Agents {
		if agent.IsMocked {
			mocked = append(mocked, shortName(agent.Name))
		}
		if agent.Fault != nil {
			unserved = append(unserved, shortName(agent.Name))
		}
	}

	switch {
	case state.IsElsewhere:
		text := "Another window or command runs this tap. You can watch it here."
		all = append(all, notice{text: text, color: theme.Muted})
	case state.ID != "" && !state.IsRecording:
		text := "This tap is stopped, so nothing answers at its addresses."
		all = append(all, notice{text: text, color: theme.Muted, link: startLink})
	}

	if len(unserved) > 0 {
		text := "The tap has no address for " + joinSome(unserved, ", ") + "."
		all = append(all, notice{text: text, color: theme.Error, link: addressesLink})
	}

	if len(mocked) > 0 {
		text := "Mocks answer for " + joinSome(mocked, ", ") + ". A call that matches none in their trace fails."
		mocks := notice{text: text, color: kit.MockedBadge.Color}
		if n.page.mayChange() {
			mocks.link = stopMocksLink
		}

		all = append(all, mocks)
	}

	if counts := state.Counts; counts.Missed > 0 {
		text := "The record lacks all or part of " + human.Count(counts.Missed, "call") + " that the tap passed on."
		if counts.Fault != nil {
			text += " " + human.Line(counts.Fault.Message, 300) + "."
		}

		all = append(all, notice{text: text, color: theme.Warning})
	}

	return all
}

// showFailure shows an error, or takes the last one away for nil.
func (n *notices) showFailure(err error) {
	n.failure.Set(kit.ErrorNotice(err, kit.NewButton(kit.Link, "Dismiss", func() { n.failure.Set() })))
}

// showReadFault says that the chosen trace has gone. It ignores nil.
func (n *notices) showReadFault(err error) {
	if err != nil {
		n.showFailure(fault.New(fault.Usage, "That trace cannot be shown").WithHint(fault.From(err).Message + "."))
	}
}

func (p *Page) start() {
	p.changeOrSay(func(ctx context.Context) error { return p.bench.Taps.Start(ctx, p.id) })
}
