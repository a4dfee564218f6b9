# Publishes the static site, and the manual under manual/.
# In the repository's settings, set the source of Pages to GitHub Actions.
name: Pages

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read
  pages: read

concurrency:
  group: pages

jobs:
  build:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: python -m pip install ".[docs,teach]"
      - id: pages
        uses: actions/configure-pages@v5
      - run: rps-widgets site _site --url "$SITE_URL" --manual manual/
        env:
          SITE_URL: ${{ steps.pages.outputs.base_url }}
      - run: sphinx-build --fail-on-warning --doctree-dir build/doctrees docs _site/manual
      - uses: actions/upload-pages-artifact@v3

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v4
