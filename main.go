// A2A Desk is a desktop workbench and command line for the Agent2Agent protocol.
package main

import (
	"context"
	_ "embed"
	"os"
	"os/signal"
	"regexp"
	"syscall"

	"a2adesk/core/base/collector"
	"a2adesk/core/base/kv"
	"a2adesk/core/connect/client"
	"a2adesk/core/workbench"
	"a2adesk/storage"
	"a2adesk/ui/cli"
)

//go:embed FyneApp.toml
var metadata string

func main() {
	collector.Start()

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // A second signal ends the program at once.

	dataFolder, _ := workbench.DataFolder() // Opening the store reports the error.

	env := cli.Env{
		DataFolder:    dataFolder,
		Version:       setting("Version"),
		Stdin:         os.Stdin,
		Stdout:        os.Stdout,
		Stderr:        os.Stderr,
		OpenWorkbench: openWorkbench,
		Profiles:      inDataFolder(storage.SignInFolder),
		AgentSettings: inDataFolder(storage.AgentSettings),
		OpenWindow:    openWindow,
	}

	os.Exit(cli.Run(ctx, os.Args[1:], env))
}

// setting returns a value from FyneApp.toml, the single source of the program's name, id and version.
func setting(key string) string {
	pattern := regexp.MustCompile(`(?m)^` + key + ` = "(.*)"`)
	return pattern.FindStringSubmatch(metadata)[1]
}

// inDataFolder returns the map that locate finds in the data folder, or nil if there is no data folder.
func inDataFolder(locate func(dataFolder string) storage.Folder) kv.Map {
	folder, err := workbench.DataFolder()
	if err != nil {
		return nil
	}

	return locate(folder)
}

func openWorkbench(c *client.Client) (*workbench.Workbench, error) {
	folder, err := workbench.DataFolder()
	if err != nil {
		return nil, err
	}

	store, err := storage.Open(folder)
	if err != nil {
		return nil, err
	}

	return workbench.Open(store, c)
}
