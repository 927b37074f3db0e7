name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  modules:
    runs-on: ubuntu-24.04
    permissions:
      contents: read
      packages: write
      id-token: write
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: oras-project/setup-oras@v1
      - uses: sigstore/cosign-installer@v4.0.0
        with:
          # Kubewarden reads only the older signature format, whose flag cosign 3.1 deprecates.
          cosign-release: v3.0.4
      - name: Install Rust
        run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - name: Check that the tag is the version
        run: test "$GITHUB_REF_NAME" = "v$(cargo pkgid --package tidegate | sed 's/.*[@#]//')"
      - run: make test
      - name: Push to the registry of release.yml
        env:
          USERNAME: ${{ secrets.REGISTRY_USERNAME || github.actor }}
          PASSWORD: ${{ secrets.REGISTRY_PASSWORD || github.token }}
        run: |
          host=$(sed -n 's|^registry: *\([^/]*\).*|\1|p' release.yml)
          oras login "$host" --username "$USERNAME" --password-stdin <<< "$PASSWORD"
          make --silent push > dist/digests.txt
      - name: Sign with the workflow's identity, in the format that Kubewarden reads
        run: xargs -n 1 cosign sign --yes --new-bundle-format=false --use-signing-config=false < dist/digests.txt
      - run: helm package charts/tidegate --destination dist
      - uses: anchore/sbom-action@v0
        with:
          file: Cargo.lock
          format: spdx-json
          output-file: dist/tidegate.spdx.json
          upload-artifact: false
          upload-release-assets: false
      - uses: actions/upload-artifact@v4
        with:
          name: modules
          path: dist

  command-line:
    strategy:
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm, macos-15]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Install Rust
        run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - name: Build
        run: |
          cargo build --release --locked --package tidegate
          tar -czf "tidegate-$GITHUB_REF_NAME-$(rustc --print host-tuple).tar.gz" LICENSE -C target/release tidegate
      - uses: actions/upload-artifact@v4
        with:
          name: command-line-${{ matrix.runner }}
          path: tidegate-*.tar.gz

  publish:
    needs: [modules, command-line]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
      id-token: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          merge-multiple: true
      - uses: sigstore/cosign-installer@v4.0.0
      - name: Sign the checksums and publish
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          sha256sum -- * > "$RUNNER_TEMP/SHA256SUMS"
          mv "$RUNNER_TEMP/SHA256SUMS" .
          cosign sign-blob --yes --bundle SHA256SUMS.sigstore.json SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --generate-notes -- *
