# shellcheck shell=bash disable=SC2034
# Sourced by the other scripts: where things are, and how Debian packages get installed.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
target=${CARGO_TARGET_DIR:-$root/target}
# Outside the checkout, so that every checkout shares one installation.
tools=${LLVM2SPV_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/llvm2spv-test}
rusticl=$tools/rusticl
lavapipe=/usr/share/vulkan/icd.d/lvp_icd.x86_64.json

build_packages=(g++ llvm-22-dev libpolly-22-dev libzstd-dev zlib1g-dev)

die() {
  echo "$(basename "$0"): $*" >&2
  exit 1
}

require_cargo() {
  command -v cargo >/dev/null || die "install Rust 1.88 or later; see https://rustup.rs"
}

has_llvm() {
  local config
  for config in "${LLVM_SYS_221_PREFIX:-/usr}/bin/llvm-config" llvm-config-22 llvm-config; do
    [[ $("$config" --version 2>/dev/null) == 22.* ]] && return 0
  done
  return 1
}

# Installs those of the named Debian packages that are missing.
install_packages() {
  local installed package missing=()
  local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
  command -v apt-get >/dev/null || die "this is not Debian; install the equivalents of: $*"
  installed=$(dpkg-query --show --showformat '${db:Status-Status} ${Package}\n')
  for package; do
    grep -qxF "installed $package" <<<"$installed" || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  ((EUID == 0)) || apt=(sudo "${apt[@]}")
  echo "installing ${missing[*]}" >&2
  "${apt[@]}" update >&2 || echo "apt-get update failed; trying the package lists that are here" >&2
  "${apt[@]}" install --yes --no-install-recommends "${missing[@]}" </dev/null >&2 ||
    die "could not install: ${missing[*]} (LLVM 22 is in Debian 12's security updates and at apt.llvm.org)"
}

# install_from_conda PREFIX PACKAGE=VERSION... does nothing if the prefix is complete.
install_from_conda() {
  local prefix=$1
  shift
  [[ -e $prefix/.complete ]] && return
  command -v micromamba >/dev/null || die "micromamba is needed to install: $*"
  echo "installing $*" >&2
  rm -rf "$prefix"
  micromamba create --quiet --yes --root-prefix "$tools/conda/root" --prefix "$prefix" \
    --override-channels --channel conda-forge "$@"
  touch "$prefix/.complete"
}

# Puts the test tools and the dev build on PATH, and selects the OpenCL runtime.
use_test_tools() {
  export LLVM2SPV=${LLVM2SPV:-$target/debug/llvm2spv}
  export LLVM2SPV_TOOLS=$tools
  export PATH=$root/lit-tests/tools:$tools/bin:$PATH
  export OCL_ICD_VENDORS=${LLVM2SPV_ICD_VENDORS:-$tools/vendors}
}

# Selects the Vulkan driver.
use_lavapipe() {
  export VK_DRIVER_FILES=${LLVM2SPV_VULKAN_DRIVER:-$lavapipe}
  [[ -e $VK_DRIVER_FILES ]] || die "$VK_DRIVER_FILES not found; run scripts/support/install-test-tools"
  # Mesa's layer that reorders devices looks for a display, and the caches would fill the home folder.
  export NODEVICE_SELECT=1 MESA_SHADER_CACHE_DISABLE=true
  export VK_LAYER_DISABLES=VK_VALIDATION_FEATURE_DISABLE_SHADER_VALIDATION_CACHE_EXT
  # Sub-groups of 8 on every processor.
  export LP_NATIVE_VECTOR_WIDTH=256
}
