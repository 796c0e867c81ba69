package model

import (
	"sync"

	"github.com/apishelf/apishelf/internal/text/indexfile"
)

// OwnMembers returns the symbol's members, always as the same pointers.
func (s *Symbol) OwnMembers() []*Symbol {
	if s.storedMembers != nil {
		return s.storedMembers()
	}
	return s.Members
}

// Code stores the package. Members are most of it, so those of a stored symbol are read only when they are asked for.
func (p *Package) Code(c *indexfile.Coder) {
	indexfile.Text(c, &p.Name)
	indexfile.Text(c, &p.Language)
	indexfile.Flags(c, &p.Internal)
	p.Doc.code(c)
	codeSymbols(&p.Symbols, c)
	var lists [][]*Symbol
	if !c.IsReading() {
		for _, s := range p.Symbols {
			lists = append(lists, s.Members)
		}
	}
	members := indexfile.NewTable(lists)
	members.Code(c, codeSymbols)
	if c.IsReading() {
		for i, s := range p.Symbols {
			s.storedMembers = sync.OnceValue(func() []*Symbol { return *members.At(i) })
		}
	}
}

func codeSymbols(symbols *[]*Symbol, c *indexfile.Coder) {
	indexfile.Pointers(c, symbols, (*Symbol).code)
}

func (s *Symbol) code(c *indexfile.Coder) {
	indexfile.Text(c, &s.Kind)
	indexfile.Text(c, &s.Namespace)
	indexfile.Text(c, &s.Name)
	indexfile.Text(c, &s.TypeParams)
	indexfile.List(c, &s.Decls, (*Decl).code)
	indexfile.Texts(c, &s.Bases)
	indexfile.Text(c, &s.From)
	indexfile.List(c, &s.Aliases, func(e *Export, c *indexfile.Coder) {
		indexfile.Text(c, &e.Namespace)
		indexfile.Text(c, &e.Name)
	})
}

func (d *Decl) code(c *indexfile.Coder) {
	indexfile.Text(c, &d.Signature)
	indexfile.Text(c, &d.ID)
	indexfile.Text(c, &d.OverrideKey)
	indexfile.Pointer(c, &d.Inherit, func(i *Inherit, c *indexfile.Coder) { indexfile.Text(c, &i.ID) })
	d.Doc.code(c)
}

func (d *Doc) code(c *indexfile.Coder) {
	indexfile.Text(c, &d.Text)
	indexfile.List(c, &d.Notes, func(n *Note, c *indexfile.Coder) {
		indexfile.Text(c, &n.Label)
		indexfile.Text(c, &n.Subject)
		indexfile.Text(c, &n.Text)
	})
}
