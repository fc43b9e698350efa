package storage

import (
	"path/filepath"

	"a2adesk/core/base/kv"
)

// AgentSettings is where a data folder has the copy of its agents' settings that any process may read.
func AgentSettings(dataFolder string) Folder {
	return Folder(filepath.Join(dataFolder, "agent-settings"))
}

// AgentSettings returns that folder of the store's data folder.
func (s *Store) AgentSettings() kv.Map { return AgentSettings(filepath.Dir(s.path)) }

// DataFolder returns the folder that has the store.
func (s *Store) DataFolder() string { return filepath.Dir(s.path) }
