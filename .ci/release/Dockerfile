# The released image holds the very binaries of the archives, so nothing is compiled under emulation.
FROM scratch
ARG TARGETARCH
COPY ca-certificates.crt /etc/ssl/certs/ca-certificates.crt
COPY $TARGETARCH/crdgate /crdgate
ENTRYPOINT ["/crdgate"]
CMD ["action"]
