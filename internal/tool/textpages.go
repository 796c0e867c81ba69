package tool

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/apishelf/apishelf/internal/text/prose"
)

// pageNoteRoom is kept free on each page for the line that says which page it is.
const pageNoteRoom = 100

// Within returns the budget lowered to at most limit, for an answer that should stay small. No limit stays no limit.
func (b Budget) Within(limit int) Budget { return min(b, Budget(limit)) }

// Page returns one page of a long text, for a tool with the argument "page". Pages count from 1 (0
// means 1), end at a line end where they can, and close with a line that says how to go on.
func (b Budget) Page(text string, page int) (string, error) {
	page = max(page, 1)
	pages := []string{text}
	if !b.Fits(text) {
		pages = splitPages(text, max(int(b)-pageNoteRoom, int(b)/2, 1))
	}
	switch {
	case page > len(pages):
		return "", fmt.Errorf("page: %d is past the end; the answer has %s", page, prose.Count(len(pages), "page"))
	case len(pages) == 1:
		return text, nil
	case page == len(pages):
		return fmt.Sprintf("%s\n[page %d of %d]", pages[page-1], page, len(pages)), nil
	}
	return fmt.Sprintf("%s\n[page %d of %d; pass page=%d for the next]", pages[page-1], page, len(pages), page+1), nil
}

func splitPages(text string, size int) (pages []string) {
	for text != "" {
		end := len(cmp.Or(prose.HeadBytes(text, size), prose.Head(text, 1)))
		if lineEnd := strings.LastIndexByte(text[:end], '\n'); end < len(text) && lineEnd > end/2 {
			end = lineEnd + 1
		}
		pages = append(pages, text[:end])
		text = text[end:]
	}
	return pages
}
