package workbench

import (
	"context"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/check/suite"
	"a2adesk/core/workbench/agents"
	"a2adesk/core/workbench/requests"
	"a2adesk/core/workbench/workspace"
)

// ReadRequest returns the first message of a case as the composer edits it. It fails if the case attaches a file that
// its suite may not read.
func (w *Workbench) ReadRequest(in *workspace.Workspace, ref requests.Ref) (agents.Draft, error) {
	found, err := requests.ReadCase(in.Folder, ref)
	if err != nil {
		return agents.Draft{}, err
	}

	draft, err := w.DraftFromCase(found.Case, in.Folder.Path(ref.File))
	draft.Name = ""

	return draft, err
}

// AgentOfRequest returns the agent that a case goes to. It fetches the card of one that is not in the list.
func (w *Workbench) AgentOfRequest(
	ctx context.Context,
	in *workspace.Environment,
	ref requests.Ref,
) (agents.Agent, error) {
	if _, err := w.ReadRequest(in.Workspace, ref); err != nil {
		return agents.Agent{}, err
	}

	whole, err := requests.ReadSuite(in.Workspace.Folder, ref.File)
	if err != nil {
		return agents.Agent{}, err
	}

	return w.ensureAgentOf(ctx, in, SuiteJob{File: in.Workspace.Folder.Path(ref.File), Suite: whole})
}

// messageOf returns a draft without what it would not send: the content of the other editor, and the choice of JSON
// over a form. A file that others read is better without those.
func messageOf(draft agents.Draft) agents.Draft {
	if draft.Mode == textMode {
		draft.Data = ""
		draft.Typed = nil
		draft.MediaType = ""
		return draft
	}

	draft.Text = ""
	if draft.Mode == jsonMode {
		draft.Typed = nil
	}
	if data, _ := valueOrText(draft.Data); data.Kind() == jsondoc.Object {
		draft.Mode = formMode
	}

	return draft
}

// IsSameRequest reports whether two drafts would be saved alike.
func IsSameRequest(a, b agents.Draft) bool {
	return jsondoc.Equal(CaseFromDraft(messageOf(a), "").Value(), CaseFromDraft(messageOf(b), "").Value())
}

// SaveRequest writes the difference between two drafts into a case as that is now. The first is the case as the
// composer showed it, so what a form adds or cannot show is no change. Neither may have a password.
func (w *Workbench) SaveRequest(in *workspace.Workspace, ref requests.Ref, shown, edited agents.Draft) error {
	file := in.Folder.Path(ref.File)
	if err := w.checkAttachments(edited, file); err != nil {
		return err
	}

	return requests.ChangeCase(in, ref, func(c suite.Case) (before, after suite.Case) {
		before = CaseWithDraft(c, messageOf(shown), file)
		if c.AllTurns()[0].Unfinished != nil { // What marks it so must go, even if the composer did not show that.
			before = c
		}

		return before, CaseWithDraft(c, messageOf(edited), file)
	})
}

// ReplaceRequest puts a draft in place of a case's first message. Its expectations and later turns stay.
func (w *Workbench) ReplaceRequest(in *workspace.Workspace, ref requests.Ref, draft agents.Draft) error {
	file := in.Folder.Path(ref.File)
	if err := w.checkAttachments(draft, file); err != nil {
		return err
	}

	return requests.ChangeCase(in, ref, func(c suite.Case) (before, after suite.Case) {
		return c, CaseWithDraft(c, messageOf(draft), file)
	})
}

// AddRequest saves a named draft as a new case for an agent.
func (w *Workbench) AddRequest(
	in *workspace.Environment,
	name string,
	agent agents.Agent,
	draft agents.Draft,
) (requests.Ref, error) {
	file := in.Workspace.Folder.Path(name)
	if err := w.checkAttachments(draft, file); err != nil {
		return requests.Ref{}, err
	}

	return w.AddCase(in, name, agent, CaseFromDraft(messageOf(draft), file))
}

// AddCase appends a case for an agent to a file, which it makes if need be. It refuses another agent's file.
func (w *Workbench) AddCase(
	in *workspace.Environment,
	name string,
	agent agents.Agent,
	added suite.Case,
) (requests.Ref, error) {
	existing, err := requests.ReadSuite(in.Workspace.Folder, name)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return requests.Ref{}, err
	}

	mention := existing.Agent
	if mention == "" {
		mention, err = in.Workspace.PortableAddress(path.Dir(name), w.MentionOf(agent))
		if err != nil {
			return requests.Ref{}, err
		}
	} else if !w.goesTo(in, name, mention, agent) {
		const format = "The cases of %s go to another agent, %s"
		return requests.Ref{}, fault.New(fault.Usage, format, name, human.Line(mention, 80)).WithHint("Pick another file.")
	}

	return requests.AddCase(in.Workspace, name, mention, added)
}

// goesTo reports whether the mention in a file stands for an agent. It contacts no one.
func (w *Workbench) goesTo(in *workspace.Environment, name, mention string, agent agents.Agent) bool {
	if mention == w.MentionOf(agent) {
		return true
	}

	known, _, _ := w.KnownAgent(Mention{Text: mention, File: in.Workspace.Folder.Path(name), Environment: in})
	return mention != "" && known.ID == agent.ID
}

// FilesFor returns the paths that an agent's new case could be saved to, the most likely first. That one may not
// exist yet.
func (w *Workbench) FilesFor(in *workspace.Environment, agent agents.Agent) []string {
	folder := in.Workspace.Folder
	files, _ := w.Requests.ReadAll(folder) // The tree says what cannot be listed.

	var names []string
	isTaken := map[string]bool{}
	// Many files have one mention, and what a relative path leads to depends on the folder.
	isOwn := map[[2]string]bool{}

	for _, file := range files {
		key := [2]string{file.Agent, path.Dir(file.Name)}
		if _, isKnown := isOwn[key]; !isKnown {
			isOwn[key] = w.goesTo(in, file.Name, file.Agent, agent)
		}

		isTaken[strings.ToLower(file.Name)] = !isOwn[key]
		if isOwn[key] {
			names = append(names, file.Name)
		}
	}

	usual, _ := workspace.AtFreePath(requests.Root, workspace.Stem(agent.Name(), "agent"), func(name string) error {
		if isTaken[name] {
			return fs.ErrExist
		}
		return nil
	})

	if len(names) > 0 && !slices.Contains(names, usual) {
		return append(names, usual)
	}
	return append([]string{usual}, slices.DeleteFunc(names, func(name string) bool { return name == usual })...)
}
