package indexfile_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/apishelf/apishelf/internal/fixture"
	"github.com/apishelf/apishelf/internal/text/indexfile"
)

// A folder holds one file in memory, and counts the blocks that are read.
type folder struct {
	content     []byte
	damaged     map[int64]bool // by block
	reads, lost int
}

func (f *folder) Open(string, string) (io.ReaderAt, int64, bool) {
	return f, int64(len(f.content)), f.content != nil
}

func (f *folder) Save(_, _ string, write func(io.Writer) error) {
	var content bytes.Buffer
	if write(&content) == nil {
		f.content = content.Bytes()
		f.damaged = nil
	}
}

func (f *folder) Lose(string) { f.lost++ }

func (f *folder) ReadAt(block []byte, offset int64) (int, error) {
	f.reads++
	if f.damaged[offset/indexfile.BlockSize] {
		return 0, errors.New("damaged")
	}
	return copy(block, f.content[offset:]), nil
}

type row struct {
	Text  string
	List  []string
	Count int
	Flag  bool
}

// An input is what a value is built from, and what it must give back.
type input struct {
	Numbers []uint32
	Rows    []row
	Values  map[string]int32
}

type value struct {
	numbers indexfile.Array[uint32]
	rows    indexfile.Table[row]
	values  indexfile.Map[int32]
}

func (in *input) build() *value {
	return &value{indexfile.NewArray(in.Numbers), indexfile.NewTable(in.Rows), indexfile.NewMap(in.Values)}
}

func (v *value) code(c *indexfile.Coder) {
	v.numbers.Code(c)
	v.rows.Code(c, func(r *row, c *indexfile.Coder) {
		indexfile.Text(c, &r.Text)
		indexfile.Texts(c, &r.List)
		indexfile.Number(c, &r.Count)
		indexfile.Flags(c, &r.Flag)
	})
	v.values.Code(c)
}

func (in *input) check(v *value) error {
	if !slices.Equal(v.numbers.All(), in.Numbers) || v.rows.Len() != len(in.Rows) {
		return fmt.Errorf("%d numbers and %d rows differ", v.numbers.Len(), v.rows.Len())
	}
	rows := v.rows.Cursor()
	for i, want := range in.Rows {
		if got := rows.At(i); fmt.Sprintf("%q", got.List) != fmt.Sprintf("%q", want.List) ||
			!reflect.DeepEqual(row{got.Text, nil, got.Count, got.Flag}, row{want.Text, nil, want.Count, want.Flag}) {
			return fmt.Errorf("row %d is %v, want %v", i, got, want)
		}
	}
	for key, want := range in.Values {
		if got, found := v.values.Get(key); got != want || !found {
			return fmt.Errorf("%q has %d, want %d", key, got, want)
		}
		_, isKnown := in.Values[key+"?"]
		if _, found := v.values.Get(key + "?"); found != isKnown {
			return fmt.Errorf("%q is found: %t", key+"?", found)
		}
	}
	return nil
}

func TestValueComesBackWhateverIsDamaged(t *testing.T) {
	text := rapid.Custom(func(t *rapid.T) string {
		return strings.Repeat(rapid.String().Draw(t, "text"), rapid.SampledFrom([]int{1, 1, 500}).Draw(t, "times"))
	})
	rows := rapid.Custom(func(t *rapid.T) row {
		return row{text.Draw(t, "text"), rapid.SliceOf(text).Draw(t, "list"), int(rapid.Int32().Draw(t, "count")), rapid.Bool().Draw(t, "flag")}
	})
	fixture.SeedProperties(t)
	rapid.Check(t, func(t *rapid.T) {
		in := &input{
			rapid.SliceOf(rapid.Uint32()).Draw(t, "numbers"), rapid.SliceOf(rows).Draw(t, "rows"), rapid.MapOf(text, rapid.Int32()).Draw(t, "values"),
		}
		f := &folder{}
		slot := indexfile.Slot{Folder: f}
		indexfile.Save(slot, (*value).code, in.build())
		if err := in.check(indexfile.Open(slot, (*value).code, nil)); err != nil {
			t.Fatal(err)
		}
		f.damaged = rapid.MapOf(rapid.Int64Range(0, int64(len(f.content)/indexfile.BlockSize)), rapid.Just(true)).Draw(t, "damaged")
		if rapid.Bool().Draw(t, "is cut short") {
			f.content = f.content[:rapid.IntRange(0, len(f.content)).Draw(t, "length")]
		}
		if err := in.check(indexfile.Get(slot, (*value).code, in.build)); err != nil {
			t.Fatal(err)
		}
	})
}

func largeInput() *input {
	in := &input{Values: map[string]int32{}}
	for i := range 20_000 {
		in.Numbers = append(in.Numbers, uint32(i))
		in.Rows = append(in.Rows, row{Text: fmt.Sprint("row ", i)})
		in.Values[fmt.Sprint("key ", i)] = int32(i)
	}
	return in
}

func TestOnlyWhatIsUsedIsRead(t *testing.T) {
	f := &folder{}
	slot := indexfile.Slot{Folder: f}
	indexfile.Save(slot, (*value).code, largeInput().build())
	v := indexfile.Open(slot, (*value).code, nil)
	found, _ := v.values.Get("key 777")
	if *v.numbers.At(777) != 777 || v.rows.At(777).Text != "row 777" || found != 777 || f.reads > 15 {
		t.Errorf("read %d of %d blocks, and found %d", f.reads, len(f.content)/indexfile.BlockSize, found)
	}
}

func TestRepairNeedsTheSameInput(t *testing.T) {
	for _, isEdited := range []bool{false, true} {
		in := largeInput()
		f := &folder{}
		slot := indexfile.Slot{Folder: f}
		indexfile.Save(slot, (*value).code, in.build())
		v := indexfile.Open(slot, (*value).code, in.build)
		f.damaged = map[int64]bool{5: true}
		if isEdited {
			in.Numbers[0]++ // The file keeps its size.
		}
		err := func() (err error) {
			defer indexfile.Recover(&err)
			return in.check(v)
		}()
		if isEdited && (!errors.Is(err, indexfile.ErrLost) || f.lost != 1) || !isEdited && (err != nil || f.damaged != nil) {
			t.Errorf("edited: %t; error %v; lost %d times; still damaged: %v", isEdited, err, f.lost, f.damaged)
		}
	}
}

func TestArrayRefusesPointersAndPadding(t *testing.T) {
	type padded struct {
		A uint8
		B uint32
	}
	for name, code := range map[string]func(*indexfile.Coder){"string": new(indexfile.Array[string]).Code, "padded": new(indexfile.Array[padded]).Code} {
		func() {
			defer func() {
				if recover() == nil {
					t.Errorf("an array of %s was written", name)
				}
			}()
			indexfile.Save(indexfile.Slot{Folder: &folder{}}, func(_ *int, c *indexfile.Coder) { code(c) }, new(int))
		}()
	}
}
