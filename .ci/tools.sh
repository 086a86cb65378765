# shellcheck shell=bash
# Installs the outside programs that the checks run, once, and puts them on PATH.

packages=(
  actionlint=1.7.12
  code-server=4.114.0
  lua-language-server=3.17.1
  nvim=0.12.2
  postgresql=18
  selene=0.29.0
  shellcheck=0.11.0
  stylua=2.5.2
  swi-prolog=9.2.9
)

if ((EUID == 0)); then
  # Not under /root, because PostgreSQL then runs as another user.
  cache=${FOIL_CI_CACHE:-/var/cache/foil-ci}
else
  cache=${FOIL_CI_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/foil-ci}
fi
tools=$cache/tools

die() {
  echo "$1" >&2
  exit 1
}

# install_packages FOLDER PACKAGE...
install_packages() {
  local prefix=$1
  shift
  # The list is written last, so an interrupted install is done again.
  if [[ ! -f $prefix/packages || $(<"$prefix/packages") != "$*" ]]; then
    command -v micromamba >/dev/null || die "Install micromamba first. It fetches the editors, linters and databases."
    rm -rf "$prefix"
    (umask 022 && micromamba create --quiet --yes --prefix "$prefix" --override-channels --channel conda-forge "$@")
    echo "$*" >"$prefix/packages"
  fi
}

install_tools() {
  install_packages "$tools" "${packages[@]}"
  export PATH=$tools/bin:$PATH
}

install_chromium() {
  command -v chromium >/dev/null && return
  command -v apt-get >/dev/null || die "Install Chromium first, as 'chromium' on PATH."
  local apt=(env DEBIAN_FRONTEND=noninteractive apt-get --quiet --yes)
  ((EUID == 0)) || apt=(sudo "${apt[@]}")
  "${apt[@]}" update
  "${apt[@]}" install --no-install-recommends chromium fonts-dejavu-core
}
