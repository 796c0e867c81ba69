package xmldoc

import (
	"cmp"
	"encoding/xml"
	"errors"
	"strings"

	"github.com/apishelf/apishelf/internal/text/prose"
	"github.com/apishelf/apishelf/internal/tools/apiref/model"
)

// maxDepth is the deepest nesting of elements that is read.
const maxDepth = 1000

// element is an XML element or, with no name, a run of text.
type element struct {
	name     string
	text     string
	attrs    []xml.Attr
	children []*element
}

// readElement reads the rest of the element that start opens.
func readElement(dec *xml.Decoder, start xml.StartElement, depth int) (*element, error) {
	if depth > maxDepth {
		return nil, errors.New("elements are nested more than 1000 deep")
	}
	e := &element{name: strings.ToLower(start.Name.Local), attrs: start.Attr}
	for {
		token, err := dec.Token()
		if err != nil {
			return nil, err
		}
		switch token := token.(type) {
		case xml.CharData:
			e.children = append(e.children, &element{text: string(token)})
		case xml.StartElement:
			child, err := readElement(dec, token, depth+1)
			if err != nil {
				return nil, err
			}
			e.children = append(e.children, child)
		case xml.EndElement:
			return e, nil
		}
	}
}

func (e *element) attr(name string) string {
	for _, a := range e.attrs {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

// doc converts the children of a <member>.
func (e *element) doc() (doc model.Doc, inherit *model.Inherit) {
	var paragraphs []string
	for _, c := range e.children {
		switch c.name {
		case "summary":
			paragraphs = append(paragraphs, c.markdown())
		case "":
			paragraphs = append(paragraphs, strings.Join(strings.Fields(c.text), " "))
		case "param":
			doc.Note(model.Param, c.attr("name"), c.markdown())
		case "typeparam":
			doc.Note(model.TypeParam, c.attr("name"), c.markdown())
		case "exception":
			doc.Note(model.Throws, shortRef(c.attr("cref")), c.markdown())
		case "seealso", "see":
			doc.Note("see", "", c.link())
		case "inheritdoc":
			inherit = &model.Inherit{ID: c.attr("cref")}
		case "filterpriority", "permissionset": // instructions to tools, not documentation
		default:
			doc.Note(c.name, "", c.markdown())
		}
		for _, inner := range c.children {
			if inner.name == "inheritdoc" && c.name == "summary" {
				inherit = &model.Inherit{ID: inner.attr("cref")}
			}
		}
	}
	doc.Text = strings.TrimSpace(strings.Join(paragraphs, " "))
	return doc, inherit
}

// nameAttrs returns the name attribute of each child with the given tag.
func (e *element) nameAttrs(tag string) (names []string) {
	for _, c := range e.children {
		if c.name == tag {
			names = append(names, c.attr("name"))
		}
	}
	return names
}

// markdown converts an element's content.
func (e *element) markdown() string {
	var w writer
	w.content(e)
	return w.out.String()
}

func (e *element) link() string {
	label := e.markdown()
	if href := e.attr("href"); href != "" && label != "" && label != href {
		return "[" + label + "](" + href + ")"
	}
	return cmp.Or(label, e.attr("langword"), e.attr("href"), shortRef(e.attr("cref")), e.attr("uid"))
}

// raw returns an element's text with its white space intact.
func (e *element) raw() string {
	var text strings.Builder
	text.WriteString(e.text)
	for _, c := range e.children {
		text.WriteString(c.raw())
	}
	return text.String()
}

// writer collapses the white space that XML indentation leaves in prose.
type writer struct {
	out strings.Builder
	gap string // goes before the next word, if there is one
}

func (w *writer) space(gap string) {
	if len(gap) > len(w.gap) || w.gap == " " {
		w.gap = gap
	}
}

func (w *writer) word(text string) {
	if text == "" {
		return
	}
	if w.out.Len() > 0 {
		w.out.WriteString(w.gap)
	}
	w.out.WriteString(text)
	w.gap = ""
}

func (w *writer) text(text string) {
	for text != "" {
		end := strings.IndexAny(text, " \t\r\n")
		if end < 0 {
			w.word(text)
			return
		}
		w.word(text[:end])
		w.space(" ")
		text = strings.TrimLeft(text[end:], " \t\r\n")
	}
}

func (w *writer) content(e *element) {
	for _, c := range e.children {
		switch c.name {
		case "":
			w.text(c.text)
		case "see", "seealso", "a", "xref":
			w.word(c.link())
		case "paramref", "typeparamref":
			w.word(c.attr("name"))
		case "c":
			w.word("`" + c.markdown() + "`")
		case "code":
			w.code(c.raw())
		case "br":
			w.space("\n")
		case "para", "p", "list", "ul", "ol":
			w.space("\n\n")
			w.content(c)
			w.space("\n\n")
		case "item", "li", "listheader":
			w.space("\n")
			w.word("- " + c.markdown())
		case "term":
			w.word(c.markdown() + ":")
			w.space(" ")
		default:
			w.content(c)
		}
	}
}

func (w *writer) code(code string) {
	// The first line follows the tag, so its indentation says nothing.
	first, rest, _ := strings.Cut(code, "\n")
	code = strings.TrimSpace(first + "\n" + prose.Dedent(rest))
	if !strings.Contains(code, "\n") {
		w.word("`" + code + "`")
		return
	}
	w.space("\n")
	w.word("```\n" + code + "\n```")
	w.space("\n")
}
