package requests

import (
	"cmp"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/yamldoc"
	"a2adesk/core/check/suite"
	"a2adesk/core/workbench/workspace"
)

const casesPointer = "/cases"

// Pointer returns the JSON pointer of the case with an index in its file.
func Pointer(index int) string { return jsondoc.Item(casesPointer, index) }

// Located is a case in a text of its file.
type Located struct {
	suite.Case
	Suite suite.Suite
	Index int
}

// parse names the file in its error.
func parse(name, text string) (suite.Suite, error) {
	parsed, err := suite.Parse([]byte(text))
	if err != nil {
		problem := brokenFile(name, err).Problem
		return parsed, fault.New(fault.Usage, "%s cannot be read: %s", name, Explain(problem)).WithCause(err)
	}

	return parsed, nil
}

func locate(text string, ref Ref) (Located, error) {
	parsed, err := parse(ref.File, text)
	if err != nil {
		return Located{}, err
	}

	index := slices.Index(RefsOf(ref.File, parsed), ref)
	if index < 0 {
		return Located{}, fault.New(fault.Usage, "%s no longer has “%s”", ref.File, human.Line(ref.Name(), 80))
	}

	return Located{Case: parsed.Cases[index], Suite: parsed, Index: index}, nil
}

// ReadSuite reads a whole file.
func ReadSuite(folder workspace.Folder, name string) (suite.Suite, error) {
	text, err := folder.Read(name)
	if err != nil {
		return suite.Suite{}, err
	}

	return parse(name, text)
}

// ReadCase reads one case.
func ReadCase(folder workspace.Folder, ref Ref) (Located, error) {
	text, err := folder.Read(ref.File)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return Located{}, err
	}

	return locate(text, ref)
}

// editCase changes the text of a case's file as that is now, unless the result could not be read.
func editCase(w *workspace.Workspace, ref Ref, change func(text string, found Located) (string, error)) error {
	return w.Edit(ref.File, func(text string) (string, error) {
		found, err := locate(text, ref)
		if err != nil {
			return "", err
		}

		return readable(change(text, found))
	})
}

func readable(text string, err error) (string, error) {
	if err != nil {
		return "", err
	}

	if _, err := suite.Parse([]byte(text)); err != nil {
		return "", fault.New(fault.Usage, "Not saved. %s", fault.From(err).Message)
	}

	return text, nil
}

// ChangeCase applies the difference between two versions of a case, which are made from the case as it is now.
// All else in the file stays as it was written.
func ChangeCase(w *workspace.Workspace, ref Ref, versions func(suite.Case) (before, after suite.Case)) error {
	return editCase(w, ref, func(text string, found Located) (string, error) {
		before, after := versions(found.Case)
		return yamldoc.Merge(text, Pointer(found.Index), before.Value(), after.Value())
	})
}

// ErrNameTaken is the cause of the fault for a name that another case of the file has.
var ErrNameTaken = errors.New("the name is taken")

func checkName(file string, parsed suite.Suite, name string) error {
	switch {
	case name == "":
		return fault.New(fault.Usage, "A name is missing")
	case hasName(parsed, name):
		const format = "%s has a case named “%s” already"
		return fault.New(fault.Usage, format, file, human.Line(name, 80)).WithCause(ErrNameTaken)
	default:
		return nil
	}
}

func hasName(parsed suite.Suite, name string) bool {
	return slices.ContainsFunc(parsed.Cases, func(c suite.Case) bool { return c.Name == name })
}

// freeName returns a name, with a number after it if need be.
func freeName(parsed suite.Suite, name string) string {
	free := name
	for number := 2; hasName(parsed, free); number++ {
		free = name + " " + strconv.Itoa(number)
	}

	return free
}

// AddCase appends a case to a file, which it makes if need be. The agent is written only if the file names none.
func AddCase(w *workspace.Workspace, file, agent string, added suite.Case) (Ref, error) {
	added.Name = strings.TrimSpace(added.Name)

	err := w.Edit(file, func(text string) (string, error) {
		parsed, err := parse(file, text)
		if err == nil {
			err = checkName(file, parsed, added.Name)
		}
		if err == nil && parsed.Agent == "" {
			text, err = WithAgent(text, agent)
		}
		if err != nil {
			return "", err
		}

		return readable(yamldoc.Set(text, casesPointer+"/-", added.Value()))
	})

	return Ref{File: file, ID: added.Name}, err
}

// AddCaseInNewFile saves a case in a file of its own, which is named after it.
func (l *Library) AddCaseInNewFile(w *workspace.Workspace, parent, agent string, added suite.Case) (Ref, error) {
	added.Name = strings.TrimSpace(added.Name)
	text := suite.Suite{Agent: agent, Cases: []suite.Case{added}}.YAML()

	if err := cmp.Or(checkName("", suite.Suite{}, added.Name), w.CheckNoNewSecret("", text)); err != nil {
		return Ref{}, err
	}

	name, err := l.create(w, parent, workspace.Stem(added.Name, "request"), text)
	return Ref{File: name, ID: added.Name}, err
}

