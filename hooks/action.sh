#!/usr/bin/env bash
# The GitHub Action: gets a binary and the history that it needs, then runs the check once.
# Inputs come as INPUT_* variables. Written for the bash 3.2 of macOS.
set -euo pipefail

source_folder=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
temporary=${RUNNER_TEMP:-$(mktemp -d)}
program=taskdrift
if [ "${RUNNER_OS:-}" = Windows ]; then
  program=taskdrift.exe
  temporary=$(cygpath -u "$temporary")
fi

# annotate LEVEL MESSAGE. The message is escaped, since it may quote an input.
annotate() {
  local message=${2//'%'/%25}
  message=${message//$'\r'/%0D}
  echo "::$1 title=taskdrift::${message//$'\n'/%0A}"
}

# fail MESSAGE
fail() {
  annotate error "$1"
  is_explained=true
  exit 2
}

# Whatever else stops the script must not look like findings.
trap '[ $? = 0 ] || ${is_explained:-false} || fail "the Action stopped early; the log says why"' EXIT

# is_on NAME VALUE
is_on() {
  case "$2" in
    true | True | TRUE) return 0 ;;
    false | False | FALSE | "") return 1 ;;
    *) fail "the input $1 must be true or false, not '$2'" ;;
  esac
}

# Prints the SHA-256 of standard input.
sha256() {
  if command -v sha256sum >/dev/null; then sha256sum; else shasum -a 256; fi | cut -d ' ' -f 1
}

# Prints a name for everything that goes into the binary.
build_key() {
  local digest
  digest=$(cd "$source_folder" && find Cargo.toml Cargo.lock src schemas hooks docs/rules -type f -print0 |
    LC_ALL=C sort -z | xargs -0 cat | sha256)
  echo "taskdrift-$(uname -s)-$(uname -m)-${ImageOS:-any}-$digest"
}

# Prints the release target for this runner, if there is one.
release_target() {
  case "${RUNNER_OS:-}-${RUNNER_ARCH:-}" in
    Linux-X64) echo x86_64-unknown-linux-musl ;;
    Linux-ARM64) echo aarch64-unknown-linux-musl ;;
    macOS-X64) echo x86_64-apple-darwin ;;
    macOS-ARM64) echo aarch64-apple-darwin ;;
    Windows-X64) echo x86_64-pc-windows-msvc ;;
  esac
}

# Sets binary if the Action runs at its version's tag and that release has an archive for this runner.
download() {
  local tag target archive url folder=$temporary/taskdrift-release
  tag=v$(sed -n 's/^version = "\(.*\)".*/\1/p' "$source_folder/Cargo.toml" | head -n 1)
  target=$(release_target)
  if [ "${ACTION_REF:-}" != "$tag" ] || [ -z "$target" ]; then return; fi
  archive=taskdrift-$tag-$target.tar.gz
  url=$GITHUB_SERVER_URL/$ACTION_REPOSITORY/releases/download/$tag/$archive
  mkdir -p "$folder"
  if ! curl --fail --silent --location --retry 3 --max-time 300 --output "$folder/$archive" "$url"; then
    annotate notice "cannot download $archive, so taskdrift is built from source"
    return
  fi
  curl --fail --silent --location --retry 3 --max-time 60 --output "$folder/checksum" "$url.sha256" ||
    fail "cannot download the checksum of $archive, so it was not run"
  [ "$(sha256 <"$folder/$archive")" = "$(cut -d ' ' -f 1 "$folder/checksum")" ] ||
    fail "$archive does not match its checksum, so it was not run"
  (cd "$folder" && tar -xzf "$archive")
  binary=$folder/$program
}

# Sets binary, building it unless the cache has it.
build() {
  local folder
  folder=$temporary/taskdrift-build/$(build_key)
  binary=$folder/bin/$program
  if [ -x "$binary" ]; then return; fi
  command -v cargo >/dev/null || fail "cargo is needed to build taskdrift: install Rust, use a release tag, or set the input binary"
  # From its own folder, so that the toolchain file of the checked repository does not apply.
  (cd "$source_folder" && cargo install --locked --path . --root "$folder") || fail "taskdrift could not be built"
  echo "built=true" >>"$GITHUB_OUTPUT"
}

# Sets binary to an absolute path, since the check runs in another folder.
find_binary() {
  binary=${INPUT_BINARY:-}
  if [ -z "$binary" ]; then
    download
    if [ -z "$binary" ]; then build; fi
  elif [ -f "$binary" ]; then
    binary=$(cd "$(dirname "$binary")" && pwd)/$(basename "$binary")
  else
    binary=$(command -v -- "$binary") || fail "the input binary names '$INPUT_BINARY', which does not exist"
  fi
}

