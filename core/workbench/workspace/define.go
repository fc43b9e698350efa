package workspace

import (
	"cmp"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/variable"
	"a2adesk/core/base/yamldoc"
	"a2adesk/core/connect/client"
)

// AddAgent names an agent in a2adesk.yaml, by an address that the user typed. It contacts no one.
func (e *Environment) AddAgent(name, address string) error {
	address, err := e.addressToWrite(strings.TrimSpace(address))
	if err != nil {
		return err
	}

	return e.Workspace.editDefinition(func(text string) (string, error) {
		tree, _ := yamldoc.Tree(text) // Setting the value reports a broken file.
		if tree.Get("agents").Get(name) != nil {
			return "", fault.New(fault.Usage, "The workspace already has an agent named %s", human.Line(name, 80)).
				WithHint("Give this one another name.")
		}

		return yamldoc.Set(text, jsondoc.Child("/agents", name), jsondoc.NewString(address))
	})
}

// FreeAgentName makes a name from a title, which none of the workspace's agents has.
func (w *Workspace) FreeAgentName(title string) string {
	stem := Stem(title, "agent")

	name := stem
	for number := 2; ; number++ {
		if _, isTaken := w.Agent(name); !isTaken {
			return name
		}
		name = stem + "-" + strconv.Itoa(number)
	}
}

// addressToWrite returns an address as it works for everyone who has the folder, in every environment.
func (e *Environment) addressToWrite(typed string) (string, error) {
	ref, err := e.ParseAddress(typed, "")
	switch {
	case err != nil:
		return "", err
	case ref.Pasted != "":
		return "", fault.New(fault.Usage, "A workspace cannot hold a pasted card").WithHint("Save it as a file there.")
	case ref.Credentials() != nil:
		return "", fault.New(fault.Usage, "The address holds a credential, which never goes into a file").
			WithHint("Leave that out, and sign in once the agent is added.")
	case variable.IsUsedIn(typed):
		return typed, nil
	case ref.File != "":
		return e.Workspace.cardPathToWrite(ref)
	default:
		return e.withVariablePrefix(ref.URL), nil
	}
}

func (w *Workspace) cardPathToWrite(ref client.Ref) (string, error) {
	if _, err := w.manager.Confine(w.Folder.Path(FileName), ref.File); err != nil {
		return "", err
	}

	if name, isInside := w.Folder.Relative(string(folderAt(ref.File))); isInside {
		return "./" + name, nil
	}

	return filepath.ToSlash(ref.File), nil
}

// withVariablePrefix replaces the start of a URL with the variable that has the most of it, if any does.
func (e *Environment) withVariablePrefix(address string) string {
	var best variable.Variable
	for _, v := range e.EnvironmentDefinition.Variables {
		startsAddress := v.Text != "" && strings.HasPrefix(address+"/", strings.TrimSuffix(v.Text, "/")+"/")
		if startsAddress && len(v.Text) <= len(address) && len(v.Text) > len(best.Text) {
			best = v
		}
	}

	if best.Name == "" {
		return address
	}

	return "{{" + best.Name + "}}" + address[len(best.Text):]
}

// RemoveAgent takes an agent out of a2adesk.yaml.
func (w *Workspace) RemoveAgent(name string) error {
	return w.editDefinition(func(text string) (string, error) {
		return yamldoc.Delete(text, jsondoc.Child("/agents", name))
	})
}

// FirstEnvironment is the one that Define makes in a workspace that has none.
const FirstEnvironment = "dev"

// CanDefine reports whether it is clear which environment a new variable belongs to.
func (e *Environment) CanDefine() bool { return e.Name != "" || len(e.Workspace.Environments) == 0 }

// Define gives a variable a value in this environment. Text that is JSON, such as 3 or true, has that type.
func (e *Environment) Define(name, text string) error {
	w := e.Workspace
	value := cmp.Or(variable.FromText(name, text, "").Value, jsondoc.NewString(text))
	pointer := jsondoc.Child(jsondoc.Child("/environments", cmp.Or(e.Name, FirstEnvironment)), name)

	err := w.editDefinition(func(text string) (string, error) { return yamldoc.Set(text, pointer, value) })
	if err == nil && e.Name == "" && w.manager.Current().Workspace.Folder == w.Folder {
		w.manager.PickEnvironment(FirstEnvironment)
	}

	return err
}

// ListSecret adds a name to the secrets in a2adesk.yaml.
func (w *Workspace) ListSecret(name string) error {
	if slices.Contains(w.Secrets, name) {
		return nil
	}

	return w.editDefinition(func(text string) (string, error) {
		var names []*jsondoc.Value
		for _, listed := range Parse(text).Secrets {
			if listed == name {
				return text, nil
			}
			names = append(names, jsondoc.NewString(listed))
		}

		return yamldoc.Set(text, "/secrets", jsondoc.NewArray(append(names, jsondoc.NewString(name))...))
	})
}

func (w *Workspace) editDefinition(change func(text string) (string, error)) error {
	return w.Edit(FileName, func(text string) (string, error) {
		if _, err := yamldoc.Tree(text); err != nil {
			return "", fault.New(fault.Usage, "%v", problemOf(err)).WithHint("Correct that first.")
		}

		return change(cmp.Or(text, NewFile))
	})
}
