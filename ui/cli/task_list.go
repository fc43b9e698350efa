package cli

import (
	"context"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/base/typed"
	"a2adesk/core/connect/client"
	"a2adesk/core/spec/protocol"
	"a2adesk/core/workbench"
	"a2adesk/ui/cli/signin"
)

type taskListCommand struct {
	taskCommand
	filter   protocol.TaskFilter
	options  protocol.Options
	pageSize uint16
	allPages bool
}

func newTaskListCommand(app *app, signIn *signin.Flags) *cobra.Command {
	c := &taskListCommand{taskCommand: taskCommand{app: app, signIn: signIn}}
	command := &cobra.Command{
		Use:   "list",
		Short: "List the agent's tasks",
		Args:  cobra.ExactArgs(0),
		RunE:  app.runnerAction(c.run),
	}

	flags := command.Flags()
	c.target.register(flags)
	registerHistoryFlag(flags, &c.options)
	flags.StringVar(&c.filter.ContextID, "context-id", "", "only those of the conversation with this `id`")
	flags.Func("status", "only those in this `state`, such as working", c.setState)
	flags.Func("after", "only those updated after this `date`, with or without a time", c.setAfter)
	flags.Uint16Var(&c.pageSize, "page-size", 0, "ask for `n` tasks a page")
	flags.StringVar(&c.filter.PageToken, "page-token", "", "start at the page with this `token`")
	flags.BoolVar(&c.allPages, "all", false, "go through every page")
	flags.BoolVar(&c.filter.Artifacts, "artifacts", false, "include the tasks' artifacts")

	return command
}

func (c *taskListCommand) setState(text string) error {
	state, known := protocol.ParseState(text)
	if !known {
		return fmt.Errorf("a state is one of %v", protocol.States)
	}

	c.filter.State = state
	return nil
}

func (c *taskListCommand) setAfter(text string) (err error) {
	c.filter.After, err = typed.ParseDateTime(text, time.Local)
	return err
}

func (c *taskListCommand) run(ctx context.Context, runner *workbench.Runner, _ []string) error {
	ctx, agent, err := c.resolve(ctx, runner, nil)
	if err != nil {
		return err
	}

	page, err := c.fetch(ctx, agent.Target)
	if err != nil {
		return err
	}

	for i := range page.Tasks {
		c.app.describeReceived(&page.Tasks[i])
	}

	return c.print(page)
}

// fetch returns one page of tasks or, with --all, that page and all later ones merged into one.
func (c *taskListCommand) fetch(ctx context.Context, target client.Target) (protocol.TaskPage, error) {
	filter := c.filter
	filter.PageSize = int(c.pageSize)

	page, err := c.app.client.ListTasks(ctx, target, filter, c.options)
	if err != nil || !c.allPages {
		return page, err
	}

	usedTokens := map[string]bool{}
	for page.Next != "" {
		token := page.Next
		if usedTokens[token] {
			return page, fault.New(fault.BadReply, "The agent's pages go round in a circle, at the token %q", token)
		}
		usedTokens[token] = true

		tasks := page.Tasks
		filter.PageToken = token
		page, err = c.app.client.ListTasks(ctx, target, filter, c.options)
		if err != nil {
			return page, err
		}

		tasks = append(tasks, page.Tasks...)
		page.Tasks = tasks
		page.Size = 0
	}

	return page, nil
}

func (c *taskListCommand) print(page protocol.TaskPage) error {
	out := c.app.out
	if out.IsJSON() {
		out.IndentedJSON(page.String())
		return nil
	}

	rows := [][]string{{"TASK", "STATE", "UPDATED", "CONTEXT"}}
	for _, task := range page.Tasks {
		rows = append(rows, []string{
			human.Line(task.TaskID, 1000),
			string(task.Status.State),
			human.Line(task.Status.Timestamp, 40),
			human.Line(task.ContextID, 1000),
		})
	}

	err := out.Table(rows)
	if page.Next != "" {
		out.Warn("There are more. Add --all, or --page-token " + human.ShellQuote(page.Next))
	}

	return err
}
