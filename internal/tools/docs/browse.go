package docs

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/apishelf/apishelf/internal/library"
	"github.com/apishelf/apishelf/internal/text/indexfile"
	"github.com/apishelf/apishelf/internal/text/prose"
	"github.com/apishelf/apishelf/internal/tool"
)

const (
	// indexRows is the most files and folders in one answer. A tree with no
	// more files than that is shown whole, which saves a call for each folder.
	indexRows = 100
	// abstractRows is the most rows that are shown with an abstract.
	abstractRows  = 40
	titleChars    = 100
	abstractChars = 140
)

func (c *corpus) index(ctx context.Context, _ indexInput) (string, error) {
	text, err := c.subIndex(ctx, subIndexInput{Path: "."})
	if len(c.files) > indexRows {
		// It is too much to browse, so a search is likely to follow. That meets any failure again.
		go func() {
			defer indexfile.Recover(new(error))
			c.ranking()
		}()
	}
	return text, err
}

func (c *corpus) subIndex(ctx context.Context, in subIndexInput) (string, error) {
	folder, err := cleanPath(in.Path)
	if err != nil {
		return "", fmt.Errorf("path: %w", err)
	}
	files := c.below(folder)
	if len(files) == 0 && folder != "." {
		f, err := c.find(folder)
		if err != nil {
			return "", fmt.Errorf("path: no folder %s with documentation%s", folder, pathHint(folder, c.folders()))
		}
		files = []*file{f} // The path names a file, so list just that.
	}
	rows := rowsOf(files)
	head := prose.Count(len(files), "file")
	if len(rows) > 0 && rows[0].file == nil {
		head += "; open a folder with get_sub_index"
	}
	rest := rows[min(in.Offset, len(rows)):]
	var lines []string
	for _, r := range rest[:min(indexRows, len(rest))] {
		lines = append(lines, r.line(len(rows) <= abstractRows))
	}
	list := tool.List{Total: len(rows), Offset: in.Offset, Advice: fmt.Sprintf("get_sub_index path=%q ", folder)}
	return list.Lines(tool.RequestFrom(ctx), head, lines, library.Warnings(c.unreachable))
}

// A row of an index is a file, or a folder with the number of files below it.
type row struct {
	file   *file
	folder string
	count  int
}

// rowsOf lists each file if there are at most indexRows. Otherwise it lists the entries of their
// common folder, subfolders first.
func rowsOf(files []*file) []row {
	var folders, pages []row
	prefix := commonFolder(files)
	for _, f := range files {
		child, _, nested := strings.Cut(strings.TrimPrefix(f.Name, prefix), "/")
		switch last := len(folders) - 1; {
		case !nested || len(files) <= indexRows:
			pages = append(pages, row{file: f})
		case last >= 0 && folders[last].folder == prefix+child:
			folders[last].count++
		default:
			folders = append(folders, row{folder: prefix + child, count: 1})
		}
	}
	return slices.Concat(folders, pages)
}

// commonFolder returns the deepest folder, with its slash, that holds all of the sorted files.
func commonFolder(files []*file) string {
	if len(files) == 0 {
		return ""
	}
	for dir := path.Dir(files[0].Name); dir != "."; dir = path.Dir(dir) {
		if strings.HasPrefix(files[len(files)-1].Name, dir+"/") {
			return dir + "/"
		}
	}
	return ""
}

func (r row) line(withAbstract bool) string {
	if r.file == nil {
		return fmt.Sprintf("%s/ (%s)", r.folder, prose.Count(r.count, "file"))
	}
	page, problem := r.file.load()
	line := r.file.Name
	if page.Title != "" {
		line += ": " + prose.Clip(page.Title, titleChars)
	}
	if withAbstract {
		if abstract := page.Plain(page.Abstract()); abstract != "" {
			line += " - " + prose.Sentence(abstract, abstractChars)
		}
	}
	if problem != nil {
		line += "\n  " + library.Warnings([]error{problem})
	}
	return line
}
