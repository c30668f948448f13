site_name: fingerpost
site_description: Measure whether a site's llms.txt really helps an agent, and keep it true in CI.
site_url: !ENV [DOCS_URL, "https://fingerpost.example/"]
strict: true
plugins: []
theme:
  name: readthedocs
  highlightjs: false
validation:
  anchors: warn
  omitted_files: warn
nav:
  - Start:
      - index.md
      - glossary.md
  - Without a key:
      - measure.md
      - improve.md
      - generate.md
      - contents.md
      - twins.md
      - check.md
      - logs.md
      - reports.md
      - study.md
  - With a model or an agent:
      - models.md
      - ablate.md
      - tasks.md
  - Background:
      - method.md
      - benchmarks.md
      - tested.md
  - Reference:
      - sites.md
      - cli.md
      - rules.md
      - config.md
      - json.md
      - architecture.md
