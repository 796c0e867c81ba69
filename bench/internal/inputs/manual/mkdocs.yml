site_name: Manual
markdown_extensions:
  - pymdownx.snippets:
      base_path:
        - samples
nav:
«range .Steps»  - Page «.»: part-0/page-«.».md
«end»
