package cachedir_test

import (
	"io"
	"log/slog"
	"testing"

	"github.com/apishelf/apishelf/internal/fetch/cachedir"
	"github.com/apishelf/apishelf/internal/text/indexfile"
)

func codeText(text *string, c *indexfile.Coder) { indexfile.Text(c, text) }

func TestIndexOpensOnlyForItsVersion(t *testing.T) {
	indexes := cachedir.NewIndexes(t.TempDir(), slog.Default())
	indexfile.Save(indexes.Slot("a", "1"), codeText, new("one"))
	indexes.Flush()
	if got := indexfile.Open(indexes.Slot("a", "1"), codeText, nil); got == nil || *got != "one" {
		t.Errorf("got %v", got)
	}
	if got := indexfile.Open(indexes.Slot("a", "2"), codeText, nil); got != nil {
		t.Errorf("another version has %q", *got)
	}
}

// Writing one index may repair another, which is then saved too.
func TestFlushWaitsForASaveThatAnotherStarts(t *testing.T) {
	indexes := cachedir.NewIndexes(t.TempDir(), slog.Default())
	indexes.Save("outer", "1", func(io.Writer) error {
		indexfile.Save(indexes.Slot("inner", "1"), codeText, new("text"))
		return nil
	})
	indexes.Flush()
	if indexfile.Open(indexes.Slot("inner", "1"), codeText, nil) == nil {
		t.Error("the second file is missing")
	}
}
