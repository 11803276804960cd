# Sourced by the project's scripts: `need PACKAGE...` installs the Debian packages that are missing.

# A linker, what a window and a software GPU load at run time, and what sound and gamepads build on.
TO_PLAY=(gcc libc6-dev libvulkan1 mesa-vulkan-drivers libegl1 libegl-mesa0 libgl1-mesa-dri
  libxkbcommon-x11-0 libxcursor1 libxi6 libx11-xcb1 libasound2-dev libudev-dev pkg-config)
# An X11 and a Wayland display for the window tests, and tools to drive them and to look at them.
TO_TEST=("${TO_PLAY[@]}" xvfb xauth xdotool openbox imagemagick sway grim)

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

# Puts a Rust with the wasm target, and wasm-opt, on the PATH. What rustup and the system cannot give
# comes from conda-forge, into target/, if micromamba is there.
need_wasm() {
  local target=wasm32-unknown-unknown packages=(binaryen) tools
  has_target() { [ -d "$(rustc --print target-libdir --target $target)" ]; }
  tools=$(dirname "$(realpath "${BASH_SOURCE[0]}")")/../target/web-tools
  if [ ! -x "$tools/bin/rustc" ] && ! has_target && ! rustup target add $target 2>/dev/null; then
    packages+=(rust=1.96.0 rust-std-$target=1.96.0)
  elif [ -x "$tools/bin/wasm-opt" ] || command -v wasm-opt >/dev/null; then
    packages=()
  fi
  if [ "${#packages[@]}" -gt 0 ] && command -v micromamba >/dev/null; then
    echo "Installing from conda-forge: ${packages[*]}"
    micromamba create --yes --quiet --prefix "$tools" --channel conda-forge "${packages[@]}"
  fi
  PATH=$tools/bin:$PATH
}
