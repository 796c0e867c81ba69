// Package proxy holds the tools that call an API: one for each operation, or read_endpoint and
// call_endpoint for them all, and query_result. Package call sends the request; this package turns
// the outcome into an envelope that fits the caller's budget.
package proxy
