package cli

import (
	"context"
	"errors"
	"fmt"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/typed"
	"a2adesk/core/spec/protocol"
)

func (in *invocation) taskListCommand() *cobra.Command {
	var filter protocol.TaskFilter
	var options protocol.Options
	var pageSize uint16
	var all bool

	command := in.taskCommand("list", "List the agent's tasks", 0, func(ctx context.Context, agent peer, _ []string) error {
		filter.PageSize = int(pageSize)
		page, err := in.client.Tasks(ctx, agent.Target, filter, options)
		for seen := map[string]bool{}; all && err == nil && page.Next != ""; {
			filter.PageToken = page.Next
			if seen[page.Next] {
				return fault.New(fault.BadReply, "The agent's pages go round in a circle, at the token %q", page.Next)
			}

			earlier := page.Tasks
			page, err = in.client.Tasks(ctx, agent.Target, filter, options)
			page.Tasks = append(earlier, page.Tasks...)
			page.Size = 0
			seen[filter.PageToken] = true
		}

		if err != nil {
			return err
		}

		return in.printTasks(page)
	})

	flags := command.Flags()
	flags.StringVar(&filter.ContextID, "context-id", "", "only those of the conversation with this `id`")
	flags.Func("status", "only those in this `state`, such as working", func(text string) error {
		var known bool
		filter.State, known = protocol.ParseState(text)
		if !known {
			return errors.New("a state is one of " + fmt.Sprint(protocol.States))
		}
		return nil
	})

	flags.Func("after", "only those updated after this `date`, with or without a time", func(text string) (err error) {
		filter.After, err = typed.Moment(text, time.Local)
		return err
	})

	flags.Uint16Var(&pageSize, "page-size", 0, "ask for `n` tasks a page")
	flags.StringVar(&filter.PageToken, "page-token", "", "start at the page with this `token`")
	flags.BoolVar(&all, "all", false, "go through every page")
	flags.BoolVar(&filter.Artifacts, "artifacts", false, "include the tasks' artifacts")
	historyFlag(flags, &options)
	return command
}

func (in *invocation) printTasks(page protocol.TaskPage) error {
	if in.json() {
		in.jsonLine(jsondoc.Indent(page.String()))
		return nil
	}

	table := tabwriter.NewWriter(in.out, 0, 0, 2, ' ', 0)
	_, _ = fmt.Fprintln(table, "TASK\tSTATE\tUPDATED\tCONTEXT")
	for _, task := range page.Tasks {
		_, _ = fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", human.Line(task.TaskID, 1000), task.Status.State, human.Line(task.Status.Timestamp, 40), human.Line(task.ContextID, 1000))
	}

	err := table.Flush()
	if page.Next != "" {
		in.warn("There are more. Add --all, or --page-token " + human.ShellWord(page.Next))
	}

	return err
}
