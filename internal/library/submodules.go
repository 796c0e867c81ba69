package library

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/apishelf/apishelf/internal/fetch/source"
	"github.com/apishelf/apishelf/internal/text/prose"
	"github.com/apishelf/apishelf/internal/text/suggest"
	"github.com/apishelf/apishelf/internal/text/textfile"
)

// missingSubmodules names the git submodules in or around dir that are not checked out. They are never
// fetched, as their URLs come from the repository and not from the user.
func missingSubmodules(dir string) []error {
	top := source.WorkTree(dir)
	list := filepath.Join(top, ".gitmodules")
	if info, err := os.Lstat(list); top == "" || err != nil || !info.Mode().IsRegular() {
		return nil
	}
	text, _ := textfile.ReadFile(list, textfile.ReadText) // One that cannot be read names none.
	var missing []string
	for section := range strings.SplitSeq(string(text), "[submodule ") {
		fields := map[string]string{}
		for line := range strings.Lines(section) {
			key, value, _ := strings.Cut(line, "=")
			fields[strings.TrimSpace(key)] = strings.Trim(value, " \t\r\n\"")
		}
		module := filepath.Join(top, fields["path"])
		_, isInside := textfile.Below(dir, module)
		_, isAround := textfile.Below(module, dir)
		if filepath.IsLocal(fields["path"]) && (isInside || isAround) && isEmpty(module) {
			missing = append(missing, prose.Clip(fmt.Sprintf("%s (%s)", fields["path"], source.Redact(fields["url"])), 200))
		}
	}
	if missing == nil {
		return nil
	}
	return []error{Omission{Err: fmt.Errorf("git submodules are missing; check out any that has docs, or add it as a source: %s", suggest.List(missing, 3))}}
}

func isEmpty(dir string) bool {
	entries, err := os.ReadDir(dir)
	return err == nil && len(entries) == 0
}
