# A tag such as v0.1.0 makes a draft release with the program and the VS Code extension for each platform.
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
          # The oldest Ubuntu on offer, so that the program runs with an older glibc.
          - { platform: linux-x64, os: ubuntu-24.04, program: foil }
          - { platform: linux-arm64, os: ubuntu-24.04-arm, program: foil }
          - { platform: darwin-x64, os: macos-26-intel, program: foil }
          - { platform: darwin-arm64, os: macos-26, program: foil }
          - { platform: win32-x64, os: windows-2025, program: foil.exe }
    runs-on: ${{ matrix.os }}
    env:
      PLATFORM: ${{ matrix.platform }}
      PROGRAM: ${{ matrix.program }}
      # Windows users then need no Visual C++ runtime.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with:
          node-version: 24
      - name: Build the program and the extension
        working-directory: editors/vscode
        run: |
          npm ci --ignore-scripts
          npm run package
      - name: Check that the program learns, and that the versions agree
        run: |
          "target/release/$PROGRAM" learn examples/family.foil | grep 'daughter(A, B) :-'
          version=$(node -p 'require("./editors/vscode/package.json").version')
          test "$("target/release/$PROGRAM" --version)" = "foil $version"
          test "$GITHUB_REF_TYPE" != tag || test "$GITHUB_REF_NAME" = "v$version"
      - name: Pack
        run: |
          mkdir packages "foil-$PLATFORM"
          cp -R "target/release/$PROGRAM" README.md CHANGELOG.md LICENSE-* docs examples "foil-$PLATFORM"
          tar -czf "packages/foil-$PLATFORM.tar.gz" "foil-$PLATFORM"
          mv "editors/vscode/foil-$PLATFORM.vsix" packages
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.platform }}
          path: packages

  publish:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v7
      - uses: actions/download-artifact@v8
        with:
          path: packages
          merge-multiple: true
      - name: Make a draft release
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          (cd packages && sha256sum foil-* >SHA256SUMS)
          gh release create "$GITHUB_REF_NAME" --draft --notes-file CHANGELOG.md packages/*
