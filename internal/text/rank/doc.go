// Package rank ranks documents made of weighted text fields. It is the one
// ranker behind the searches of endpoints, documentation, API references and
// schema definitions, and knows nothing of any of them.
//
// A [Builder] takes the documents and makes an immutable [Index]. Scores are
// BM25F over stemmed words, raised for documents that hold more of the query
// and for short fields, such as titles, that the query covers. Letter case and
// accents do not matter, identifiers match whole and by their parts, scripts
// written without spaces match by pairs of characters, and a word that no
// document holds matches the words spelled most like it. Documents may form
// groups, such as the sections of a page, and then share in their group's score.
package rank
