# docker build -t weir .
# docker run -e WEIR_PASSWORD=... -p 7432:7432 -p 127.0.0.1:7480:7480 -v weir-data:/data weir
FROM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN CGO_ENABLED=0 go build -trimpath -ldflags=-w -o /image/bin/weir ./cmd/weir \
 && mkdir /image/empty && cp /etc/ssl/certs/ca-certificates.crt /image/

# The binary is static and carries its own time zones. The certificates are for targets that use TLS.
FROM scratch
COPY --from=build /image/bin /bin
COPY --from=build /image/ca-certificates.crt /etc/ssl/certs/
COPY --from=build --chown=65532:65532 /image/empty /data
COPY --from=build --chown=65532:65532 /image/empty /var/lib/weir/export
COPY --from=build --chown=65532:65532 /image/empty /tmp
USER 65532:65532
ENV PATH=/bin WEIR_DATA=/data WEIR_LISTEN=:7432 WEIR_HTTP=:7480
VOLUME /data
EXPOSE 7432 7480
HEALTHCHECK --interval=10s --timeout=5s --start-period=2m CMD ["weir", "health"]
ENTRYPOINT ["weir"]
CMD ["serve"]
