# The compiler runs on the builder's own platform, whatever the image's is.
FROM --platform=$BUILDPLATFORM golang:1.26-bookworm AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG TARGETARCH
RUN --mount=type=cache,target=/root/.cache/go-build \
    go run ./cmd/lakesql/internal/release -platforms "linux/$TARGETARCH" -out /dist
# One directory holds the whole image, since COPY keeps the modes of what is inside one.
WORKDIR /image
RUN mkdir -p etc/ssl/certs usr/local/bin usr/share/doc/lakesql /unpacked \
 && mkdir -m 1777 tmp lake \
 && tar -xzf /dist/lakesql-*.tar.gz --strip-components 1 -C /unpacked \
 && cp /unpacked/lakesql usr/local/bin/ \
 && cp /unpacked/LICENSE /unpacked/THIRD-PARTY-NOTICES usr/share/doc/lakesql/ \
 && cp /etc/ssl/certs/ca-certificates.crt etc/ssl/certs/ \
 && echo 'lakesql:x:65532:65532::/tmp:/sbin/nologin' > etc/passwd \
 && echo 'lakesql:x:65532:' > etc/group

FROM scratch
LABEL org.opencontainers.image.title="lakesql" \
      org.opencontainers.image.description="Maintains Delta Lake and Iceberg tables without Spark" \
      org.opencontainers.image.licenses="Apache-2.0"
COPY --from=build /image /
ENV PATH=/usr/local/bin HOME=/tmp
USER 65532:65532
WORKDIR /lake
ENTRYPOINT ["/usr/local/bin/lakesql"]
