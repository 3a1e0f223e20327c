# docker buildx build --platform linux/amd64,linux/arm64 --tag REPOSITORY:TAG --push .

# For a pod that starts the controller through a shell, name a base that has one.
ARG BASE=scratch
ARG BUILDER=docker.io/library/rust:1.95-bookworm

FROM ${BUILDER} AS builder
WORKDIR /src
COPY Cargo.toml Cargo.lock Makefile ./
COPY src src
RUN make image-files IMAGE_FILES=/out

FROM ${BASE}
COPY --from=builder /out/root/ /
# The Go controller's pods start it from /bin, and OpenShift's from /usr/bin. Links to a third
# place work whether or not the base makes those two one directory.
COPY --from=builder /out/link/ /bin/
COPY --from=builder /out/link/ /usr/bin/
# No USER, as in the Go controller's image: a pod without runAsUser may mount files that only root can read.
# The chart and the manifests set runAsUser.
ENTRYPOINT ["/bin/openstack-cloud-controller-manager"]
