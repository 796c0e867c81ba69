package app

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"

	"github.com/apishelf/apishelf/internal/call"
	"github.com/apishelf/apishelf/internal/fetch/httpclient"
	"github.com/apishelf/apishelf/internal/openapi/spec"
	"github.com/apishelf/apishelf/internal/tools/api"
)

// A Probe is what one harmless GET has shown about an API's settings.
type Probe struct {
	// Endpoint is empty if the spec has no operation to try.
	Endpoint string `json:"endpoint,omitempty"`
	Status   int    `json:"status,omitzero"`
	// Finding says what happened and, if that is a problem, what to do.
	Finding   string `json:"finding"`
	IsProblem bool   `json:"isProblem"`
	// BaseURL, if set, is more likely to be right than the one in use.
	BaseURL string `json:"likelyBaseUrl,omitempty"`
	// IsSigned says that the request had a credential.
	IsSigned bool `json:"-"`
}

// IsRefused reports whether the API wanted a credential, or another one.
func (p Probe) IsRefused() bool { return httpclient.IsRefusal(p.Status) }

// Probe tries an API with one GET that takes no arguments.
func (a *App) Probe(ctx context.Context, summary api.Summary) Probe {
	op := harmlessGet(summary.Allowed)
	if op == nil {
		return Probe{Finding: "nothing was tried, as no GET without parameters is sure to be harmless"}
	}
	outcome, isSigned, err := a.API.Probe(ctx, summary.Name, op)
	p := Probe{Endpoint: op.String(), Status: outcome.Status, IsSigned: isSigned, IsProblem: true}
	answered := fmt.Sprintf("%s answered %d", op, outcome.Status)
	switch {
	case err != nil:
		p.Finding = err.Error()
	case p.IsRefused() && !isSigned:
		p.Finding = answered + ", as no credential was sent"
		p.IsProblem = false
	case outcome.Status == http.StatusNotFound:
		p.BaseURL = likelyBaseURL(summary)
		p.Finding = answered + adviceOnBase(summary, p.BaseURL)
	case outcome.Status/100 == 2 && isUnexpectedPage(op, outcome):
		p.BaseURL = likelyBaseURL(summary)
		p.Finding = answered + " with a web page" + adviceOnBase(summary, p.BaseURL)
	case outcome.Status/100 != 2:
		p.Finding = strings.Join(append([]string{answered}, outcome.Hints...), "; ")
	case isSigned:
		p.Finding = answered + " to a request with the credential"
		p.IsProblem = false
	default:
		p.Finding = answered + " without a credential"
		p.IsProblem = false
	}
	return p
}

func isUnexpectedPage(op *spec.Operation, outcome call.Outcome) bool {
	if outcome.Body.Kind != call.Text || !strings.Contains(outcome.Body.MediaType, "html") {
		return false
	}
	success := op.Detail().Success()
	return success == nil || success.Content.Preferred() == nil || !strings.Contains(success.Content.Preferred().Type, "html")
}

func adviceOnBase(summary api.Summary, likely string) string {
	if likely == "" {
		return fmt.Sprintf(", so the base URL %s may be wrong; pass --server-url with any path that goes before the spec's", summary.BaseURLs[0])
	}
	return fmt.Sprintf(", so the base URL %s is probably wrong; try --server-url %s", summary.BaseURLs[0], likely)
}

// likelyBaseURL returns another base URL on the same origin, or "": with the path that the spec's server has, or else
// with the version that the spec's own URL starts with.
func likelyBaseURL(summary api.Summary) string {
	inUse := summary.BaseURLs[0]
	origin := OriginOf(inUse)
	basePath := ""
	if declared, err := url.Parse(summary.Spec.Servers()[0]); err == nil {
		basePath = declared.Path
	}
	if own, err := url.Parse(summary.Spec.Bundle.Root.Location); err == nil && basePath == "" && OriginOf(own.String()) == origin {
		basePath = strings.TrimSuffix(regexp.MustCompile(`^/(api/)?(v\d[\w.]*/)?`).FindString(own.Path), "/")
	}
	if base, err := url.Parse(inUse); err != nil || base.Path == basePath || strings.Contains(basePath, "{") {
		return ""
	}
	return origin + basePath
}
