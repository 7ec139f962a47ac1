name: release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  pack:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    env:
      CHROMIUM: /usr/bin/google-chrome
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Check that the tag is the manifest's version
        run: |
          version=v$(jq -r .version manifest.json)
          [ "$GITHUB_REF_NAME" = "$version" ] || { echo "::error::The tag must be $version." && exit 1; }
      - uses: actions/setup-go@v6
        with:
          go-version: "1.26"
          check-latest: true
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - name: Pack, and test that very tarball
        run: |
          REPEAT_GUARD_TARBALL=$(scripts/pack)
          export REPEAT_GUARD_TARBALL
          scripts/test
      - uses: actions/upload-artifact@v4
        with:
          name: tarball
          path: dist/*.tgz
          if-no-files-found: error

  # Only this job may write, and it runs none of the project's dependencies.
  attach:
    needs: pack
    runs-on: ubuntu-latest
    permissions:
      contents: write
    env:
      GH_TOKEN: ${{ github.token }}
      GH_REPO: ${{ github.repository }}
    steps:
      - uses: actions/download-artifact@v5
        with:
          name: tarball
      - name: Attach the tarball to the tag's release
        run: |
          sha256sum -- *.tgz >SHA256SUMS
          gh release view "$GITHUB_REF_NAME" >/dev/null 2>&1 ||
            gh release create "$GITHUB_REF_NAME" --verify-tag --notes \
              "The tarball needs no Go: see [the README]($GITHUB_SERVER_URL/$GH_REPO/tree/$GITHUB_REF_NAME#readme) and [what changed]($GITHUB_SERVER_URL/$GH_REPO/blob/$GITHUB_REF_NAME/CHANGELOG.md)."
          gh release upload "$GITHUB_REF_NAME" ./*.tgz SHA256SUMS --clobber
