# From the repository's root: docker build -f deploy/Dockerfile -t apishelf .
FROM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN CGO_ENABLED=0 go build -trimpath -ldflags=-s -o /apishelf ./cmd/apishelf

FROM debian:13-slim
# git fetches the library sources; tini reaps the helper processes that it leaves.
RUN apt-get update \
 && apt-get install -y --no-install-recommends ca-certificates git tini \
 && rm -rf /var/lib/apt/lists/* \
 && useradd --uid 10001 --create-home apishelf \
 && install -d -o apishelf /cache
COPY --from=build /apishelf /usr/local/bin/apishelf
# A number, so that Kubernetes can verify runAsNonRoot.
USER 10001
WORKDIR /config
# Beyond loopback the server refuses to start without a token, OIDC or --no-auth.
ENV APISHELF_HOST=0.0.0.0 APISHELF_PORT=3000 APISHELF_CACHE_DIR=/cache
EXPOSE 3000
ENTRYPOINT ["tini", "--", "apishelf"]
