package config

import (
	"testing"

	"github.com/apishelf/apishelf/internal/fixture"
)

func TestClientIsSharedOnlyForTheSameCertificates(t *testing.T) {
	settings := fixture.Must(Load(nil))
	if fixture.Must(settings.Client(API{Name: "shop"})) != fixture.Must(settings.Client(API{Name: "wiki"})) {
		t.Error("two APIs without certificates have a client each")
	}
	if _, err := settings.Client(API{ClientCert: "absent.pem"}); err == nil {
		t.Error("an API with a certificate got the client of those without one")
	}
}
