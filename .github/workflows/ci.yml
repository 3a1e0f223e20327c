# Checks every change. A tag `vVERSION` is also built, tested, published and signed; CONTRIBUTING.md has the settings.
name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  schedule:
    # Advisories appear without a commit.
    - cron: "17 4 * * 1"

permissions:
  contents: read

jobs:
  test:
    if: github.event_name != 'schedule'
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: rustup toolchain install "$(make --silent rust-version)" --component clippy,rustfmt
      - run: rustup default "$(make --silent rust-version)"
      # Real packets need root.
      - run: sudo --preserve-env env "PATH=$PATH" "HOME=$HOME" .ci/run

  advisories:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: make advisories

  release:
    if: github.ref_type == 'tag'
    needs: [test, advisories]
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    permissions:
      contents: write
      # The identity with which cosign signs.
      id-token: write
    env:
      IMAGE: ${{ vars.IMAGE }}
      CHARTS: ${{ vars.CHARTS }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
          # `cargo install --git` cannot read a shallow clone.
          fetch-depth: 0
      - name: Check the tag and the settings
        run: |
          version=$(make --silent version)
          test "$GITHUB_REF_NAME" = "v$version" || { echo "Cargo.toml has the version $version" >&2; exit 1; }
          : "${IMAGE:?set the repository variable IMAGE}" "${CHARTS:?set the repository variable CHARTS}"
          echo "VERSION=$version" >> "$GITHUB_ENV"
          echo "FILES=dist/openstack-cloud-controller-manager-$version" >> "$GITHUB_ENV"
          tests/python -m lab programs >> "$GITHUB_PATH"
          tests/python -m lab release-programs >> "$GITHUB_PATH"
      - run: rustup default "$(make --silent rust-version)"
      - run: make release "IMAGE=$IMAGE"
      - run: make test-release
      - name: Start the image
        run: |
          skopeo --insecure-policy copy "oci-archive:$FILES.oci.tar" docker-daemon:localhost/candidate:latest
          docker run --rm --network none localhost/candidate --version
      - name: Log in
        env:
          REGISTRY_USER: ${{ secrets.REGISTRY_USER }}
          REGISTRY_PASSWORD: ${{ secrets.REGISTRY_PASSWORD }}
        # All of the programs below read the file that this writes.
        run: |
          : "${REGISTRY_USER:?set this secret}" "${REGISTRY_PASSWORD:?set this secret}"
          for registry in "${IMAGE%%/*}" "${CHARTS%%/*}"; do
            crane auth login "$registry" --username "$REGISTRY_USER" --password-stdin <<< "$REGISTRY_PASSWORD"
          done
      - name: Publish and sign the image
        run: |
          skopeo --insecure-policy copy --all --digestfile digest "oci-archive:$FILES.oci.tar" "docker://$IMAGE:$VERSION"
          cosign sign --yes --recursive "$IMAGE@$(cat digest)"
          cosign attest --yes --type cyclonedx --predicate "$FILES.cdx.json" "$IMAGE@$(cat digest)"
      - name: Publish and sign the chart
        run: |
          helm push "$FILES.tgz" "oci://$CHARTS"
          chart=$CHARTS/openstack-cloud-controller-manager
          cosign sign --yes "$chart@$(crane digest "$chart:$VERSION")"
      - name: Publish the files, with signed checksums
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          cosign sign-blob --yes --bundle dist/SHA256SUMS.sigstore.json dist/SHA256SUMS
          awk -v version="$VERSION" '/^## / { is_wanted = $2 == version; next } is_wanted' CHANGELOG.md > notes.md
          gh release create "$GITHUB_REF_NAME" --verify-tag --notes-file notes.md dist/*
