#!/bin/sh
# A stand-in for .cursor/scripts/task-schema-validate.sh: copy this file over it.
for taskdrift in "$(command -v taskdrift)" "${CARGO_HOME:-$HOME/.cargo}/bin/taskdrift" "$HOME/.local/bin/taskdrift"; do
  if [ -f "$taskdrift" ] && [ -x "$taskdrift" ]; then
    exec "$taskdrift" validate "$@"
  fi
done
echo "Error: taskdrift is not installed, so nothing was validated." >&2
echo "To install it, run 'cargo install --locked --path .' in a clone of the taskdrift repository." >&2
exit 2
