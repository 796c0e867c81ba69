package paging

import (
	"cmp"
	"slices"
	"strings"

	"github.com/apishelf/apishelf/internal/text/prose"
)

// A strategy is how one list is paged: a mode, with the field and the parameter that it uses.
type strategy struct {
	mode Mode
	// field holds the cursor or the URL in a page, or the id in an item.
	field     field
	parameter parameter
	// backwards says that the first item of a page leads to the next, not the last.
	backwards bool
}

// counts reports whether we work out the next page, where otherwise each page points to it.
func (w strategy) counts() bool { return w.mode == Number || w.mode == Offset || w.mode == LastItem }

// pointer returns a page's link or cursor, or "".
func (w strategy) pointer(p *page) string {
	if w.mode == Link {
		return linkTo("next", p.Header)
	}
	if w.mode == "" || w.counts() {
		return ""
	}
	if f := p.sameField(w.field); f.hasValue() {
		return f.text
	}
	return ""
}

// declared returns the operation's parameter that has the earliest of the names.
func (w *walker) declared(wanted names) (parameter, bool) {
	for _, name := range wanted.all() {
		if index := slices.IndexFunc(w.parameters, func(p parameter) bool { return slices.Contains(p.aliases, name) }); index >= 0 {
			return w.parameters[index], true
		}
	}
	return parameter{}, false
}

// parameterFor returns the one that the caller named, else a declared one, else the usual one.
func (w *walker) parameterFor(given string, wanted names, usual string) parameter {
	if index := slices.IndexFunc(w.parameters, func(p parameter) bool { return p.name == given }); index >= 0 {
		return w.parameters[index]
	}
	if p, ok := w.declared(wanted); ok && given == "" {
		return p
	}
	return parameter{name: cmp.Or(given, usual)}
}

// givenField returns the field at nextCursorPath, if the caller named one.
func (w *walker) givenField(first *page) (field, bool) {
	if w.Options.NextCursorPath == "" {
		return field{}, false
	}
	path := strings.NewReplacer("[", ".", "]", "").Replace(w.Options.NextCursorPath)
	f := field{path: strings.Split(strings.TrimPrefix(strings.TrimPrefix(path, "$."), "."), ".")}
	f.name = normalize(f.path[len(f.path)-1])
	value := at(first.Body, f.path)
	f.inHeader = !value.Exists() && first.Header.Get(path) != ""
	f.isWhole = value.IsComposite() && textOf(value) == "" && slices.ContainsFunc(w.parameters, parameter.inBody)
	return first.sameField(f), true
}

// pointerStrategy returns the way in which the first page points to a next one. It has no mode if the page does not.
func (w *walker) pointerStrategy(first *page) strategy {
	var finders []func(*page) strategy
	switch w.Options.Mode {
	case "":
		finders = append(finders, w.byLink, w.byURL, w.byCursor)
	case Link:
		finders = append(finders, w.byLink)
	case NextURL:
		finders = append(finders, w.byURL)
	case Cursor:
		finders = append(finders, w.byURL, w.byCursor, w.byLink)
	}
	for _, find := range finders {
		found := find(first)
		pointer := found.pointer(first)
		// A link does not say what to POST to it, and is no cursor either.
		isLink := found.mode != Cursor || strings.Contains(pointer, "://")
		if pointer != "" && (w.Operation.Safe() || !isLink) {
			return found
		}
	}
	return strategy{}
}

func (w *walker) byLink(*page) strategy { return strategy{mode: Link} }

func (w *walker) byURL(first *page) strategy {
	_, takesCursor := w.declared(cursorParameters)
	isURL := func(f field) bool {
		// A cursor in base64 may start with a slash too.
		return strings.HasPrefix(f.text, "http://") || strings.HasPrefix(f.text, "https://") || strings.Contains(f.text, "?") ||
			strings.HasPrefix(f.text, "/") && (!takesCursor || w.Options.Mode == NextURL)
	}
	f, given := w.givenField(first)
	if !given {
		f, _ = first.find(urlFields, isURL)
	}
	if !isURL(f) || w.Options.CursorParam != "" {
		return strategy{}
	}
	return strategy{mode: NextURL, field: f}
}

