package protocol

import (
	"cmp"
	"strings"

	"a2adesk/core/base/jsondoc"
)

// PushConfig tells an agent where to send a task's push notifications.
type PushConfig struct {
	ID     string
	TaskID string
	URL    string
	Token  string
	// Scheme and Credentials make up the Authorization header that the agent is to send.
	Scheme      string
	Credentials string
}

func (e *encoder) writePushConfig(key string, p PushConfig) {
	if p.URL == "" {
		return
	}

	e.beginObject(key)
	e.writePushFields(p)
	e.endObject()
}

func (e *encoder) writePushFields(p PushConfig) {
	if e.version != V01 {
		e.writeString("id", p.ID)
	}

	e.writeString("url", p.URL)
	e.writeString("token", p.Token)
	if p.Scheme == "" {
		return
	}

	e.beginObject("authentication")
	if e.version == V10 {
		e.writeString("scheme", p.Scheme)
	} else {
		e.writeStrings("schemes", []string{p.Scheme})
	}

	e.writeString("credentials", p.Credentials)
	e.endObject()
}

func (c Call) writePushParams(e *encoder) {
	isCreate := c.Operation == CreatePush
	task := "tasks/" + c.TaskID
	name := task + "/pushNotificationConfigs/" + c.Push.ID

	switch {
	case e.version == V10:
		e.writeString("taskId", c.TaskID)
		e.writePushFields(c.Push)
	case e.version == proto03 && isCreate:
		e.writeString("parent", task)
		e.writeString("configId", c.Push.ID)
		e.beginObject("config")
		e.writeString("name", name)
		e.writePushConfig("pushNotificationConfig", c.Push)
		e.endObject()
	case e.version == proto03 && c.Operation == ListPush:
		e.writeString("parent", task)
	case e.version == proto03:
		e.writeString("name", name)
	case e.version == V03 && isCreate:
		e.writeString("taskId", c.TaskID)
		e.writePushConfig("pushNotificationConfig", c.Push)
	case e.version == V03:
		e.writeString("id", c.TaskID)
		e.writeString("pushNotificationConfigId", c.Push.ID)
	default:
		e.writeString("id", c.TaskID)
		e.writePushConfig("pushNotificationConfig", c.Push)
	}

	if c.Operation == ListPush && e.version != V03 {
		e.writeString("pageToken", c.Filter.PageToken)
	}
}

// String returns the config as 1.0 JSON.
func (p PushConfig) String() string {
	e := encoder{version: V10}
	e.beginObject("")
	e.writeString("taskId", p.TaskID)
	e.writePushFields(p)
	e.endObject()
	return string(e.out)
}

// ReadPushConfigs reads the result of any operation on a task's push configs.
func ReadPushConfigs(result *jsondoc.Value, taskID string) (configs []PushConfig, nextPage string) {
	// The result is either a list of configs or a single one. Whatever is not a config has no URL.
	candidates := append(listItems(result, "configs"), result)
	for _, item := range candidates {
		if config := parsePushConfig(item, taskID); config.URL != "" {
			configs = append(configs, config)
		}
	}

	return configs, protoField(result, "nextPageToken").Str()
}

func parsePushConfig(item *jsondoc.Value, taskID string) PushConfig {
	config := protoField(item, "pushNotificationConfig")
	if config == nil { // 1.0 does not nest it.
		config = item
	}

	_, idInName, _ := strings.Cut(item.Get("name").Str(), "/pushNotificationConfigs/")
	auth := config.Get("authentication")
	scheme := cmp.Or(auth.Get("scheme"), auth.At("/schemes/0"))

	return PushConfig{
		ID:          cmp.Or(config.Get("id").Str(), idInName),
		TaskID:      taskID,
		URL:         config.Get("url").Str(),
		Token:       config.Get("token").Str(),
		Scheme:      scheme.Str(),
		Credentials: auth.Get("credentials").Str(),
	}
}
