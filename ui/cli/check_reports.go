package cli

import (
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/pflag"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/check/report"
	"a2adesk/core/connect/client"
)

// reportFlags name the files that a check writes, besides what it prints.
type reportFlags struct {
	given []string
	files []reportFile
}

type reportFile struct {
	format report.Format
	path   string
}

func (f *reportFlags) register(flags *pflag.FlagSet) {
	flags.StringArrayVar(&f.given, "report", nil, "also write a report, as `FORMAT=FILE` with any format of -o")
}

// parse finds a mistake before anything is checked, since a live check may be slow or cost money.
func (f *reportFlags) parse() error {
	taken := map[string]bool{}

	for _, pair := range f.given {
		name, path, _ := strings.Cut(pair, "=")
		path = strings.TrimSpace(path)
		if path == "" {
			return fault.New(fault.Usage, "--report is written as FORMAT=FILE, such as junit=checks.xml, not %q", pair)
		}

		format, err := findReportFormat(name)
		if err != nil {
			return err
		}

		path = client.LocalPath(path)
		if taken[path] {
			return fault.New(fault.Usage, "Two reports would be written to %s", path)
		}
		if err := prepareToWrite(path); err != nil {
			return err
		}

		taken[path] = true
		f.files = append(f.files, reportFile{format: format, path: path})
	}

	return nil
}

func findReportFormat(name string) (report.Format, error) {
	format, found := report.FindFormat(strings.ToLower(strings.TrimSpace(name)))
	if found {
		return format, nil
	}

	var names []string
	for _, known := range report.Formats {
		names = append(names, known.Name)
	}

	return format, fault.New(fault.Usage, "A report's format is %s, not %q", human.JoinOr(names), name)
}

// write tries every file, even if one fails.
func (f *reportFlags) write(batch report.Batch) error {
	var errs []error
	for _, file := range f.files {
		errs = append(errs, writeOutput(file.path, []byte(file.format.Render(batch))))
	}

	return errors.Join(errs...)
}

// prepareToWrite makes a file's folder.
func prepareToWrite(path string) error {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return fault.New(fault.Usage, "Cannot write %s, which is a folder", path)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return fault.New(fault.Usage, "Cannot write %s: %v", path, err)
	}

	return nil
}

func writeOutput(path string, data []byte) error {
	if err := os.WriteFile(path, data, 0o666); err != nil {
		return fault.New(fault.Usage, "A file could not be written: %v", err)
	}

	return nil
}