# In a container job the checkout has another owner, and actions/checkout trusts it only in its own step.
trust_checkout() {
  local top count=${GIT_CONFIG_COUNT:-0}
  top=$(pwd -P)
  while [ -n "$top" ] && [ ! -e "$top/.git" ]; do top=${top%/*}; done
  if [ -z "$top" ]; then return; fi
  export "GIT_CONFIG_KEY_$count=safe.directory" "GIT_CONFIG_VALUE_$count=$top" "GIT_CONFIG_COUNT=$((count + 1))"
}

# Runs git, and keeps its latest complaint in git_said.
try_git() {
  local said
  if said=$(git "$@" 2>&1 >/dev/null); then return 0; fi
  git_said=${said:-$git_said}
  return 1
}

has_merge_base() {
  git merge-base --end-of-options "$since" HEAD >/dev/null 2>&1
}

is_shallow() {
  [ "$(git rev-parse --is-shallow-repository 2>/dev/null)" = true ]
}

# actions/checkout brings one commit by default. The review rules read the history even with no base, so
# without this the verdict would depend on fetch-depth.
deepen() {
  local git_said="the remote is shallow too" fetch=(try_git fetch --quiet --no-tags --unshallow origin)
  if is_shallow; then "${fetch[@]}" "$(git rev-parse HEAD)" || "${fetch[@]}" || true; fi
  if is_shallow; then
    annotate notice "cannot deepen the shallow checkout, so findings that need its history may be missing. Set 'fetch-depth: 0' on actions/checkout. git: $git_said"
  fi
}

# Fetches the revision that since names, if the checkout lacks it. May change since.
fetch_base() {
  if has_merge_base; then return 0; fi
  try_git rev-parse HEAD || return 1
  local branch=${since#origin/} fetch=(try_git fetch --quiet --no-tags)
  if "${fetch[@]}" origin "+refs/heads/$branch:refs/remotes/origin/$branch"; then
    since=origin/$branch
  elif "${fetch[@]}" --end-of-options origin "$since"; then
    since=$(git rev-parse FETCH_HEAD)
  else
    return 1
  fi
  git_said="the two share no history"
  has_merge_base
}

# Sets since to the event's base, or to nothing. Sets head to a pull request's last commit, unless HEAD merges that.
take_base_from_event() {
  local commits parents
  commits=$("$binary" github-base "${GITHUB_EVENT_PATH:-}" 2>/dev/null || true)
  read -r since head <<<"$commits"
  # The checkout of a pull request is a merge into the base branch, which may have moved on since the event.
  parents=$({ git cat-file commit HEAD 2>/dev/null || true; } | sed -n '/^$/,$d; s/^parent //p' | tr '\n' ' ')
  if [ -n "$head" ] && [ "${parents#* }" = "$head " ]; then
    since=${parents%% *}
    head=
  fi
}

# By default pull_request_target checks out the default branch, where the pull request has changed nothing.
require_pull_request() {
  if [ -z "$head" ] || git merge-base --is-ancestor --end-of-options "$head" HEAD 2>/dev/null; then return; fi
  if [ "${GITHUB_EVENT_NAME:-}" = pull_request_target ] || [ "$(git rev-parse HEAD 2>/dev/null)" = "$since" ]; then
    fail "the checkout does not hold the pull request, so nothing of it would be checked"$'\n'"Run on pull_request, or give actions/checkout the ref refs/pull/NUMBER/merge"
  fi
}

# Sets since to a revision that shares history with HEAD, or to nothing.
find_base() {
  local is_automatic=false git_said="" head="" has_base=true
  since=${INPUT_SINCE:-}
  # origin/ is what is left of origin/BASE_REF outside a pull request.
  if [ "$since" = auto ] || [ "$since" = origin/ ]; then
    is_automatic=true
    take_base_from_event
  fi
  # The first push of a branch has a base of all zeros.
  if [[ $since =~ ^0{40,}$ ]]; then since=; fi
  if [ -z "$since" ]; then
    if $is_automatic; then annotate notice "this event has no base, so everything is checked"; fi
    return
  fi
  fetch_base || has_base=false
  require_pull_request
  if ! $has_base; then
    local trouble="cannot find or fetch the merge base with '$since'"
    $is_automatic || fail "$trouble. git: $git_said"$'\n'"If the checkout is shallow, set 'fetch-depth: 0' on actions/checkout. Give since as auto, origin/BRANCH or a commit"
    annotate notice "$trouble, so everything is checked. git: $git_said"
    since=
  fi
}

# Runs the binary. Trouble with the run becomes an annotation too.
run_binary() {
  local status=0 line complaints=$temporary/taskdrift-stderr
  "$binary" "$@" 2>"$complaints" || status=$?
  cat "$complaints" >&2
  sed -n 's/^warning: //p' "$complaints" | while read -r line; do annotate warning "$line"; done
  is_explained=true
  if [ "$status" -le 1 ]; then exit "$status"; fi
  fail "taskdrift could not run (exit $status)"$'\n'"$(sed '/^::/d; s/^error: //' "$complaints")"
}

check() {
  local arguments=(check --format github) line
  if is_on strict "${INPUT_STRICT:-}"; then arguments+=(--strict); fi
  if [ -n "${INPUT_HINTS:-}" ]; then
    if is_on hints "$INPUT_HINTS"; then arguments+=(--hints); else arguments+=(--no-hints); fi
  fi
  if ! is_on allow-empty "${INPUT_ALLOW_EMPTY:-}"; then arguments+=(--deny-empty); fi
  if [ -n "${INPUT_CONFIG:-}" ]; then arguments+=("--config=$INPUT_CONFIG"); fi
  if [ -n "${INPUT_SARIF_FILE:-}" ]; then arguments+=("--sarif-file=$INPUT_SARIF_FILE"); fi
  find_binary
  cd -- "${INPUT_WORKING_DIRECTORY:-.}" 2>/dev/null || fail "the working-directory '$INPUT_WORKING_DIRECTORY' does not exist"
  trust_checkout
  deepen
  find_base
  if [ -n "$since" ]; then arguments+=("--since=$since"); fi
  if is_on new-only "${INPUT_NEW_ONLY:-}"; then
    if [ -n "$since" ]; then
      arguments+=(--new-only)
    else
      annotate notice "new-only has no base, so every finding counts"
    fi
  fi
  arguments+=(--)
  while read -r line; do
    line=${line%$'\r'}
    if [ -n "$line" ]; then arguments+=("$line"); fi
  done <<<"${INPUT_PATHS:-}"
  run_binary "${arguments[@]}"
}

if [ "${1:-}" = cache-key ]; then
  echo "key=$(build_key)" >>"$GITHUB_OUTPUT"
else
  check
fi
