package teamfiles

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/google/uuid"

	"a2adesk/core/base/fault"
	"a2adesk/core/team"
	"a2adesk/core/workbench/workspace"
)

// placeholderName is a new team's. Its file is named again when the team is first given a name of its own.
const placeholderName = "New team"

// change runs a change to the current workspace with the list up to date, and returns the team with the id that it gives.
func (l *Library) change(apply func(w *workspace.Workspace) (id string, err error)) (Saved, error) {
	l.mu.Lock()
	defer l.mu.Unlock()

	w := l.workspaces.Current().Workspace
	l.reload(w)
	id, err := apply(w)
	l.reload(w)

	saved, _ := l.Get(id)
	return saved, err
}

// changeTeam is change for a team that must exist.
func (l *Library) changeTeam(id string, apply func(*workspace.Workspace, Saved) error) (Saved, error) {
	return l.change(func(w *workspace.Workspace) (string, error) {
		saved, exists := l.Get(id)
		if !exists {
			return id, fault.New(fault.Usage, "The team is no longer in the workspace")
		}
		if saved.Path == "" && saved.Fault != nil {
			return id, saved.Fault
		}
		return id, apply(w, saved)
	})
}

// Create adds a team with no members.
func (l *Library) Create() (Saved, error) { return l.Add(team.Team{Name: placeholderName}.YAML()) }

// Add saves a text as a new team's file.
func (l *Library) Add(source string) (Saved, error) {
	identity := Identity{ID: uuid.NewString()}

	return l.change(func(w *workspace.Workspace) (string, error) {
		return identity.ID, l.createFile(w, identity, "", source)
	})
}

// createFile writes a team's first file, with a text that was made from another.
func (l *Library) createFile(w *workspace.Workspace, identity Identity, before, source string) error {
	parsed, err := team.Parse([]byte(source))
	if err != nil {
		return err
	}
	for _, member := range parsed.Members {
		if err := checkAddress(member); err != nil {
			return err
		}
	}
	if err := w.CheckNoNewSecret(before, source); err != nil {
		return err
	}

	name, err := atFreePath(parsed.Name, func(name string) error { return w.Folder.Create(name, source) })
	if err != nil {
		return err
	}

	return l.identities.save(w, name, identity)
}

// checkAddress refuses a member's address that has a credential.
func checkAddress(member team.Member) error {
	public := member.PublicAddress()
	if public == member.Agent {
		return nil
	}

	return fault.New(fault.Usage, "The address of %s holds a credential, which would be stored with the team", public).
		WithHint("Add it as an agent, which puts that in the keychain, and leave it out here.")
}

// Edit changes a team as its file now is, and keeps the rest of the text. A built-in team gets its file.
func (l *Library) Edit(id string, change func(*team.Team) error) (Saved, error) {
	return l.changeTeam(id, func(w *workspace.Workspace, saved Saved) error { return l.edit(w, saved, change) })
}

func (l *Library) edit(w *workspace.Workspace, saved Saved, change func(*team.Team) error) error {
	if saved.Fault != nil {
		return saved.Fault
	}

	file := ""
	if saved.Path != "" {
		file = w.Folder.Path(saved.Path)
	}

	source, err := team.Rewrite(file, saved.Source, change)
	if err != nil {
		return err
	}

	if saved.Path != "" {
		return w.Save(saved.Path, saved.Source, source)
	}

	if err := l.createFile(w, saved.Identity, saved.Source, source); err != nil {
		return err
	}
	return l.identities.delete(w, saved.storedName())
}

// AddMember adds a member to a team, unless it has that one.
func (l *Library) AddMember(id string, member team.Member) error {
	_, err := l.changeTeam(id, func(w *workspace.Workspace, saved Saved) (err error) {
		isAlike := func(other team.Member) bool { return other.Name == member.Name && other.Agent == member.Agent }
		if slices.ContainsFunc(saved.Members, isAlike) {
			return nil
		}

		if err := checkAddress(member); err != nil {
			return err
		}

		member.Agent, err = w.PortableAddress(workspace.TeamsFolder, member.Agent)
		if err != nil {
			return err
		}

		return l.edit(w, saved, func(t *team.Team) error {
			t.Members = append(t.Members, member)
			return nil
		})
	})

	return err
}

// SwapMember gives a member's place to another agent. The member keeps its name, by which the rest of the file
// refers to it. Its steps lose any skill that the other agent lacks.
func (l *Library) SwapMember(id string, member team.Specialist, other team.Outsider) error {
	swapped := team.Member{Name: member.Name, Agent: other.Agent}
	if other.Card != nil && other.Card.Name == member.Name {
		swapped.Name = ""
	}
	if err := checkAddress(swapped); err != nil {
		return err
	}

	swap := func(t *team.Team) error {
		index := slices.IndexFunc(t.Members, member.Is)
		if index < 0 {
			return fault.New(fault.Usage, "%s is no longer in the team", member.Name)
		}
		t.Members[index] = swapped

		for i, step := range t.Steps {
			if step.Agent == member.Name && other.Card != nil && other.Card.Skill(step.Skill) == nil {
				t.Steps[i].Skill = ""
			}
		}

		return nil
	}

	_, err := l.changeTeam(id, func(w *workspace.Workspace, saved Saved) (err error) {
		swapped.Agent, err = w.PortableAddress(workspace.TeamsFolder, other.Agent)
		if err != nil {
			return err
		}

		return l.edit(w, saved, swap)
	})

	return err
}

// Rename changes a team's name. Its file keeps its own, which scripts may use, unless that is still a new team's.
func (l *Library) Rename(id, name string) (Saved, error) {
	name = strings.TrimSpace(name)
	if name == "" {
		return Saved{}, fault.New(fault.Usage, "The team has no name")
	}

	return l.changeTeam(id, func(w *workspace.Workspace, saved Saved) error {
		err := l.edit(w, saved, func(t *team.Team) error {
			t.Name = name
			return nil
		})

		isNew := saved.Name == placeholderName && strings.HasPrefix(stemOf(saved.Path), stemFor(placeholderName))
		if err != nil || !isNew || name == placeholderName {
			return err
		}

		moved, err := atFreePath(name, func(to string) error { return w.Folder.Rename(saved.Path, to) })
		if err != nil || moved == saved.Path {
			return err
		}
		return errors.Join(l.identities.save(w, moved, saved.Identity), l.identities.delete(w, saved.Path))
	})
}

// Remove deletes a team's file. Its runs stay.
func (l *Library) Remove(id string) error {
	_, err := l.changeTeam(id, func(w *workspace.Workspace, saved Saved) error {
		if saved.Path != "" {
			if err := w.Folder.Remove(saved.Path); err != nil {
				return err
			}
		}
		return l.identities.delete(w, saved.storedName())
	})

	return err
}

// storedName is what the team's identity is stored under.
func (s Saved) storedName() string { return cmp.Or(s.Path, team.DemoPrefix+s.BuiltIn) }

// ListBuiltIn adds each built-in team to the list, unless it is there. It writes no file.
func (l *Library) ListBuiltIn() error {
	_, err := l.change(func(w *workspace.Workspace) (string, error) {
		for _, name := range team.BuiltInNames {
			if _, isListed := l.Find(func(s Saved) bool { return s.BuiltIn == name }); isListed {
				continue
			}

			identity := Identity{ID: uuid.NewString(), BuiltIn: name}
			if err := l.identities.save(w, team.DemoPrefix+name, identity); err != nil {
				return "", err
			}
		}
		return "", nil
	})

	return err
}
