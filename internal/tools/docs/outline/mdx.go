package outline

import "bytes"

// maskMDX rewrites MDX in place so that a Markdown parser finds its headings
// on the same lines: comments and ES module statements become blank, and a
// heading or fence that is indented inside a component moves to the margin.
func maskMDX(source []byte) {
	var fence []byte // the marks that opened the code block that we are in
	var until string // what ends the comment or statement that we are in
	afterBlank := true
	for line := range bytes.Lines(source) {
		line = bytes.TrimSuffix(line, []byte("\n"))
		words := bytes.TrimSpace(line)
		marks := fenceMarks(words)
		switch {
		case fence != nil:
			if len(marks) == len(words) && bytes.HasPrefix(marks, fence) {
				fence = nil
				toMargin(line)
			} else {
				blank(line)
			}
		case until != "":
		case marks != nil:
			fence = bytes.Clone(marks)
			toMargin(line)
		case bytes.HasPrefix(words, []byte("#")):
			toMargin(line)
		case bytes.HasPrefix(words, []byte("{/*")):
			until = "*/"
		case bytes.HasPrefix(words, []byte("<!--")):
			until = "-->"
		case afterBlank && (bytes.HasPrefix(line, []byte("import ")) || bytes.HasPrefix(line, []byte("export "))):
			until = "\n"
		}
		afterBlank = len(words) == 0
		if until != "" {
			if bytes.Contains(line, []byte(until)) || until == "\n" && afterBlank {
				until = ""
			}
			blank(line)
		}
	}
}

// fenceMarks returns the run of backticks or tildes that makes words a code fence, or nil.
func fenceMarks(words []byte) []byte {
	if !bytes.HasPrefix(words, []byte("```")) && !bytes.HasPrefix(words, []byte("~~~")) {
		return nil
	}
	info := bytes.TrimLeft(words, string(words[:1]))
	if words[0] == '`' && bytes.IndexByte(info, '`') >= 0 {
		return nil
	}
	return words[:len(words)-len(info)]
}

func toMargin(line []byte) { blank(line[copy(line, bytes.TrimLeft(line, " \t")):]) }

func blank(text []byte) {
	for i := range text {
		text[i] = ' '
	}
}
