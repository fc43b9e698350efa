package cli

import (
	"context"
	"path/filepath"

	"github.com/spf13/cobra"

	"a2adesk/core/run/request"
	"a2adesk/core/spec/protocol"
	"a2adesk/core/workbench"
	"a2adesk/core/workbench/snippet"
)

// languageFlag is a flag's value. It is empty until the flag is given.
type languageFlag struct{ snippet.Language }

func (f *languageFlag) String() string { return string(f.Language) }

func (f *languageFlag) Type() string { return "language" }

func (f *languageFlag) Set(text string) (err error) {
	f.Language, err = snippet.ParseLanguage(text)
	return err
}

func (a *app) printCode(source snippet.Source, language snippet.Language) error {
	program, err := snippet.Write(source, language)
	if err != nil {
		return err
	}

	return a.printProgram(program)
}

func (a *app) printProgram(program snippet.Program) error {
	if a.out.IsJSON() {
		return a.out.JSON(program)
	}

	a.out.Print(program.Code)
	return nil
}

// printCode prints a request that has not been expanded. Its parts were loaded from the flags.
func (c *sendCommand) printCode(
	ctx context.Context,
	runner *workbench.Runner,
	agent workbench.Agent,
	req request.Request,
	flags []partFlag,
) error {
	if err := c.message.checkFits(agent); err != nil {
		return err
	}

	source, err := codeSource(ctx, runner, agent, req, flags)
	if err != nil {
		return err
	}

	return c.app.printCode(source, c.language.Language)
}

func codeSource(
	ctx context.Context,
	runner *workbench.Runner,
	agent workbench.Agent,
	req request.Request,
	flags []partFlag,
) (snippet.Source, error) {
	agent, err := runner.LoadSkill(ctx, agent, req.Skill)
	if err != nil {
		return snippet.Source{}, err
	}

	return runner.CodeSource(ctx, agent, req, filePaths(flags, req.Parts))
}

// filePaths has an empty path for a file that was read from stdin.
func filePaths(flags []partFlag, parts []protocol.Part) []string {
	var paths []string
	for i, part := range parts {
		if part.Kind != protocol.FilePart {
			continue
		}

		path := ""
		if flags[i].value != "-" {
			path, _ = filepath.Abs(flags[i].value) // The program asks for one that is empty.
		}
		paths = append(paths, path)
	}

	return paths
}

type historyCodeCommand struct {
	app      *app
	language languageFlag
}

func newHistoryCodeCommand(app *app) *cobra.Command {
	c := &historyCodeCommand{app: app, language: languageFlag{snippet.Shell}}
	command := &cobra.Command{
		Use:     "code ID",
		Short:   "Print a program that sends a recorded run's request",
		Example: "  a2adesk history code 12 --language python > send.py",
		Args:    cobra.ExactArgs(1),
		RunE:    app.workbenchAction(c.run),
	}
	command.Flags().VarP(&c.language, "language", "l", "python, javascript, go or shell")

	return command
}

func (c *historyCodeCommand) run(_ context.Context, bench *workbench.Workbench, args []string) error {
	summary, err := findRun(bench, args[0])
	if err != nil {
		return err
	}

	source, err := bench.CodeSourceOfRun(summary.ID)
	if err != nil {
		return err
	}

	return c.app.printCode(source, c.language.Language)
}
