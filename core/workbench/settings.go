package workbench

import (
	"errors"
	"os"

	"a2adesk/core/base/kv"
	"a2adesk/core/connect/webhook"
	"a2adesk/core/team/llm"
)

// The bucket that holds the settings, and the keys of its records.
const (
	settingsBucket = "settings"
	webhookKey     = "webhook"
	plannerKey     = "planner"
)

func (w *Workbench) webhookSettings() kv.Records[webhook.Settings] {
	return kv.Records[webhook.Settings]{Bucket: w.Store.Bucket(settingsBucket)}
}

func (w *Workbench) plannerSettings() kv.Records[llm.Planner] {
	return kv.Records[llm.Planner]{Bucket: w.Store.Bucket(settingsBucket)}
}

// loadSettings applies the stored settings. The planner keeps its API key, unless it has moved to another URL.
func (w *Workbench) loadSettings() error {
	hooks, _, hooksErr := w.webhookSettings().Load(webhookKey)
	planner, _, plannerErr := w.plannerSettings().Load(plannerKey)
	if err := errors.Join(hooksErr, plannerErr); err != nil {
		return err
	}

	planner.Key = os.Getenv(llm.KeyEnvVar)
	if current := w.planner.Load(); current != nil && current.URL == planner.URL {
		planner.Key = current.Key
	}

	w.planner.Store(&planner)
	w.Runs.Webhooks.Configure(hooks)

	return nil
}

// Planner returns the model that drafts plans. Its URL is empty unless the user has set one.
func (w *Workbench) Planner() llm.Planner { return *w.planner.Load() }

// SetPlanner stores the planner's settings. Its API key is kept only in memory.
func (w *Workbench) SetPlanner(planner llm.Planner) error {
	if planner.URL != "" {
		if err := planner.Check(); err != nil {
			return err
		}
	}

	w.planner.Store(&planner)
	return w.plannerSettings().Save(plannerKey, planner)
}
