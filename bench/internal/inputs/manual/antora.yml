name: manual
title: Manual
version: true
asciidoc:
  attributes:
    samples: ../samples
«range .Steps»    step-«.»-url: https://example.com/steps/«.»
«end»
