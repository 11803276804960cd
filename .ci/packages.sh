# Sourced by the project's scripts: `need PACKAGE...` installs the Debian packages that are missing.

# A linker, what a window and a software GPU load at run time, and what sound and gamepads build on.
TO_PLAY=(gcc libc6-dev libvulkan1 mesa-vulkan-drivers libegl1 libegl-mesa0 libgl1-mesa-dri
  libxkbcommon-x11-0 libxcursor1 libxi6 libx11-xcb1 libasound2-dev libudev-dev pkg-config)
# An X11 and a Wayland display for the window tests, and tools to drive them and to look at them.
TO_TEST=("${TO_PLAY[@]}" xvfb xauth xdotool x11-utils x11-xkb-utils openbox imagemagick sway grim)

need() {
  if ! command -v cargo >/dev/null; then
    echo "error: cargo is not on the PATH. Install Rust from https://rustup.rs and try again." >&2
    exit 1
  fi
  if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
    [ "$(uname)" != Linux ] || echo "This needs your system's versions of these Debian packages: $*"
    return
  fi

  local package missing=() as_root=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f='${Status}' "$package" 2>/dev/null) == *'ok installed'* ]] ||
      missing+=("$package")
  done
  [ "${#missing[@]}" -gt 0 ] || return 0

  echo "Installing the missing system packages: ${missing[*]}"
  [ "$(id -u)" = 0 ] || as_root=(sudo)
  if ! { "${as_root[@]}" apt-get update -qq &&
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
      apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null; }; then
    echo "error: could not install them. As root, run: apt-get install ${missing[*]}" >&2
    exit 1
  fi
}

# Where programs from conda-forge go, and the version of Rust among them.
TOOLS=$(realpath -m "$(dirname "${BASH_SOURCE[0]}")/../target/tools")
CONDA_RUST=1.96.0

has_target() { [ -d "$(rustc --print target-libdir --target "$1")" ]; }

need_from_conda() {
  if ! command -v micromamba >/dev/null; then
    echo "error: rustup cannot add the target, and micromamba is not there to install: $*" >&2
    exit 1
  fi
  echo "Installing from conda-forge: $*"
  local verb=create
  [ ! -d "$TOOLS/conda-meta" ] || verb=install
  micromamba $verb --yes --quiet --prefix "$TOOLS" --channel conda-forge "$@"
}

# Puts a Rust with the wasm target on the PATH.
need_wasm() {
  local target=wasm32-unknown-unknown
  PATH=$TOOLS/bin:$PATH
  has_target $target || { [ ! -x "$TOOLS/bin/rustc" ] && rustup target add $target 2>/dev/null; } ||
    need_from_conda rust=$CONDA_RUST rust-std-$target=$CONDA_RUST
  hash -r
}

# Without micromamba this does nothing, and greenroom-web says where to get wasm-opt.
need_wasm_opt() {
  command -v wasm-opt >/dev/null || ! command -v micromamba >/dev/null || need_from_conda binaryen
}

# Chromium, and what the tests in tests/browser drive it with.
need_browser() {
  command -v "${CHROMIUM:-chromium}" >/dev/null || need chromium
  command -v npm >/dev/null || need nodejs npm
  [ -d tests/browser/node_modules ] || npm ci --prefix tests/browser --no-audit --no-fund --silent
}
