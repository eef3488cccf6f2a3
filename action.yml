name: taskdrift
description: Check task lists against their past, their code, their requirements and their tasks.json
branding:
  icon: check-square
  color: green

inputs:
  paths:
    description: What to check, one path a line. The default is the whole repository.
    default: ""
  working-directory:
    description: The folder that paths, config and sarif-file are relative to
    default: "."
  since:
    description: Check only what was touched since the merge base with this revision, or with `auto` since the event's base
    default: ""
  new-only:
    description: With since, let through the findings that the base has too
    default: "false"
  strict:
    description: Fail on warnings too
    default: "false"
  hints:
    description: With `true`, also show hints. With `false`, leave them out even when strict is on
    default: ""
  config:
    description: A configuration file to read instead of taskdrift.toml
    default: ""
  sarif-file:
    description: Also write a SARIF report to this file, of all findings whatever the base
    default: ""
  allow-empty:
    description: Pass when the repository has no spec folder and no assignment file
    default: "false"
  binary:
    description: A taskdrift binary to use, instead of downloading or building one
    default: ""

outputs:
  errors:
    description: The number of errors
    value: ${{ steps.check.outputs.errors }}
  warnings:
    description: The number of warnings
    value: ${{ steps.check.outputs.warnings }}
  specs:
    description: The number of specs that were checked
    value: ${{ steps.check.outputs.specs }}

runs:
  using: composite
  steps:
    - name: Name the build cache
      id: cache
      if: inputs.binary == ''
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/hooks/action.sh" cache-key

    - name: Restore an earlier build
      if: inputs.binary == ''
      uses: actions/cache/restore@8b402f58fbc84540c8b491a91e594a4576fec3d7 # v5.0.2
      with:
        path: ${{ runner.temp }}/taskdrift-build
        key: ${{ steps.cache.outputs.key }}

    - name: Check
      id: check
      shell: bash
      env:
        ACTION_REPOSITORY: ${{ github.action_repository }}
        ACTION_REF: ${{ github.action_ref }}
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_WORKING_DIRECTORY: ${{ inputs.working-directory }}
        INPUT_SINCE: ${{ inputs.since }}
        INPUT_NEW_ONLY: ${{ inputs.new-only }}
        INPUT_STRICT: ${{ inputs.strict }}
        INPUT_HINTS: ${{ inputs.hints }}
        INPUT_CONFIG: ${{ inputs.config }}
        INPUT_SARIF_FILE: ${{ inputs.sarif-file }}
        INPUT_ALLOW_EMPTY: ${{ inputs.allow-empty }}
        INPUT_BINARY: ${{ inputs.binary }}
      run: bash "$GITHUB_ACTION_PATH/hooks/action.sh"

    # Saved by its own step, because a failed check would otherwise throw the build away.
    - name: Save the build
      if: always() && steps.check.outputs.built == 'true'
      uses: actions/cache/save@8b402f58fbc84540c8b491a91e594a4576fec3d7 # v5.0.2
      with:
        path: ${{ runner.temp }}/taskdrift-build
        key: ${{ steps.cache.outputs.key }}
