package indexfile

import "github.com/apishelf/apishelf/internal/text/cores"

// A Table is a slice whose rows may hold texts and lists. A stored row is read each time that it is asked for.
type Table[T any] struct {
	rows []T
	// Row i of a stored table is the words from starts[i] up to starts[i+1].
	starts, words Array[uint32]
	code          func(*T, *Coder)
}

// NewTable returns the table of rows in memory.
func NewTable[T any](rows []T) Table[T] { return Table[T]{rows: rows} }

// Len returns the number of rows.
func (t *Table[T]) Len() int { return max(len(t.rows), t.starts.Len()-1) }

// At returns one row. The caller must not change it.
func (t *Table[T]) At(i int) *T {
	if t.words.in == nil {
		return &t.rows[i]
	}
	return t.Cursor().At(i)
}

// ReadAll reads a stored table's rows, on all cores, into the places that at gives.
func (t *Table[T]) ReadAll(at func(i int) *T) {
	cores.EachWith(t.Len(), func() func(int) {
		c := &Coder{in: t.words.in}
		return func(i int) { t.read(i, at(i), c) }
	})
}

func (t *Table[T]) read(i int, row *T, c *Coder) {
	bounds := t.starts.Range(uint32(i), uint32(i)+2)
	c.words = t.words.Range(bounds[0], bounds[1])
	t.code(row, c)
}

// Code codes the table, with a function that codes a row.
func (t *Table[T]) Code(c *Coder, code func(*T, *Coder)) {
	starts := &t.starts
	words := &t.words
	if c.in != nil {
		t.code = code
	} else {
		rows := &Coder{out: c.out}
		offsets := make([]uint32, t.Len()+1)
		for i := range t.Len() {
			code(t.At(i), rows)
			offsets[i+1] = uint32(len(rows.words))
		}
		starts = new(NewArray(offsets))
		words = new(NewArray(rows.words))
	}
	starts.Code(c)
	words.Code(c)
}

// A Cursor reads many rows of a table into the same memory. It is not safe for concurrent use.
type Cursor[T any] struct {
	table *Table[T]
	coder Coder
	row   T
	at    int
}

// Cursor returns a new cursor.
func (t *Table[T]) Cursor() *Cursor[T] {
	return &Cursor[T]{table: t, coder: Coder{in: t.words.in}, at: -1}
}

// At returns one row, which is valid until the next call. Its texts stay valid.
func (c *Cursor[T]) At(i int) *T {
	t := c.table
	if t.words.in == nil {
		return &t.rows[i]
	}
	if i != c.at {
		t.read(i, &c.row, &c.coder)
		c.at = i
	}
	return &c.row
}
