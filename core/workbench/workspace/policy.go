package workspace

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/limit"
	"a2adesk/core/base/yamldoc"
	"a2adesk/core/check"
	"a2adesk/core/connect/client"
	"a2adesk/core/spec/schema"
)

// CheckPolicy reads the house rules' schemas and the baseline. Any flaw in them, or under checks, is an error, because
// a check that left a rule out could pass what it should fail.
func (w *Workspace) CheckPolicy() (*check.Policy, error) {
	policy, err := w.CheckPolicyWithoutBaseline()
	if err != nil || w.Checks.Baseline == "" {
		return policy, err
	}

	policy.Baseline, err = w.readBaseline()
	if err != nil {
		return nil, policyFault(w.problemAt("/checks/baseline", err))
	}

	return policy, nil
}

// CheckPolicyWithoutBaseline is CheckPolicy for a check that has a baseline of its own.
func (w *Workspace) CheckPolicyWithoutBaseline() (*check.Policy, error) {
	if len(w.Checks.Problems) > 0 {
		return nil, policyFault(w.Checks.Problems...)
	}

	policy := &check.Policy{Ignores: w.Checks.Ignores, Severities: w.Checks.Severities}
	for _, rule := range w.Checks.HouseRules {
		loaded, err := w.loadHouseSchema(rule)
		if err != nil {
			return nil, err
		}

		policy.HouseRules = append(policy.HouseRules, check.HouseRule{
			Rule:        rule.Rule,
			Description: rule.Description,
			IsForSkills: rule.IsForSkills,
			Schema:      loaded,
		})
	}

	return policy, nil
}

func policyFault(problems ...Problem) error {
	failure := fault.New(fault.Usage, "%v", problems[0]).WithHint("Nothing is checked until that is corrected.")
	for _, problem := range problems[1:] {
		failure = failure.WithDetails(problem.Error())
	}

	return failure
}

func (w *Workspace) problemAt(pointer string, err error) Problem {
	return Problem{Line: yamldoc.LineOf(w.Source, pointer), Message: fault.From(err).Message}
}

func (w *Workspace) readBaseline() (*check.Baseline, error) {
	data, err := w.readNamedFile(w.Checks.Baseline)
	if err != nil {
		return nil, err
	}

	baseline, err := check.ParseBaseline(data)
	if err != nil {
		return nil, fmt.Errorf("%s cannot be used: %w", w.Checks.Baseline, err)
	}

	return baseline, nil
}

// readNamedFile reads a file that a2adesk.yaml names.
func (w *Workspace) readNamedFile(name string) ([]byte, error) {
	path, err := w.manager.Confine(w.Folder.Path(FileName), strings.ReplaceAll(name, `\`, "/"))
	if err != nil {
		return nil, err
	}

	data, err := limit.Document.ReadFile(path)
	if pathErr, isPathErr := errors.AsType[*fs.PathError](err); isPathErr {
		err = pathErr.Err
	}
	if err != nil {
		return nil, fault.New(fault.Usage, "Cannot read %s: %v", name, err)
	}

	return data, nil
}

func (w *Workspace) loadHouseSchema(rule HouseRule) (*schema.Schema, error) {
	pointer := rule.Pointer + "/schema"

	if name := rule.Schema.Str(); name != "" {
		loaded, err := w.readHouseSchema(strings.TrimSpace(name))
		if err != nil {
			return nil, policyFault(w.problemAt(pointer, err))
		}
		return loaded, nil
	}

	loaded, err := check.LoadHouseSchema(rule.Schema)
	if flaw, isFlaw := errors.AsType[*check.HouseSchemaError](err); isFlaw {
		pointer += flaw.Pointer
	}
	if err != nil {
		return nil, policyFault(w.problemAt(pointer, err))
	}

	return loaded, nil
}

func (w *Workspace) readHouseSchema(name string) (*schema.Schema, error) {
	data, err := w.readNamedFile(name)
	if err != nil {
		return nil, err
	}

	var doc *jsondoc.Value
	if IsYAML(name) {
		doc, err = yamldoc.Tree(string(data))
	} else {
		doc, err = jsondoc.ParseFile(data)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	if doc.Kind() != jsondoc.Object {
		return nil, fmt.Errorf("%s does not hold a JSON Schema", name)
	}

	loaded, err := check.LoadHouseSchema(doc)
	if flaw, isFlaw := errors.AsType[*check.HouseSchemaError](err); isFlaw {
		return nil, fmt.Errorf("%s, at %s: %w", name, flaw.Pointer, err)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}

	return loaded, nil
}

// Identify returns what a check's report calls the agent at an address. It looks at the disk.
func (w *Workspace) Identify(ref client.Ref) check.Identity {
	identity := check.Identity{Alias: ref.Alias.Name}

	switch {
	case ref.File != "":
		identity.Anchor.File = w.pathInRepository(ref.File)
		identity.File = identity.Anchor.File
		if name, isInside := w.Folder.Relative(resolveFolderOf(ref.File)); isInside {
			identity.File = name
		}
	case ref.Alias.Name != "":
		identity.Anchor.File = w.pathInRepository(w.Folder.Path(FileName))
		identity.Anchor.Line = yamldoc.LineOf(w.Source, jsondoc.Child("/agents", ref.Alias.Name))
	}

	return identity
}

// resolveFolderOf follows the links to a file's folder, but not a link that the file itself is.
func resolveFolderOf(file string) string {
	file, _ = filepath.Abs(file) // Without a current folder, it stays as it was given.
	return folderAt(filepath.Dir(file)).Path(filepath.Base(file))
}

// pathInRepository returns a file's path with slashes: from the top of its Git repository, or else from the current
// folder or the workspace. It is absolute for a file that is in none of them.
func (w *Workspace) pathInRepository(file string) string {
	file = resolveFolderOf(file)

	current, _ := os.Getwd() // Without one, the other folders are left.
	for _, top := range []Folder{repositoryOf(file), folderAt(current), w.Folder} {
		if name, isInside := top.Relative(file); isInside {
			return name
		}
	}

	return filepath.ToSlash(file)
}

// repositoryOf returns "" for a file that is in none.
func repositoryOf(file string) Folder {
	for folder := filepath.Dir(file); folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		if _, err := os.Lstat(filepath.Join(folder, ".git")); err == nil {
			return Folder(folder)
		}
	}

	return ""
}
