package call

import (
	"net/http"
	"slices"
	"strings"

	"github.com/apishelf/apishelf/internal/openapi/spec"
	"github.com/apishelf/apishelf/internal/text/prose"
)

// shownHeaders keeps what helps a caller to go on, and what the spec declares for the response.
func shownHeaders(header http.Header, described *spec.Response) map[string]string {
	shown := make(map[string]string, 2)
	for name, values := range header {
		name = strings.ToLower(name)
		if isWorthShowing(name) || described != nil && prose.IsOneOf(name, described.Headers...) && name != "set-cookie" && name != "authorization" {
			shown[name] = strings.ToValidUTF8(strings.Join(values, ", "), "\uFFFD")
		}
	}
	return shown
}

// isWorthShowing picks the headers that describe the result, or say where to go next: cursors, totals,
// addresses to poll, CSRF tokens, limits and the permissions that a call needs.
func isWorthShowing(name string) bool {
	switch name {
	case "content-type", "link", "etag", "last-modified", "retry-after", "content-range", "content-disposition",
		"www-authenticate", "allow", "deprecation", "sunset", "warning":
		return true
	case "date", "content-length", "server", "permissions-policy":
		return false
	}
	if isAboutQuota(name) || isRequestID(name) ||
		containsAny(name, "continuation", "asyncoperation", "csrf", "xsrf", "cursor", "hasmore", "totalpages", "nextpage", "pagetoken") {
		return true
	}
	for word := range strings.SplitSeq(name, "-") {
		switch word {
		case "location", "operation", "poll", "polling", "job", "next", "page", "pages", "paging", "pagination", "total", "more",
			"offset", "marker", "locator", "scope", "scopes", "permission", "permissions", "sso":
			return !strings.Contains(name, "auth-") || strings.Contains(name, "scopes")
		}
	}
	return false
}

func isAboutQuota(name string) bool { return containsAny(name, "ratelimit", "rate-limit") }

func isRequestID(name string) bool {
	return containsAny(name, "request-id", "requestid", "correlation-id")
}

func containsAny(name string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(name, part) })
}

// UsefulHeaders returns those of an outcome's headers that tell a model something, or nil. It leaves out a JSON
// content type, the request ids of a success, and the figures of a quota that has plenty left.
func UsefulHeaders(status int, headers map[string]string) map[string]string {
	var useful map[string]string
	hasPlenty := status != http.StatusTooManyRequests && hasPlentyOfQuota(headers)
	for name, value := range headers {
		if name == "content-type" && spec.IsJSON(value) || isRequestID(name) && status < http.StatusBadRequest || hasPlenty && isAboutQuota(name) {
			continue
		}
		if useful == nil {
			useful = map[string]string{}
		}
		useful[name] = value
	}
	return useful
}
