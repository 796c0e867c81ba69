package call

import (
	"net/http"

	"github.com/apishelf/apishelf/internal/call/auth"
	"github.com/apishelf/apishelf/internal/call/wire"
	"github.com/apishelf/apishelf/internal/openapi/spec"
)

// Supplied is what the client adds to a call by itself, and a tool therefore need not show.
type Supplied struct {
	plan        *auth.Plan
	certificate bool
}

// Supplied returns what a call to an operation is given. Forward holds the caller's own credentials, if any.
func (c *Client) Supplied(op *spec.Operation, forward http.Header) Supplied {
	return Supplied{c.planFor(op, forward), c.ClientCert != ""}
}

// Parameter reports whether a parameter is set by a credential, a configured header or HTTP itself.
// An argument for it is ignored.
func (s Supplied) Parameter(p *spec.Parameter) bool {
	return wire.IsAutomatic(p) || s.plan.Supplies(p.In, p.Name)
}

// Grant reports whether there is a credential for a security scheme.
func (s Supplied) Grant(grant spec.Grant) bool {
	if grant.Scheme.Type == spec.MutualTLS {
		return s.certificate
	}
	return s.plan.Has(grant)
}

// IsSigned reports whether the call has a credential.
func (s Supplied) IsSigned() bool { return s.certificate || s.plan.IsSigned() }
