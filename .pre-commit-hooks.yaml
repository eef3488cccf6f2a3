# pre-commit passes no deleted files and stages nothing under --all-files,
# so both hooks always run and find the files themselves.
- id: taskdrift
  name: taskdrift
  description: Check task files and assignment files as they stand in the index
  entry: taskdrift check --staged --all
  language: rust
  always_run: true
  pass_filenames: false
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: "3.2.0"
- id: taskdrift-sync
  name: taskdrift sync
  description: Bring each tasks.json in line with its tasks.md
  entry: taskdrift sync --staged --all --fail-on-change
  language: rust
  always_run: true
  pass_filenames: false
  stages: [pre-commit, manual]
  minimum_pre_commit_version: "3.2.0"
