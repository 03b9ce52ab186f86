# The runner builds this with plain `docker build`, which on older hosts is not BuildKit.
ARG BUILDER=docker.io/library/golang:1.26

FROM ${BUILDER} AS build
ENV CGO_ENABLED=0
WORKDIR /src
COPY . .
RUN ["/usr/local/go/bin/go", "build", "-trimpath", "-ldflags=-s -w", "-o", "/crdgate", "."]

FROM scratch
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/ca-certificates.crt
COPY --from=build /crdgate /crdgate
# No USER, since only root is sure to reach the runner's mounts. No shell, which would drop INPUT_GITHUB-TOKEN for its hyphen.
ENTRYPOINT ["/crdgate"]
CMD ["action"]
