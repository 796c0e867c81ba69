// Package source gets documents from disk and from URLs, with the files that
// they refer to, and is the one cache of them.
//
// A [Cache] keeps parsed values in memory and downloads on disk:
//
//	memory, if no file has changed and it is recent
//	disk, if it is fresh
//	a conditional request
//	the stale copy, if the source fails
//
// A [Request] says what to load, and its [Access] what the document may reach.
// A URL that shows a viewer's page, or nothing, leads to a search for the spec.
// A [Feed] keeps one document current in the background. [FromBytes] and [FromFS]
// load without a cache.
package source