func (w *walker) byCursor(first *page) strategy {
	candidates := first.cursors()
	if f, given := w.givenField(first); given {
		candidates = []field{f}
	}
	for _, f := range candidates {
		// A field such as next_start_key goes into start_key. One with a usual name goes into any usual parameter.
		wanted := names(f.name + " " + strings.TrimPrefix(f.name, "next"))
		isUsual := cursorFields.and(echoFields).has(f.name) || w.Options.NextCursorPath != ""
		if isUsual {
			wanted = wanted.and(cursorParameters)
		}
		if _, declared := w.declared(wanted); declared || isUsual && w.Options.Mode == Cursor {
			return strategy{mode: Cursor, field: f, parameter: w.parameterFor(w.Options.CursorParam, wanted, "cursor")}
		}
	}
	return strategy{}
}

// cursors returns the fields that may hold a cursor to a next page, the likeliest first.
func (p *page) cursors() []field {
	order := cursorFields.and(echoFields).all()
	rank := func(f field) int {
		if index := slices.Index(order, f.name); index >= 0 {
			return index
		}
		return len(order)
	}
	found := slices.DeleteFunc(slices.Clone(p.fields), func(f field) bool {
		// An offset that is a number tells where this page is, not the next.
		isPosition := f.name == "offset" && prose.IsDigits(f.text)
		isUnmistakable := strings.HasPrefix(f.name, "next") && f.name != "next" && cursorFields.has(f.name)
		isInNext := f.value.Parent().Name() == "next" && afterParameters.has(f.name)
		suggestive := rank(f) < len(order) || soundsLikeCursor(f.path[len(f.path)-1]) || isInNext
		return !f.hasValue() || isPosition || !suggestive || !p.isAboutList(f) && !isUnmistakable
	})
	slices.SortStableFunc(found, func(a, b field) int { return rank(a) - rank(b) })
	return found
}

// countingStrategy returns the way to work out the next page, for a first page that does not point to one.
func (w *walker) countingStrategy(first *page) strategy {
	mode := w.Options.Mode
	number, hasPages := w.declared(pageParameters)
	offset, hasOffset := w.declared(offsetParameters)
	hasPages = hasPages && (number.valueIn(first.Request) != "" || offset.valueIn(first.Request) == "")
	after, hasSortValues := w.declared(sortParameters)
	hasSortValues = hasSortValues && after.inBody() && len(first.items) > 0 && first.items[0].Get("sort").Kind() == '[' && w.Options.NextCursorPath == ""
	// Sort values pass over items that tie, so an offset is better. But an API that stops counting also limits offsets.
	needsSortValues := !hasOffset || after.valueIn(first.Request) != "" || first.isTotalCapped() && !w.startedMidList
	switch {
	case hasSortValues && (mode == LastItem || mode == Cursor || mode == "" && needsSortValues):
		return strategy{mode: LastItem, field: field{path: []string{"sort"}}, parameter: after}
	case mode == LastItem || (mode == "" || mode == Cursor) && w.followsItems(first):
		return w.byItem(first)
	case mode == Number || mode == "" && hasPages && first.list.Exists():
		return w.byNumber()
	case mode == Offset || mode == "" && hasOffset && first.list.Exists():
		return strategy{mode: Offset, parameter: w.parameterFor(w.Options.PageParam, offsetParameters, "offset")}
	default:
		return strategy{}
	}
}

func (w *walker) byNumber() strategy {
	return strategy{mode: Number, parameter: w.parameterFor(w.Options.PageParam, pageParameters, "page")}
}

// followsItems reports whether the operation takes the id of the item after which a page starts.
func (w *walker) followsItems(first *page) bool {
	if len(first.items) == 0 || !first.items[0].Get("id").Exists() || w.Options.NextCursorPath != "" {
		return false
	}
	after, declared := w.declared(afterParameters)
	// Without a field such as has_more, "after" is as likely to take a date.
	if _, flagged := first.flag(moreFlags.and(vagueMoreFlags)); flagged {
		return declared || w.Options.CursorParam != ""
	}
	return declared && normalize(after.name) != "after" && cmp.Or(w.Options.CursorParam, after.name) == after.name
}

// byItem goes on in the direction that the call has asked for.
func (w *walker) byItem(first *page) strategy {
	id, given := w.givenField(first)
	if !given {
		id = field{path: []string{"id"}}
	}
	if before, ok := w.declared(beforeParameters); ok && before.valueIn(first.Request) != "" {
		return strategy{mode: LastItem, field: id, parameter: before, backwards: true}
	}
	return strategy{mode: LastItem, field: id, parameter: w.parameterFor(w.Options.CursorParam, afterParameters, "starting_after")}
}
