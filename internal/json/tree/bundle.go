package tree

import (
	"context"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/apishelf/apishelf/internal/text/indexfile"
	"github.com/apishelf/apishelf/internal/text/textfile"
)

const (
	maxFiles        = 10_000
	concurrentReads = 8
)

// A Bundle is a document together with every file that it refers to, directly or not.
// It is immutable, and resolving a reference in it reads no source.
type Bundle struct {
	Root *Document
	// Warnings are about how the documents were made, as by an overlay that matched nothing. Each starts with its place.
	Warnings []string
	// Slot is where what is built from the bundle can be kept for later processes.
	Slot indexfile.Slot

	files map[string]file
	ids   identifiers
}

// A file that could not be read keeps the reason, which matters only to a reference that is used.
type file struct {
	doc *Document
	err error
}

// A ReadFunc returns the document at a location: an absolute URL, or a path joined onto the folder
// of the document that refers to it. It decides which locations are allowed, and is called concurrently.
type ReadFunc func(ctx context.Context, location string) (*Document, error)

// NewBundle returns a bundle of one document. Its references to other files do not resolve.
func NewBundle(root *Document) *Bundle {
	b := &Bundle{Root: root, files: map[string]file{root.Location: {doc: root}}}
	b.ids = identifiers{map[Node]string{}, map[string]Node{}, map[anchor]Node{}, map[string]int{}}
	b.ids.collect(root)
	return b
}

// Gather reads every file that root refers to. It fails only when ctx ends or the bundle passes a limit.
func Gather(ctx context.Context, root *Document, read ReadFunc) (*Bundle, error) {
	b := NewBundle(root)
	size := root.Size()
	for wanted := b.unread(root); len(wanted) > 0; {
		if len(b.files)+len(wanted) > maxFiles {
			return nil, fmt.Errorf("%s refers to more than the limit of %d files", root.Location, maxFiles)
		}
		var arrived []*Document
		for batch := range slices.Chunk(wanted, 4*concurrentReads) {
			for i, f := range readAll(ctx, batch, read) {
				b.files[batch[i]] = f
				if f.err == nil {
					b.ids.collect(f.doc)
					arrived = append(arrived, f.doc)
					size += f.doc.Size()
				}
			}
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			if size > textfile.MaxBytes {
				return nil, fmt.Errorf("%s with the files that it refers to is %w", root.Location, textfile.ErrTooLarge)
			}
		}
		wanted = b.unread(arrived...)
	}
	return b, nil
}

func readAll(ctx context.Context, locations []string, read ReadFunc) []file {
	files := make([]file, len(locations))
	var group errgroup.Group
	group.SetLimit(concurrentReads)
	for i, location := range locations {
		group.Go(func() error {
			files[i].doc, files[i].err = read(ctx, location)
			return nil
		})
	}
	_ = group.Wait() // Each file keeps its own error.
	return files
}

// unread returns the locations that docs refer to and that the bundle does not have yet.
func (b *Bundle) unread(docs ...*Document) []string {
	wanted := map[string]bool{}
	for _, doc := range docs {
		for _, ref := range doc.nodesAt(doc.marked().foreignRefs) {
			address, _, _ := strings.Cut(ref.Text(), "#")
			if address == "" || b.ids.find(ref, address).Exists() {
				continue
			}
			location := join(doc.Location, address)
			if _, known := b.files[location]; !known {
				wanted[location] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(wanted))
}

// Documents yields the files that were read, the root among them, by the location that was asked for.
func (b *Bundle) Documents() iter.Seq2[string, *Document] {
	return func(yield func(string, *Document) bool) {
		for _, location := range slices.Sorted(maps.Keys(b.files)) {
			if f := b.files[location]; f.err == nil && !yield(location, f.doc) {
				return
			}
		}
	}
}

// Size returns the length of all the bundle's JSON.
func (b *Bundle) Size() int {
	size := 0
	for _, doc := range b.Documents() {
		size += doc.Size()
	}
	return size
}

// References yields the string value of every "$ref" member of the document.
func (d *Document) References() iter.Seq[Node] { return d.Strings("$ref") }

// Strings yields the string value of every member with this name, at any depth.
func (d *Document) Strings(name string) iter.Seq[Node] {
	return func(yield func(Node) bool) {
		for _, offset := range d.stringsNamed(name) {
			if !yield(d.nodeAt(offset)) {
				return
			}
		}
	}
}

// stringsNamed yields the name and the offset of every string that is the value of a member with one of the names.
// They must all start with the same, rare character. Searching the text is far quicker than walking the tree.
func (d *Document) stringsNamed(names ...string) iter.Seq2[string, uint32] {
	const space = " \t\r\n"
	return func(yield func(string, uint32) bool) {
		text := d.wholeText()
		for at := 0; ; at++ {
			skipped := strings.IndexByte(text[at:], names[0][0])
			if skipped < 0 {
				return
			}
			at += skipped
			if !strings.HasSuffix(text[:at], `"`) || strings.HasSuffix(text[:at], `\"`) {
				continue
			}
			for _, name := range names {
				after, isFound := strings.CutPrefix(text[at:], name)
				if !isFound || !strings.HasPrefix(after, `"`) {
					continue
				}
				value, isName := strings.CutPrefix(strings.TrimLeft(after[1:], space), ":")
				value = strings.TrimLeft(value, space)
				if isName && strings.HasPrefix(value, `"`) && !yield(name, uint32(len(text)-len(value))) {
					return
				}
			}
		}
	}
}
