package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/base/search"
	"a2adesk/core/run"
	"a2adesk/core/workbench"
)

// unbufferedHits is how many of the first hits are flushed one by one, so that they appear at once.
const unbufferedHits = 20

// errHitLimit stops a search that has reached --limit.
var errHitLimit = errors.New("the limit of hits was reached")

type historySearchCommand struct {
	app    *app
	filter filterFlags
	limit  int
}

type searchHit struct {
	ID     string `json:"id"`
	Agent  string `json:"agent"`
	Entry  int    `json:"entry"`
	Joined bool   `json:"joined,omitempty"`
	Text   string `json:"text"`
}

func newHistorySearchCommand(app *app) *cobra.Command {
	c := &historySearchCommand{app: app}
	command := &cobra.Command{
		Use:   "search TEXT",
		Short: "Find a phrase in the recorded runs, newest run first",
		Args:  cobra.MinimumNArgs(1),
		RunE:  app.workbenchAction(c.run),
	}

	flags := command.Flags()
	c.filter.register(flags)
	flags.IntVar(&c.limit, "limit", 1000, "stop after this many hits; 0 is no limit")

	return command
}

func (c *historySearchCommand) run(ctx context.Context, bench *workbench.Workbench, words []string) error {
	query := search.NewQuery(strings.Join(words, " "))
	if query.String() == "" {
		return fault.New(fault.Usage, "There is nothing to search for")
	}

	out := c.app.out
	if out.IsJSON() {
		out.Print("[")
		defer out.Print("]\n")
	}

	ids, err := c.filter.selectRuns(bench)
	if err != nil {
		return err
	}

	count := 0
	var current run.Summary

	err = bench.Runs.Search(ctx, ids, query, func(hit run.SearchHit) error {
		count++
		if c.limit > 0 && count > c.limit {
			return errHitLimit
		}

		if current.ID != hit.Run {
			current, _ = bench.Runs.Get(hit.Run)
		}

		return c.printHit(count, searchHit{
			ID:     hit.Run.String(),
			Agent:  current.Agent,
			Entry:  hit.Entry,
			Joined: hit.Joined,
			Text:   query.Snippet(hit.Text).String(),
		})
	})

	switch {
	case errors.Is(err, errHitLimit):
		out.Warn(fmt.Sprintf("These are the first %s. --limit 0 prints them all.", human.Number(c.limit)))
	case err != nil:
		return err
	case count == 0:
		out.Warn("Nothing was found in " + human.Count(len(ids), "run") + ".")
	}

	return nil
}

// printHit prints a line of text, or an item of the JSON array. Hits are numbered from 1.
func (c *historySearchCommand) printHit(number int, hit searchHit) error {
	out := c.app.out
	if out.IsJSON() {
		if number > 1 {
			out.Print(",")
		}
		if err := out.JSONLine(hit); err != nil {
			return err
		}
	} else {
		out.Print(fmt.Sprintf("%s:%d\t%s\t%s\n", hit.ID, hit.Entry, human.Line(hit.Agent, 30), hit.Text))
	}

	if number <= unbufferedHits {
		return out.Flush()
	}

	return nil
}
