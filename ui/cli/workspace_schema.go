package cli

import (
	"context"
	"maps"
	"slices"

	"github.com/spf13/cobra"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/check/suite"
	"a2adesk/core/team"
	"a2adesk/core/workbench/workspace"
)

type workspaceSchemaCommand struct {
	app     *app
	schemas map[string]func() *jsondoc.Value
}

func newWorkspaceSchemaCommand(app *app) *cobra.Command {
	c := &workspaceSchemaCommand{app: app, schemas: map[string]func() *jsondoc.Value{
		"workspace": workspace.PublishedSchema,
		"suite":     suite.PublishedSchema,
		"team":      team.PublishedSchema,
	}}

	return &cobra.Command{
		Use:       "schema workspace|suite|team",
		Short:     "Print the JSON Schema of " + workspace.FileName + ", of a suite or of a team, for your editor",
		Example:   "  a2adesk workspace schema suite > suite.schema.json",
		Args:      cobra.ExactArgs(1),
		ValidArgs: slices.Sorted(maps.Keys(c.schemas)),
		RunE:      app.action(c.run),
	}
}

func (c *workspaceSchemaCommand) run(_ context.Context, args []string) error {
	publish, isKnown := c.schemas[args[0]]
	if !isKnown {
		return fault.New(fault.Usage, "There is no schema %q", args[0]).WithHint("Give workspace, suite or team.")
	}

	c.app.out.RawJSON(publish().Indented())
	return nil
}
