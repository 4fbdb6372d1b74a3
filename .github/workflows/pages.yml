# Publishes the course as a static site. docs/static-site.md says how to switch it on.
name: Publish the course

on:
  workflow_dispatch:
  # To publish on every change as well, add:
  # push:
  #   branches: [main]

permissions:
  contents: read

concurrency:
  group: pages

jobs:
  build:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: pip install .
      - name: Export the site, with any lessons in lessons/
        run: |
          mkdir -p lessons
          anneal-lab --lessons lessons --export-site _site
      - uses: actions/upload-pages-artifact@v4

  deploy:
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
