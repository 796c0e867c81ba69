package source

import (
	"context"
	"fmt"
	"hash/crc32"
	"io"
	"maps"
	"os"
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/apishelf/apishelf/internal/json/tree"
	"github.com/apishelf/apishelf/internal/text/indexfile"
)

// recordStart is how much of a record's file holds its fingerprint or, if it is encrypted, its random nonce.
const recordStart = 96

// A recordHead stands in for the file of a large record, so that the file need not be read. The documents have an
// index file of their own, which stays while only a validator changes.
type recordHead struct {
	header string
	// versions are those of the documents.
	versions string
}

func (h *recordHead) code(c *indexfile.Coder) {
	indexfile.Text(c, &h.header)
	indexfile.Text(c, &h.versions)
}

func codeDocuments(docs *[]*tree.Document, c *indexfile.Coder) {
	indexfile.Pointers(c, docs, (*tree.Document).Code)
}

// documents returns the downloads in the order of their keys.
func (r *record) documents() (docs []*tree.Document) {
	for _, key := range slices.Sorted(maps.Keys(r.Downloads)) {
		docs = append(docs, r.Downloads[key].doc)
	}
	return docs
}

// headSlot knows a record's file by its start and its checksum. Its stamp would not do, as each check of the source sets its time.
func (r *reader) headSlot(t *target, start, end []byte) indexfile.Slot {
	return r.recordSlot(t, fmt.Sprintf("%x %x", start[:recordStart], end[len(end)-crc32.Size:])).Part("head")
}

func (r *reader) recordSlot(t *target, version string) indexfile.Slot {
	return r.Indexes.Slot(fmt.Sprint("record ", t.identity(), t.Configured), t.key+version)
}

// saveIndex indexes a large record, whose file has this start and end.
func (r *reader) saveIndex(t *target, start, end []byte, rec *record) {
	if rec.size() < indexfile.Large {
		return
	}
	head := &recordHead{header: string(rec.header())}
	docs := rec.documents()
	for _, doc := range docs {
		head.versions += fmt.Sprintf("%q %s\n", doc.Location, doc.Version)
	}
	indexfile.Save(r.headSlot(t, start, end), (*recordHead).code, head)
	if slot := r.recordSlot(t, head.versions); indexfile.Open(slot, codeDocuments, nil) == nil {
		indexfile.Save(slot, codeDocuments, &docs)
	}
}

// openIndex returns the record in the file at path from its index, or nil.
func (r *reader) openIndex(t *target, path string) *record {
	start, end, err := readEnds(path)
	if err != nil {
		return nil
	}
	head := indexfile.Open(r.headSlot(t, start, end), (*recordHead).code, nil) // Opening reads all of it.
	rec := &record{}
	if head == nil || json.Unmarshal([]byte(head.header), rec) != nil {
		return nil
	}
	docs := indexfile.Open(r.recordSlot(t, head.versions), codeDocuments, func() *[]*tree.Document { return new(r.downloadsAgain(t, path)) })
	if docs == nil {
		return nil
	}
	for i, key := range slices.Sorted(maps.Keys(rec.Downloads)) {
		rec.Downloads[key].doc = (*docs)[i]
	}
	return rec
}

// downloadsAgain returns the documents for a damaged index: from the record's file or, if that is damaged too, from the source.
func (r *reader) downloadsAgain(t *target, path string) []*tree.Document {
	data, _ := os.ReadFile(path)
	if rec := parseRecord(t, data); rec != nil {
		return rec.documents()
	}
	snap, err := r.gather(context.Background(), t, snapshot{}, nil, askSource)
	if err != nil || snap.record == nil {
		return nil
	}
	return snap.record.documents()
}

func readEnds(path string) (start, end []byte, err error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, nil, err
	}
	defer file.Close()
	start = make([]byte, recordStart)
	end = make([]byte, crc32.Size)
	if _, err := io.ReadFull(file, start); err != nil {
		return nil, nil, err
	}
	if _, err := file.Seek(-crc32.Size, io.SeekEnd); err != nil {
		return nil, nil, err
	}
	_, err = io.ReadFull(file, end)
	return start, end, err
}
