package team

import (
	"cmp"
	"slices"
	"sync"

	"github.com/google/uuid"

	"a2adesk/core/base/event"
	"a2adesk/core/base/fault"
	"a2adesk/core/base/kv"
	"a2adesk/core/connect/client"
)

// Saved is one of the user's teams.
type Saved struct {
	ID string `json:"id"`
	// BuiltIn is the name of the built-in team that it began as, if any.
	BuiltIn string `json:"builtIn,omitempty"`
	// Source is its YAML as it was written, comments and all.
	Source string `json:"yaml"`
	Team   `json:"-"`
}

// Library holds the saved teams. It is safe for concurrent use.
type Library struct {
	shelf  kv.Records[Saved]
	events *event.Bus

	// writing orders changes, and is held while they go to disk. mu is only ever held briefly.
	writing, mu sync.Mutex
	teams       []Saved // Replaced, never changed, so that List need not copy it.
}

// NewLibrary reads the saved teams. Changed is called after each change, and must not block.
func NewLibrary(kept kv.Bucket, events *event.Bus) (l *Library, err error) {
	l = &Library{shelf: kv.Records[Saved]{Bucket: kept}, events: events}
	l.teams, err = l.shelf.All("")
	for i := range l.teams {
		l.teams[i].Team, _ = Parse([]byte(l.teams[i].Source)) // It was read before it was saved.
	}
	return l, err
}

// List returns the teams in the order they were added. The caller must not change the slice.
func (l *Library) List() []Saved {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.teams
}

// Find returns the first team that passes a test.
func (l *Library) Find(test func(Saved) bool) (Saved, bool) {
	teams := l.List()
	if i := slices.IndexFunc(teams, test); i >= 0 {
		return teams[i], true
	}
	return Saved{}, false
}

// Get returns a team by its id.
func (l *Library) Get(id string) (Saved, bool) {
	return l.Find(func(s Saved) bool { return s.ID == id })
}

func (l *Library) publish(teams []Saved) {
	l.mu.Lock()
	l.teams = teams
	l.mu.Unlock()
	l.events.Publish(LibraryChanged{})
}

// Save stores a team's source, as a new team if it has no id.
func (l *Library) Save(saved Saved) (_ Saved, err error) {
	saved.Team, err = Parse([]byte(saved.Source))
	if err != nil {
		return saved, err
	}
	if saved.Name == "" {
		return saved, fault.New(fault.Usage, "The team has no name")
	}

	for _, member := range saved.Members {
		if ref, _ := client.ParseRef(member.Agent); ref.Credentials() != nil {
			return saved, fault.New(fault.Usage, "The address of %s holds a credential, which would be stored with the team", ref.URL).
				WithHint("Add it as an agent, which puts that in the keychain, and leave it out here.")
		}
	}

	saved.ID = cmp.Or(saved.ID, uuid.Must(uuid.NewV7()).String()) // These ids sort by age.
	l.writing.Lock()
	defer l.writing.Unlock()

	if err := l.shelf.Save(saved.ID, saved); err != nil {
		return saved, err
	}

	teams := slices.Clone(l.List())
	if i := slices.IndexFunc(teams, func(s Saved) bool { return s.ID == saved.ID }); i >= 0 {
		teams[i] = saved
	} else {
		teams = append(teams, saved)
	}

	l.publish(teams)
	return saved, nil
}

// Remove forgets a team. Its runs stay.
func (l *Library) Remove(id string) error {
	l.writing.Lock()
	defer l.writing.Unlock()

	if err := l.shelf.Delete(id); err != nil {
		return err
	}

	l.publish(slices.DeleteFunc(slices.Clone(l.List()), func(s Saved) bool { return s.ID == id }))
	return nil
}

// WithPlan returns the team with a plan's steps as its own. Passwords are left out, as this is for Git.
func (t Team) WithPlan(p Plan, roster Roster) Team {
	t.Request = p.Request
	t.Steps = slices.Clone(p.Steps)
	for i := range t.Steps {
		step := &t.Steps[i]
		step.Input.Value, _ = withoutSecrets(roster.inputOf(step), step.Input.Value)
	}
	return t
}
