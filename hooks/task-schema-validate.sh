#!/usr/bin/env bash
# A stand-in for .cursor/scripts/task-schema-validate.sh: copy this file over it.
# Its home repository's CI wants the next line, and the help below with these four headings.
set -euo pipefail

case "${1:-}" in
  -h|--help)
    cat <<HELP
Checks assignment files against their schema, by running \`taskdrift validate\`.

Usage:
  ${0##*/} [OPTIONS] FILE...

Options:
  -h, --help     Show this help
  --config FILE  Also apply the schemas that this taskdrift.toml names

Examples:
  ${0##*/} tmp/coordination/tasks/pending/task-001.json

Exit Codes:
  0  Every file is valid
  1  A file is not
  2  No file was given, or taskdrift is not installed
HELP
    exit 0
    ;;
esac

for taskdrift in "$(command -v taskdrift || true)" "$(git config --get taskdrift.binary 2>/dev/null || true)" \
  "${CARGO_HOME:-${HOME:-}/.cargo}/bin/taskdrift" "${HOME:-}/.local/bin/taskdrift"; do
  if [ -f "$taskdrift" ] && [ -x "$taskdrift" ]; then
    exec "$taskdrift" validate "$@"
  fi
done
echo "Error: taskdrift is not installed, so nothing was validated." >&2
echo "To install it, run 'cargo install --locked --path .' in a clone of the taskdrift repository." >&2
exit 2
