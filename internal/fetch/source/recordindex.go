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

// An indexedRecord is a large record in the form that need not be read whole.
type indexedRecord struct {
	header string
	// docs are in the order of their keys.
	docs []*tree.Document
}

func (x *indexedRecord) code(c *indexfile.Coder) {
	indexfile.Text(c, &x.header)
	indexfile.List(c, &x.docs, func(doc **tree.Document, c *indexfile.Coder) { indexfile.Pointer(c, doc, (*tree.Document).Code) })
}

func (r *record) documents() (docs []*tree.Document) {
	for _, key := range slices.Sorted(maps.Keys(r.Downloads)) {
		docs = append(docs, r.Downloads[key].doc)
	}
	return docs
}

// recordSlot knows a record's file by its start and its checksum. Its stamp would not do, as each check of the source sets its time.
func (r *reader) recordSlot(t *target, start, end []byte) indexfile.Slot {
	version := fmt.Sprintf("%s %x %x", t.key, start[:recordStart], end[len(end)-crc32.Size:])
	return r.Indexes.Slot(fmt.Sprint("record ", t.identity(), t.Configured), version)
}

// saveIndex indexes a large record, whose file has this start and end.
func (r *reader) saveIndex(t *target, start, end []byte, rec *record) {
	if rec.size() >= indexfile.Large {
		indexfile.Save(r.recordSlot(t, start, end), (*indexedRecord).code, &indexedRecord{string(rec.header()), rec.documents()})
	}
}

// openIndex returns the record in the file at path from its index, or nil.
func (r *reader) openIndex(t *target, path string) *record {
	start, end, err := readEnds(path)
	if err != nil {
		return nil
	}
	var indexed *indexedRecord
	indexed = indexfile.Open(r.recordSlot(t, start, end), (*indexedRecord).code, func() *indexedRecord {
		return &indexedRecord{indexed.header, r.downloadsAgain(t, path)}
	})
	rec := &record{}
	if indexed == nil || json.Unmarshal([]byte(indexed.header), rec) != nil {
		return nil
	}
	for i, key := range slices.Sorted(maps.Keys(rec.Downloads)) {
		rec.Downloads[key].doc = indexed.docs[i]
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
