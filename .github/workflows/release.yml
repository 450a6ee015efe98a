# Builds a wheel and an archive for each system from one binary, tries both, and puts them into a draft release.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: ubuntu-24.04, target: x86_64-unknown-linux-gnu }
          - { runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu }
          - { runner: macos-15, target: aarch64-apple-darwin }
          - { runner: macos-15-intel, target: x86_64-apple-darwin }
          - { runner: windows-2022, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.runner }}
    env:
      ARCHIVE: imvar-${{ matrix.target }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.10"
      - uses: PyO3/maturin-action@v1
        with:
          target: ${{ matrix.target }}
          manylinux: 2_28
          args: --release --out wheel
      - name: Try the wheel
        run: |
          python -m pip install wheel/*.whl
          cd "$RUNNER_TEMP"
          imvar demo
          imvar plugin new knife --lang python
          imvar plugin check knife/knife.py
      - name: Make an archive of the wheel's binary
        run: |
          mkdir "$ARCHIVE" dist
          cp wheel/*.whl dist
          cp README.md LICENSE-* "$ARCHIVE"
          python -c 'import imvar, shutil, sys; shutil.copy(imvar.binary(), sys.argv[1])' "$ARCHIVE"
          "$ARCHIVE/imvar" --version
          if [ "$RUNNER_OS" = Windows ]; then
            7z a "dist/$ARCHIVE.zip" "$ARCHIVE"
          else
            tar --create --gzip --file "dist/$ARCHIVE.tar.gz" "$ARCHIVE"
          fi
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: dist

  release:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: dist
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" dist/* --repo "$GITHUB_REPOSITORY" --draft --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
