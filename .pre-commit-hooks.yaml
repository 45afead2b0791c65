- id: cleargraph-check
  name: cleargraph check
  description: Check each changed item's file by itself. Needs no server.
  entry: cleargraph check
  language: python
  files: '(^|/)clear/(ontology/(concepts|relations|entities)/([^./][^/]*/)*|knowledge/(facts|lessons|negatives)/)[^./][^/]*\.json$'

- id: cleargraph-validate
  name: cleargraph validate
  description: Validate the whole ontology. Starts the private server if it is not running.
  # The command is among the arguments, so that a configuration can put -C before it.
  entry: cleargraph
  args: [validate]
  language: python
  pass_filenames: false
  # A commit that only deletes files matches no pattern, and is the likeliest to break a reference.
  always_run: true
