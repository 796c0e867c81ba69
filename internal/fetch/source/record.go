package source

import (
	"bytes"
	"crypto/cipher"
	"encoding/binary"
	"hash/crc32"
	"io/fs"
	"maps"
	"net/http"
	"os"
	"slices"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/apishelf/apishelf/internal/fetch/cachedir"
	"github.com/apishelf/apishelf/internal/fetch/seal"
	"github.com/apishelf/apishelf/internal/json/rawjson"
	"github.com/apishelf/apishelf/internal/json/tree"
)

// maxDownloadBytes bounds the downloads on disk that may be evicted.
const maxDownloadBytes = 2 << 30

// A record is every download of one bundle, which is saved and replaced whole.
// Its file holds this as a line of JSON, then the documents in the order of
// their keys, then a checksum.
type record struct {
	// Checked is stored as the file's modification time, so that it can be updated without a rewrite.
	Checked     time.Time            `json:"-"`
	Fingerprint string               `json:"fingerprint"`
	Downloads   map[string]*download `json:"downloads"`
}

// A download is one fetched document, as JSON.
type download struct {
	// Location is where it came from after redirects, without secrets.
	Location     string `json:"location"`
	ETag         string `json:"etag,omitempty"`
	LastModified string `json:"lastModified,omitempty"`
	Size         int    `json:"size"`
	// Found is set if the document is not at the URL that was named.
	Found *finding `json:"found,omitempty"`
	doc   *tree.Document
}

func (r *record) find(key string) *download {
	if r == nil {
		return nil
	}
	return r.Downloads[key]
}

func (r *record) size() int {
	size := 0
	for _, d := range r.Downloads {
		size += d.Size
	}
	return size
}

func (r *record) header() []byte {
	return append(rawjson.MustMarshal(r), '\n')
}

func (d *download) addValidators(header http.Header) {
	if d.ETag != "" {
		header.Set("If-None-Match", d.ETag)
	}
	if d.LastModified != "" {
		header.Set("If-Modified-Since", d.LastModified)
	}
}

// recordStore returns the folder for the record of t, and its bounds.
func (r *reader) recordStore(t *target) (cachedir.Store, cachedir.Bounds) {
	if t.Configured {
		return cachedir.NewStore(r.opts.Dir, "configured"), cachedir.Bounds{}
	}
	return cachedir.NewStore(r.opts.Dir, "downloads"), cachedir.Bounds{Entries: r.opts.MaxDiskEntries, Bytes: maxDownloadBytes}
}

// save puts rec, if any, on disk in place of saved. If that fails, memory alone serves.
func (r *reader) save(t *target, rec, saved *record) {
	if r.opts.Dir == "" || rec == nil {
		return
	}
	store, bounds := r.recordStore(t)
	name := cachedir.FileName(t.key)
	header := rec.header()
	defer r.sweep.Do(func() { cachedir.Sweep(r.opts.Dir) })
	if t.Configured {
		// Each new token of a spec behind a login gives its record a new name.
		r.recordsInUse.Store(name, true)
		defer store.Supersede(t.identity(), name, r.isRecordInUse)
	}
	if saved != nil && bytes.Equal(header, saved.header()) && os.Chtimes(store.Path(name), rec.Checked, rec.Checked) == nil {
		return
	}
	chunks := [][]byte{header}
	for _, doc := range rec.documents() {
		chunks = append(chunks, doc.JSON())
	}
	if t.mayHoldSecret() {
		chunks = [][]byte{cipherFor(t.key).Seal(nil, nil, bytes.Join(chunks, nil), nil)}
	}
	chunks = withChecksum(chunks...)
	if err := store.Write(name, chunks...); err != nil {
		r.opts.Logger.Warn("keeping a download in memory only", "source", t.String(), "error", err)
		return
	}
	_ = os.Chtimes(store.Path(name), rec.Checked, rec.Checked)
	store.Trim(bounds)
	r.saveIndex(t, chunks[0], chunks[len(chunks)-1], rec)
}

func (r *reader) isRecordInUse(name string) bool {
	_, ok := r.recordsInUse.Load(name)
	return ok
}

// recordFile returns the file of the record of t. Its info is nil if there is none.
func (r *reader) recordFile(t *target) (path string, info fs.FileInfo) {
	if r.opts.Dir == "" || t.url == nil && len(t.RefHosts) == 0 {
		return "", nil
	}
	store, _ := r.recordStore(t)
	path = store.Path(cachedir.FileName(t.key))
	return path, versionOf(path).info
}

// readNewerRecord returns the record of t on disk, or nil if there is none that
// is intact and was checked after than, which may be nil.
func (r *reader) readNewerRecord(t *target, than *record) *record {
	path, info := r.recordFile(t)
	if info == nil || than != nil && !info.ModTime().After(than.Checked) {
		return nil
	}
	rec := r.openIndex(t, path)
	if rec == nil {
		data, err := os.ReadFile(path)
		if err != nil {
			return nil // It may be the last good copy, and readable again later.
		}
		rec = parseRecord(t, data)
		if rec == nil {
			_ = os.Remove(path)
			return nil
		}
		r.saveIndex(t, data, data, rec)
	}
	rec.Checked = info.ModTime()
	if rec.Checked.After(time.Now().Add(shortTTL)) {
		rec.Checked = time.Now().Add(-r.opts.DiskTTL) // A wrong clock must not keep it fresh.
	}
	return rec
}

// parseRecord returns the record in the content of a file, or nil if that is damaged.
func parseRecord(t *target, data []byte) *record {
	data, ok := withoutChecksum(data)
	var err error
	if ok && t.mayHoldSecret() {
		data, err = cipherFor(t.key).Open(nil, nil, data, nil)
	}
	rec := &record{}
	header, data, _ := bytes.Cut(data, []byte("\n"))
	if !ok || err != nil || json.Unmarshal(header, rec) != nil || rec.size() != len(data) {
		return nil
	}
	for _, key := range slices.Sorted(maps.Keys(rec.Downloads)) {
		d := rec.Downloads[key]
		d.doc = tree.Reopen(d.Location, data[:d.Size:d.Size])
		d.doc.Version = digest(d.doc.JSON())
		data = data[d.Size:]
	}
	return rec
}

// cipherFor encrypts with a key made of a secret, such as a request's own credentials.
// They stay off the disk even if the server echoes them, and the copy is of no
// use to whoever lacks them.
func cipherFor(secret string) cipher.AEAD {
	return seal.Cipher("record key " + secret)
}

// withChecksum adds the chunk by which [withoutChecksum] tells a damaged file.
func withChecksum(chunks ...[]byte) [][]byte {
	var sum uint32
	for _, chunk := range chunks {
		sum = crc32.Update(sum, crc32.IEEETable, chunk)
	}
	return append(chunks, binary.BigEndian.AppendUint32(nil, sum))
}

// withoutChecksum returns the content of a file, if it is intact.
func withoutChecksum(data []byte) ([]byte, bool) {
	end := len(data) - crc32.Size
	if end <= 0 || crc32.ChecksumIEEE(data[:end]) != binary.BigEndian.Uint32(data[end:]) {
		return nil, false
	}
	return data[:end], true
}
