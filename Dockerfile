# docker build -t weir .
# docker run -e WEIR_PASSWORD=... -p 7432:7432 -v weir-data:/data weir
FROM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN CGO_ENABLED=0 go build -trimpath -o /image/bin/weir ./cmd/weir \
 && mkdir /image/data /image/tmp

# The binary is static and carries its own time zones.
FROM scratch
COPY --from=build /image/bin /bin
COPY --from=build --chown=65532:65532 /image/data /data
COPY --from=build --chown=65532:65532 /image/tmp /tmp
USER 65532:65532
ENV PATH=/bin WEIR_DATA=/data WEIR_LISTEN=:7432 WEIR_HTTP=:7480
VOLUME /data
EXPOSE 7432 7480
ENTRYPOINT ["weir"]
CMD ["serve"]
