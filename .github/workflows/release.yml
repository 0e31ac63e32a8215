name: Test and release

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

env:
  DENO_VERSION: 2.9.6

defaults:
  run:
    shell: bash

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - uses: denoland/setup-deno@v2
        with:
          deno-version: ${{ env.DENO_VERSION }}
      - uses: actions/setup-python@v5
        id: python
        with:
          python-version: "3.13"
      - run: python -m pip install nbformat ipython ruff jupytext nbstripout
      - run: deno fmt --check && deno lint && deno check main.ts lib/
      # Once a Python is named, the tests that it judges cannot be skipped.
      - run: deno task test
        env:
          NB_EDIT_PYTHON: ${{ steps.python.outputs.python-path }}
      - if: runner.os == 'Linux'
        run: deno task package && deno task manifests && deno test -A --no-check tests/distribution/npm.ts
      - if: runner.os == 'Windows'
        run: deno task bundle && deno test -A --no-check tests/distribution/windows.ts

  build:
    if: github.ref_type == 'tag'
    needs: test
    strategy:
      matrix:
        include:
          - { target: x86_64-unknown-linux-gnu, os: ubuntu-latest }
          - { target: aarch64-unknown-linux-gnu, os: ubuntu-24.04-arm }
          - { target: x86_64-apple-darwin, os: macos-15-intel }
          - { target: aarch64-apple-darwin, os: macos-latest }
          - { target: x86_64-pc-windows-msvc, os: windows-latest, suffix: .exe }
          - { target: aarch64-pc-windows-msvc, os: windows-11-arm, suffix: .exe }
    runs-on: ${{ matrix.os }}
    env:
      NB_EDIT_EXECUTABLE: dist/nb-edit-${{ matrix.target }}${{ matrix.suffix }}
    steps:
      - uses: actions/checkout@v4
      - uses: denoland/setup-deno@v2
        with:
          deno-version: ${{ env.DENO_VERSION }}
      - run: deno task compile ${{ matrix.target }}
      - name: The tag names this version
        run: test "$("$NB_EDIT_EXECUTABLE" --version)" = "nb-edit ${GITHUB_REF_NAME#v}"
      - name: Smoke test
        run: deno test -A --no-check --filter "the standalone executable" tests/distribution/checks.ts
      - run: mv dist/SHA256SUMS "dist/${{ matrix.target }}.sha256"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: |
            dist/nb-edit-${{ matrix.target }}*
            dist/*.sha256

  bundle:
    if: github.ref_type == 'tag'
    needs: test
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: denoland/setup-deno@v2
        with:
          deno-version: ${{ env.DENO_VERSION }}
      - run: deno task mcpb && deno task manifests
      # Among a release's many files, Gemini CLI takes the one whose name starts with its platform.
      - working-directory: dist
        run: |
          for platform in darwin linux win32; do cp nb-edit-gemini.tar.gz "$platform.nb-edit-gemini.tar.gz"; done
          sha256sum -- nb-edit.mcpb nb-edit-claude-code.tar.gz *.nb-edit-gemini.tar.gz server.json > bundle.sha256
      - uses: actions/upload-artifact@v4
        with:
          name: bundle
          path: |
            dist/nb-edit.mcpb
            dist/nb-edit-claude-code.tar.gz
            dist/*.nb-edit-gemini.tar.gz
            dist/server.json
            dist/bundle.sha256

  try-bundle:
    needs: bundle
    strategy:
      matrix:
        os: [ubuntu-latest, macos-latest, macos-15-intel, windows-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - uses: denoland/setup-deno@v2
        with:
          deno-version: ${{ env.DENO_VERSION }}
      - uses: actions/download-artifact@v4
        with:
          name: bundle
          path: dist
      - run: deno test -A --no-check tests/distribution/mcpb.ts
        env:
          NB_EDIT_MCPB: ${{ github.workspace }}/dist/nb-edit.mcpb

  # The plugins start the npm package, so that is published first.
  release:
    needs: npm
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: cat -- *.sha256 > SHA256SUMS && sha256sum --check SHA256SUMS && rm -- *.sha256
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --verify-tag --generate-notes ./*
        env:
          GH_TOKEN: ${{ github.token }}

  jsr:
    needs: [build, try-bundle]
    runs-on: ubuntu-latest
    permissions:
      contents: read
      id-token: write
    steps:
      - uses: actions/checkout@v4
      - uses: denoland/setup-deno@v2
        with:
          deno-version: ${{ env.DENO_VERSION }}
      - run: deno publish

  npm:
    needs: [build, try-bundle]
    runs-on: ubuntu-latest
    permissions:
      contents: read
      id-token: write
    steps:
      - uses: actions/checkout@v4
      - uses: denoland/setup-deno@v2
        with:
          deno-version: ${{ env.DENO_VERSION }}
      # Its npm can publish as a trusted publisher, with no stored token.
      - uses: actions/setup-node@v4
        with:
          node-version: 24
      - run: deno task package
      # The first version is published by hand, and npm refuses a version that it has.
      - run: |
          package="$(jq -r '.name + "@" + .version' deno.json)"
          if [ -n "$(npm view "$package" version 2>/dev/null)" ]; then
            echo "$package is published already."
          else
            npm publish ./dist/nb-edit.tgz --provenance
          fi

  # The registry reads mcpName from the published npm package.
  registry:
    needs: npm
    runs-on: ubuntu-latest
    permissions:
      contents: read
      id-token: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: bundle
      - run: gh release download --repo modelcontextprotocol/registry --pattern mcp-publisher_linux_amd64.tar.gz
        env:
          GH_TOKEN: ${{ github.token }}
      - run: tar -xzf mcp-publisher_linux_amd64.tar.gz mcp-publisher
      - run: ./mcp-publisher login github-oidc && ./mcp-publisher publish
