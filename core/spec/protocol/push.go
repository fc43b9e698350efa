package protocol

import (
	"cmp"
	"strings"

	"a2adesk/core/base/jsondoc"
)

// PushConfig tells an agent where to report on a task.
type PushConfig struct {
	ID, TaskID, URL, Token string
	// Scheme and Credentials make the Authorization header that the agent is to send.
	Scheme, Credentials string
}

func (e *encoder) pushConfig(key string, p PushConfig) {
	if p.URL != "" {
		e.open(key)
		e.pushMembers(p)
		e.close()
	}
}

func (e *encoder) pushMembers(p PushConfig) {
	if e.version != V01 {
		e.text("id", p.ID)
	}

	e.text("url", p.URL)
	e.text("token", p.Token)
	if p.Scheme == "" {
		return
	}

	e.open("authentication")
	if e.version == V10 {
		e.text("scheme", p.Scheme)
	} else {
		e.texts("schemes", []string{p.Scheme})
	}

	e.text("credentials", p.Credentials)
	e.close()
}

func (c Call) pushParams(e *encoder) {
	creates := c.Operation == CreatePush
	task := "tasks/" + c.TaskID
	name := task + "/pushNotificationConfigs/" + c.Push.ID
	switch {
	case e.version == V10:
		e.text("taskId", c.TaskID)
		e.pushMembers(c.Push)
	case e.version == proto03 && creates:
		e.text("parent", task)
		e.text("configId", c.Push.ID)
		e.open("config")
		e.text("name", name)
		e.pushConfig("pushNotificationConfig", c.Push)
		e.close()
	case e.version == proto03 && c.Operation == ListPush:
		e.text("parent", task)
	case e.version == proto03:
		e.text("name", name)
	case e.version == V03 && creates:
		e.text("taskId", c.TaskID)
		e.pushConfig("pushNotificationConfig", c.Push)
	case e.version == V03:
		e.text("id", c.TaskID)
		e.text("pushNotificationConfigId", c.Push.ID)
	default:
		e.text("id", c.TaskID)
		e.pushConfig("pushNotificationConfig", c.Push)
	}

	if c.Operation == ListPush && e.version != V03 {
		e.text("pageToken", c.Filter.PageToken)
	}
}

// String returns the config as 1.0 JSON.
func (p PushConfig) String() string {
	e := encoder{version: V10}
	e.open("")
	e.text("taskId", p.TaskID)
	e.pushMembers(p)
	e.close()
	return string(e.out)
}

// ReadPushConfigs reads the result of any operation on a task's push configs.
func ReadPushConfigs(result *jsondoc.Value, taskID string) (configs []PushConfig, nextPage string) {
	for _, item := range append(listIn(result, "configs"), result) {
		flat := cmp.Or(member(item, "pushNotificationConfig"), item)
		_, named, _ := strings.Cut(item.Get("name").Str(), "/pushNotificationConfigs/")
		auth := flat.Get("authentication")
		config := PushConfig{
			cmp.Or(flat.Get("id").Str(), named), taskID, flat.Get("url").Str(), flat.Get("token").Str(),
			cmp.Or(auth.Get("scheme"), auth.At("/schemes/0")).Str(), auth.Get("credentials").Str(),
		}

		if config.URL != "" {
			configs = append(configs, config)
		}
	}

	return configs, member(result, "nextPageToken").Str()
}
