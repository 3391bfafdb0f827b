- id: numhg
  name: Check the numbers in headlines
  description: Checks each changed story against its own headline.
  entry: numhg check
  language: python
  files: (?i)\.(md|markdown|mdx|html?|docx)$
  exclude: (?i)(^|/)(readme|changelog|contributing|license)\.
  require_serial: true # one process loads the models once
