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

func (in *invocation) historySearchCommand() *cobra.Command {
	most := 0
	errEnough := errors.New("enough")
	const summary = "Find a phrase in the recorded runs, newest run first"

	command := in.filterCommand("search TEXT", summary, cobra.MinimumNArgs(1), func(ctx context.Context, bench *workbench.Workbench, ids []run.ID, words []string) error {
		query := search.For(strings.Join(words, " "))
		count := 0
		if query.String() == "" {
			return fault.New(fault.Usage, "There is nothing to search for")
		}

		var of run.Summary
		if in.json() {
			in.write("[")
			defer in.write("]\n")
		}

		err := bench.Runs.Search(ctx, ids, query, func(hit run.Hit) error {
			count++
			if most > 0 && count > most {
				return errEnough
			}
			if of.ID != hit.Run {
				of, _ = bench.Runs.Get(hit.Run)
			}
			if err := in.printHit(foundText{hit.Run.String(), of.Agent, hit.Entry, hit.Joined, query.Snippet(hit.Text).String()}, count == 1); err != nil || count > 20 {
				return err
			}

			return in.out.Flush() // The first are wanted at once.
		})

		if errors.Is(err, errEnough) {
			in.warn(fmt.Sprintf("These are the first %s. --limit 0 prints them all.", human.Number(most)))
			return nil
		}

		if count == 0 && err == nil {
			in.warn("Nothing was found in " + human.Count(len(ids), "run") + ".")
		}

		return err
	})

	command.Flags().IntVar(&most, "limit", 1000, "stop after this many hits; 0 is no limit")
	return command
}

type foundText struct {
	ID     string `json:"id"`
	Agent  string `json:"agent"`
	Entry  int    `json:"entry"`
	Joined bool   `json:"joined,omitempty"`
	Text   string `json:"text"`
}

func (in *invocation) printHit(hit foundText, isFirst bool) error {
	if !in.json() {
		in.write(fmt.Sprintf("%s:%d\t%s\t%s\n", hit.ID, hit.Entry, human.Line(hit.Agent, 30), hit.Text))
		return nil
	}

	if !isFirst {
		in.write(",")
	}
	return printJSON(in, hit, false)
}
