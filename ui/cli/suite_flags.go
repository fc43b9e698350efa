package cli

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/check/suite"
	"a2adesk/core/workbench"
	"a2adesk/core/workbench/requests"
	"a2adesk/core/workbench/workspace"
)

// suiteFlags choose the suites that a command runs, and their cases.
type suiteFlags struct {
	paths []string
	cases []string
}

func (f *suiteFlags) register(flags *pflag.FlagSet) {
	flags.StringArrayVar(&f.paths, "suite", nil,
		"run the cases in the YAML file, or the folder of them, at this `path`")
	flags.StringArrayVar(&f.cases, "case", nil,
		"run only the cases with this `name` (without --suite: among the workspace's requests)")
}

func (f *suiteFlags) isGiven() bool { return len(f.paths)+len(f.cases) > 0 }

// folder returns where to look for the suites' workspace, or "".
func (f *suiteFlags) folder() string {
	if len(f.paths) == 0 {
		return ""
	}
	if isFolder(f.paths[0]) {
		return f.paths[0]
	}

	return folderOfFile(f.paths[0])
}

// takePaths takes the suites out of a command's arguments, where a shell puts all but the first of --suite *.yaml.
func (f *suiteFlags) takePaths(args []string) (rest []string) {
	for _, arg := range args {
		if len(f.paths) > 0 && isSuitePath(arg) {
			f.paths = append(f.paths, arg)
		} else {
			rest = append(rest, arg)
		}
	}

	return rest
}

// isSuitePath tells a suite, or a folder of them, from a card, a folder of cards and an agent's address.
func isSuitePath(path string) bool {
	if !isFolder(path) {
		return workspace.IsYAML(path) && !strings.Contains(path, "://")
	}

	absolute, _ := filepath.Abs(path) // It has just been found.
	isRequests := slices.Contains(strings.Split(filepath.ToSlash(absolute), "/"), requests.Root)
	cards, _, _ := findCards(path)

	suites, _ := suitesUnder(path) // Whoever reads the folder reports the error.
	return len(suites) > 0 && (isRequests || len(cards) == 0)
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// read returns a job for each file that has a case to run, in order. It fails if any file is broken, if a case is
// misnamed, or if a path has no case, so that a test of nothing never passes.
func (f *suiteFlags) read(workspaces *workspace.Manager) ([]workbench.SuiteJob, error) {
	folder := workspaces.Current().Workspace.Folder

	paths := f.paths
	if len(paths) == 0 {
		paths = []string{fromCurrentFolder(folder.Path(requests.Root))}
	}

	var jobs []workbench.SuiteJob
	for _, path := range paths {
		found, err := readSuites(workspaces, inWorkspace(folder, path))
		if err != nil {
			return nil, err
		}

		for _, job := range found {
			if !slices.ContainsFunc(jobs, func(other workbench.SuiteJob) bool { return other.File == job.File }) {
				jobs = append(jobs, job)
			}
		}
	}

	nameJobs(folder, jobs)
	return f.narrow(jobs)
}

// inWorkspace looks for a path that is not there in the workspace, and then among its requests.
func inWorkspace(folder workspace.Folder, path string) string {
	if filepath.IsAbs(path) {
		return path
	}

	for _, candidate := range []string{path, folder.Path(path), filepath.Join(folder.Path(requests.Root), path)} {
		if _, err := os.Stat(candidate); err == nil {
			return fromCurrentFolder(candidate)
		}
	}

	return path
}

// fromCurrentFolder shortens a path that is under the current folder, so that a report is the same in any clone.
func fromCurrentFolder(path string) string {
	current, _ := os.Getwd() // Without one, no path is under it.
	if relative, isUnder := workspace.Folder(current).Relative(path); isUnder {
		return filepath.FromSlash(relative)
	}

	return path
}

// readSuites leaves out a file with no cases, unless all are so.
func readSuites(workspaces *workspace.Manager, path string) ([]workbench.SuiteJob, error) {
	files := []string{path}
	if isFolder(path) {
		var err error
		files, err = suitesUnder(path)
		if err != nil {
			return nil, err
		}
	}

	var jobs []workbench.SuiteJob
	for _, file := range files {
		if info, err := os.Lstat(file); file != path && err == nil && info.Mode()&fs.ModeSymlink != 0 {
			if _, err := workspaces.Confine(file, filepath.Base(file)); err != nil {
				return nil, err
			}
		}

		parsed, err := suite.ReadFile(file)
		if err != nil {
			return nil, err
		}

		absolute, _ := filepath.Abs(file) // It has been read.
		if len(parsed.Cases) > 0 {
			jobs = append(jobs, workbench.SuiteJob{File: absolute, Suite: parsed})
		}
	}

	if len(jobs) == 0 {
		return nil, fault.New(fault.Usage, "%s has no cases", path)
	}

	return jobs, nil
}

// suitesUnder returns the paths of the suites under a folder.
func suitesUnder(path string) ([]string, error) {
	folder := workspace.Folder(path)
	names, err := requests.SuitesIn(folder, ".")

	var files []string
	for _, name := range names {
		files = append(files, folder.Path(name))
	}

	return files, err
}

// nameJobs puts a file's name before those of its cases. A request has the same name however it is run.
func nameJobs(folder workspace.Folder, jobs []workbench.SuiteJob) {
	root := workspace.Folder(folder.Path(requests.Root))

	for i := range jobs {
		job := &jobs[i]

		name, isRequest := root.Relative(job.File)
		if !isRequest && len(jobs) == 1 {
			continue
		}

		if !isRequest {
			name = filepath.ToSlash(fromCurrentFolder(job.File))
		}

		job.Options.Prefix = strings.TrimSuffix(name, filepath.Ext(name)) + ": "
	}
}

// narrow keeps the cases that --case names.
func (f *suiteFlags) narrow(jobs []workbench.SuiteJob) ([]workbench.SuiteJob, error) {
	if len(f.cases) == 0 {
		return jobs, nil
	}

	var names []string
	var narrowed []workbench.SuiteJob

	for _, job := range jobs {
		for i, c := range job.Suite.Cases {
			names = append(names, c.Name)
			if slices.ContainsFunc(f.cases, isNamed(c.Name)) {
				job.Cases = append(job.Cases, i)
			}
		}

		if job.Cases != nil {
			narrowed = append(narrowed, job)
		}
	}

	for _, name := range f.cases {
		if !slices.ContainsFunc(names, isNamed(name)) {
			return nil, unknownCase(name, names)
		}
	}

	return narrowed, nil
}

func isNamed(name string) func(string) bool {
	return func(other string) bool { return strings.TrimSpace(other) == strings.TrimSpace(name) }
}

func unknownCase(name string, names []string) error {
	hint := "The cases are " + human.Line(strings.Join(names, ", "), 500) + "."
	if closest := human.ClosestWord(name, names); closest != "" {
		hint = "Did you mean " + human.ShellQuote(human.Line(closest, 200)) + "?"
	}

	return fault.New(fault.Usage, "There is no case %q", human.Line(name, 200)).WithHint(hint)
}
