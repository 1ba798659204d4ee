site_name: splendor
site_description: Monte Carlo balance studies of the board game Splendor, its expansions and sequels
strict: true
use_directory_urls: false # so that the pages open from a folder, with no server

nav:
  - Start here: index.md
  - Guides:
      - Balance my variant: balance.md
      - Understand the game: findings.md
      - Ask your own question: questions.md
      - Improve my play: improve.md
      - Write a bot: bots.md
      - Train a bot: expert.md
      - Train a policy of your own: environments.md
      - Run at scale: scale.md
  - The games:
      - The base game: rules.md
      - Expansions and Marvel: expansions.md
      - Splendor Duel: duel.md
      - Presets and house rules: house-rules.md
      - Your own cards and tiles: card-files.md
      - Cards with powers: powers.md
  - Reference:
      - Studies and their statistics: studies.md
      - The command line: command-line.md
      - Every command and flag: commands.md
      - Games and runs in Python: interface.md
      - Every function and class: reference.md
      - Stored formats: formats.md
      - Performance: performance.md
      - Upgrading: upgrading.md
      - Architecture: architecture.md

validation:
  omitted_files: warn
  unrecognized_links: warn
  anchors: warn

theme:
  name: material
  font: false
  features: [content.code.copy, navigation.sections]

markdown_extensions:
  - pymdownx.superfences
  - tables
  - toc:
      permalink: true

hooks:
  - tools/reference_pages.py

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          options:
            docstring_style: null
            filters: ["!^_"]
            heading_level: 3
            inherited_members: true
            merge_init_into_class: true
            separate_signature: true
            show_bases: false
            show_root_full_path: false
            show_root_heading: true
            show_source: false
