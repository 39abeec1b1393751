# shellcheck shell=bash
# Fetches, by package name, what the browser build needs beside Debian's own packages. All of it goes into
# build/web-tools/, and is fetched once. ./dev sources this file.

tools=${build:?}/web-tools

# conda_packages FOLDER PACKAGE...
conda_packages() {
  local folder=$tools/$1
  shift
  [[ $(cat "$folder/wanted" 2>/dev/null) != "$*" ]] || return 0
  if ! command -v micromamba >/dev/null; then
    say "this needs micromamba, to install $* from conda-forge. It is one program with no dependencies:"
    say "see \"Micromamba Installation\" in mamba's documentation, or run \`conda install micromamba\`, and put it on your PATH."
    exit 2
  fi
  say "installing from conda-forge: $*"
  rm -rf "$folder"
  micromamba create --yes --quiet --prefix "$folder" --override-channels --channel conda-forge "$@" >&2 || exit 2
  echo "$*" >"$folder/wanted"
}

use_emscripten() {
  conda_packages emscripten emscripten=4.0.9
  export PATH=$PATH:$tools/emscripten/bin EMSDK_PYTHON=$tools/emscripten/bin/python
}

# debian_sources PACKAGE...: unpacks each into build/web-tools/sources/PACKAGE. It asks the Debian mirror that
# the system uses, with lists of its own, so it needs no root and changes none of apt's settings.
debian_sources() {
  local package missing=() state=$tools/apt
  for package; do [[ -d $tools/sources/$package ]] || missing+=("$package"); done
  ((${#missing[@]})) || return 0
  say "fetching Debian's sources of: ${missing[*]}"
  rm -rf "$state"
  mkdir -p "$state"/{lists/partial,parts,download} "$tools/sources"
  # shellcheck disable=SC2016  # these are apt's variables
  apt-get indextargets --format 'deb-src [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $(REPO_URI) $(RELEASE) main' \
    'Origin: Debian' 'Component: main' | sort -u >"$state/sources.list"
  if [[ ! -s $state/sources.list ]]; then
    say "apt knows no Debian mirror. The browser build needs Debian; there, run apt-get update first."
    exit 2
  fi
  local apt=(apt-get -qq -o "Dir::Etc::SourceList=$state/sources.list" -o "Dir::Etc::SourceParts=$state/parts"
    -o "Dir::State::Lists=$state/lists" -o "Dir::Cache=$state" -o "APT::Sandbox::User=$(id -un)")
  (cd "$state/download" && "${apt[@]}" update && "${apt[@]}" source --download-only --only-source "${missing[@]}") >&2 || exit 2
  for package in "${missing[@]}"; do
    dpkg-source --no-check --extract "$state/download/${package}_"*.dsc "$state/$package" >/dev/null || exit 2
    mv "$state/$package" "$tools/sources/$package"
  done
  rm -rf "$state"
}

# Installs the packages of web/package.json, with the system's Node.js if it has one.
use_node_packages() {
  if ! command -v npm >/dev/null; then
    conda_packages node nodejs
    export PATH=$PATH:$tools/node/bin
  fi
  [[ ! ${root:?}/web/node_modules/.package-lock.json -nt $root/web/package-lock.json ]] || return 0
  say "installing the npm packages of web/package.json"
  npm ci --prefix "$root/web" --ignore-scripts --no-audit --no-fund --loglevel=error >&2 || exit 2
}

use_actionlint() {
  ! command -v actionlint >/dev/null || return 0
  conda_packages actionlint actionlint
  export PATH=$PATH:$tools/actionlint/bin
}