// WithAgent returns a suite's text with an agent, which comes first if it is new.
func WithAgent(text, agent string) (string, error) {
	before, err := yamldoc.Tree(text)
	if err != nil || agent == "" {
		return text, err
	}
	if before.Len() == 0 || before.Get("agent") != nil {
		return yamldoc.Set(text, "/agent", jsondoc.NewString(agent))
	}

	members := slices.Insert(slices.Clone(before.Members()), 0, jsondoc.Pair("agent", jsondoc.NewString(agent)))
	return yamldoc.Merge(text, "", before, jsondoc.NewObject(members...))
}

func withName(text string, index int, name string) (string, error) {
	return yamldoc.Set(text, Pointer(index)+"/name", jsondoc.NewString(name))
}

// RenameCase changes a case's name.
func (l *Library) RenameCase(w *workspace.Workspace, ref Ref, name string) (Ref, error) {
	renamed := Ref{File: ref.File, ID: strings.TrimSpace(name)}
	if renamed == ref {
		return ref, nil
	}

	err := editCase(w, ref, func(text string, found Located) (string, error) {
		if err := checkName(ref.File, found.Suite, renamed.ID); err != nil {
			return "", err
		}
		return withName(text, found.Index, renamed.ID)
	})
	if err != nil {
		return ref, err
	}

	return renamed, l.followCase(w, ref, renamed)
}

// DuplicateCase puts a copy of a case after it, with its comments.
func (l *Library) DuplicateCase(w *workspace.Workspace, ref Ref) (Ref, error) {
	copied := Ref{File: ref.File}

	err := editCase(w, ref, func(text string, found Located) (string, error) {
		item, err := yamldoc.Item(text, Pointer(found.Index))
		if err == nil {
			text, err = yamldoc.InsertItem(text, casesPointer, found.Index+1, item)
		}
		if err != nil {
			return "", err
		}

		copied.ID = freeName(found.Suite, found.Name+" copy")
		return withName(text, found.Index+1, copied.ID)
	})

	return copied, err
}

// RemoveCase deletes a case.
func (l *Library) RemoveCase(w *workspace.Workspace, ref Ref) error {
	if err := deleteCase(w, ref); err != nil {
		return err
	}

	return l.followCase(w, ref, Ref{})
}

func deleteCase(w *workspace.Workspace, ref Ref) error {
	return editCase(w, ref, func(text string, found Located) (string, error) {
		return yamldoc.Delete(text, Pointer(found.Index))
	})
}

// MoveCase moves a case to the end of another file, with its comments. A file that names no agent, as a new one does
// not, gets the case's. The case is added before it is deleted, so an interruption leaves it in both.
func (l *Library) MoveCase(w *workspace.Workspace, ref Ref, file string) (Ref, error) {
	if file == ref.File {
		return ref, nil
	}

	source, err := w.Folder.Read(ref.File)
	if err != nil {
		return ref, err
	}

	before, err := w.Folder.Read(file)
	isNew := errors.Is(err, fs.ErrNotExist)
	if err != nil && !isNew {
		return ref, err
	}

	moved := Ref{File: file, ID: ref.Name()}
	after, err := withCaseOf(w.Folder, source, ref, before, moved)
	if err != nil {
		return ref, err
	}

	// These do not look for secrets, since the text is in the workspace already.
	if isNew {
		err = w.Folder.Create(file, after)
	} else {
		err = w.Folder.Replace(file, before, after)
	}
	if err != nil {
		return ref, err
	}

	l.workspaces.NoteChanges(w.Folder, file)
	return moved, errors.Join(deleteCase(w, ref), l.followCase(w, ref, moved))
}

// withCaseOf returns a target text with a case of a source text at its end.
func withCaseOf(folder workspace.Folder, source string, from Ref, target string, to Ref) (string, error) {
	parsed, err := parse(to.File, target)
	if err == nil {
		err = checkName(to.File, parsed, to.ID)
	}
	if err == nil {
		source, err = relink(source, func(link string) string {
			return linkTo(folder.Path(path.Dir(to.File)), folder.Path(path.Join(path.Dir(from.File), link)), link)
		})
	}
	if err != nil {
		return "", err
	}

	found, err := locate(source, from)
	if err != nil {
		return "", err
	}

	item, err := yamldoc.Item(source, Pointer(found.Index))
	if err == nil && parsed.Agent == "" {
		target, err = WithAgent(target, found.Suite.Agent)
	}
	if err == nil {
		target, err = yamldoc.InsertItem(target, casesPointer, -1, item)
	}
	if err != nil {
		return "", err
	}

	return readable(withName(target, len(parsed.Cases), to.ID))
}

// followCase moves a case's verdicts and unsaved edits, or deletes them for the zero Ref.
func (l *Library) followCase(w *workspace.Workspace, from, to Ref) error {
	err := l.Verdicts.follow(w.Folder, func(ref Ref) Ref {
		if ref == from {
			return to
		}
		return ref
	})

	if to == (Ref{}) {
		return errors.Join(err, l.UnsavedDrafts(w).Discard(from.Path()))
	}
	return errors.Join(err, l.UnsavedDrafts(w).Move(from.Path(), to.Path()))
}
