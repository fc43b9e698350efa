package cli

import (
	"bufio"
	"context"
	"os"
	"slices"
	"strings"

	"github.com/spf13/pflag"
	"golang.org/x/term"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/workbench"
)

// productionFlag guards a command that sends many messages, or odd ones.
type productionFlag struct {
	yes bool
}

func (f *productionFlag) register(flags *pflag.FlagSet) {
	flags.BoolVarP(&f.yes, "yes", "y", false, "do not ask before sending to production")
}

// confirm returns nil if no agent is in production, or if the user agrees. Without a terminal, only --yes agrees.
// The action is the subject of a sentence, such as "A live check".
func (f *productionFlag) confirm(ctx context.Context, a *app, action string, agents ...workbench.Agent) error {
	i := slices.IndexFunc(agents, workbench.Agent.ReachesProduction)
	if f.yes || i < 0 {
		return nil
	}

	warning := action + " sends messages to " + human.Line(agents[i].Card.Name, 80) + " in production"

	stdin, isFile := a.env.Stdin.(*os.File)
	if !isFile || !term.IsTerminal(int(stdin.Fd())) {
		return fault.New(fault.Usage, "%s", warning).WithHint("No message was sent. Add --yes to go ahead.")
	}

	a.out.Note(warning + ", which may act on them. Go ahead? [y/N] ")

	answered := make(chan string, 1)
	go func() { // Reading stdin cannot be interrupted.
		line, _ := bufio.NewReader(stdin).ReadString('\n') // No answer is a no.
		answered <- strings.ToLower(strings.TrimSpace(line))
	}()

	select {
	case answer := <-answered:
		if answer == "y" || answer == "yes" {
			return nil
		}
	case <-ctx.Done():
	}

	return fault.New(fault.Usage, "No message was sent")
}
