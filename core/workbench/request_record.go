package workbench

import (
	"crypto/sha256"
	"encoding/hex"
	"path"
	"strings"

	"a2adesk/core/check/suite"
	"a2adesk/core/run"
	"a2adesk/core/spec/protocol"
	"a2adesk/core/workbench/agents"
	"a2adesk/core/workbench/requests"
	"a2adesk/core/workbench/workspace"
)

// sentFilesFolder is the workspace's folder for the files that its recorded tests send.
const sentFilesFolder = "files"

// RecordedTest is a case that repeats a conversation.
type RecordedTest struct {
	suite.Case
	// LeftOut says what the case lacks, if anything.
	LeftOut string
	// Files has the bytes of each file that it sends, by the path that this gets in the workspace.
	Files map[string]string
}

// RecordTest makes the test of a conversation, from its start to one of its runs, for the suite with a name in the
// workspace. It writes nothing.
func (w *Workbench) RecordTest(last run.ID, name string) (RecordedTest, error) {
	test := RecordedTest{Files: map[string]string{}}

	keepFile := func(file protocol.Part) (string, error) {
		base := file.Filename
		if !workspace.IsPortableName(base) {
			base = "file"
		}

		// The file keeps its name, which is sent too. So each content has a folder.
		sum := sha256.Sum256([]byte(file.Content))
		kept := path.Join(sentFilesFolder, hex.EncodeToString(sum[:4]), base)
		test.Files[kept] = file.Content

		return strings.Repeat("../", strings.Count(name, "/")) + kept, nil
	}

	recorded, leftOut, err := w.SuiteWithFiles(last, keepFile)
	if err != nil {
		return test, err
	}

	test.Case = recorded.Cases[0]
	test.LeftOut = leftOut

	return test, nil
}

// AddTest is AddCase for a test that was recorded for that file.
func (w *Workbench) AddTest(
	in *workspace.Environment,
	name string,
	agent agents.Agent,
	test RecordedTest,
) (requests.Ref, error) {
	ref, err := w.AddCase(in, name, agent, test.Case)
	for kept, content := range test.Files {
		if err == nil {
			err = in.Workspace.Folder.Adopt(kept, content)
		}
	}

	return ref, err
}
