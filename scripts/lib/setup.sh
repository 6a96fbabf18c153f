# shellcheck shell=bash
# Sets a checkout up: system packages, a Python environment and native builds. It writes only to
# standard error, and leaves standard input for the command that follows.

root=$(cd "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/../.." && pwd)
venv=$root/.venv
export PYTHONPATH=$root/harness:$root/report

# Debian's package, then how to tell on any distribution that it is there.
# shellcheck disable=SC2034 # The scripts that source this file use it.
build_packages=(
    "cmake command:cmake"
    "ninja-build command:ninja"
    "pkg-config command:pkg-config"
    "g++ command:c++"
    "python3-venv python:"
    "libbenchmark-dev library:benchmark"
    "nlohmann-json3-dev library:nlohmann_json"
    "libb2-dev library:libb2"
    "libgmp-dev library:gmp"
    "libssl-dev library:libcrypto"
    "libsodium-dev library:libsodium"
    "libsecp256k1-dev library:libsecp256k1"
)
# The vector kernels are tuned with it. Where it cannot be had, the system's compiler does.
preferred_compiler=19

say() { printf 'msetbench: %s\n' "$*" >&2; }

die() {
    say "$*"
    exit 1
}

# Runs a command, and shows its output only if it fails.
quietly() {
    local output
    if ! output=$("$@" 2>&1 </dev/null 9>&-); then
        printf '%s\n' "$output" | tail -n 60 >&2
        die "this failed: $*"
    fi
}

find_python() {
    local candidate
    for candidate in python3 /usr/bin/python3 python3.14 python3.13 python3.12 python3.11; do
        if "$candidate" -c 'import ensurepip, sys; sys.exit(sys.version_info < (3, 11))' \
            2>/dev/null </dev/null; then
            printf '%s\n' "$candidate"
            return
        fi
    done
    return 1
}

is_present() {
    case ${1%%:*} in
        command) command -v "${1#*:}" >/dev/null ;;
        library) pkg-config --exists "${1#*:}" 2>/dev/null ;;
        package) dpkg-query -W -f '${Status}' "${1#*:}" 2>/dev/null | grep -q 'ok installed' ;;
        python) [[ -x $venv/bin/python ]] || find_python >/dev/null ;;
    esac
}

# Succeeds if packages may be installed without asking, and sets `as_root` to the prefix for it.
may_install() {
    as_root=()
    [[ -z ${MSETBENCH_NO_INSTALL:-} ]] && command -v apt-get >/dev/null || return 1
    ((EUID == 0)) && return
    as_root=(sudo -n)
    sudo -n true 2>/dev/null </dev/null
}

update_package_lists() {
    [[ -n ${lists_updated:-} ]] || quietly "${as_root[@]}" apt-get update
    lists_updated=1
}

install_packages() {
    update_package_lists
    say "installing system packages: $*"
    quietly "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y --no-install-recommends -o DPkg::Lock::Timeout=300 "$@"
}

# Takes entries of the form of build_packages.
ensure_packages() {
    local entry missing=()
    for entry; do
        is_present "${entry#* }" || missing+=("${entry%% *}")
    done
    ((${#missing[@]})) || return 0
    if ! may_install; then
        is_present "command:clang++-$preferred_compiler" || missing+=("clang-$preferred_compiler")
        say "system packages are missing, and may not be installed from here. On Debian, run:"
        printf '  sudo apt-get update && sudo apt-get install %s\n' "${missing[*]}" >&2
        exit 2
    fi
    install_packages "${missing[@]}"
}

# Sets `compilers` to CMake's options for the first configuration of a build.
choose_compilers() {
    local clang=clang-$preferred_compiler
    compilers=()
    [[ -z ${CXX:-} ]] || return 0
    if ! is_present "command:$clang" && may_install; then
        (install_packages "$clang") || true
    fi
    if is_present "command:$clang"; then
        compilers=("-DCMAKE_C_COMPILER=$clang" "-DCMAKE_CXX_COMPILER=${clang/clang/clang++}")
    else
        say "$clang is not installed, so the system's compiler is used; its kernels may be slower"
    fi
}

# ensure_python EXTRA: the dependencies, and those of the extra if any, at the versions in constraints.txt.
ensure_python() {
    exclusively install_python "$@"
}

install_python() {
    local extra=${1:-} stamp wanted requirements
    stamp=$venv/.installed-$extra
    wanted=$(cat "$root/pyproject.toml" "$root/constraints.txt" | cksum)
    [[ -f $stamp && $(<"$stamp") == "$wanted" && -x $venv/bin/python ]] && return
    say "installing Python packages into $venv"
    "$venv/bin/python" -m pip --version >/dev/null 2>&1 </dev/null ||
        quietly "$(find_python)" -m venv --clear "$venv"
    mapfile -t requirements < <("$venv/bin/python" -c '
import sys, tomllib
project = tomllib.load(open(sys.argv[1], "rb"))["project"]
print(*project["dependencies"], *project["optional-dependencies"].get(sys.argv[2], []), sep="\n")
' "$root/pyproject.toml" "$extra")
    quietly "$venv/bin/python" -m pip install -c "$root/constraints.txt" "${requirements[@]}"
    printf '%s' "$wanted" >"$stamp"
}

# build NAME [CMAKE_OPTION]...: brings build/NAME up to date.
build() { exclusively configure_and_build "$@"; }

configure_and_build() {
    local folder=$root/build/$1
    shift
    # CMake's files hold absolute paths, so a checkout that has moved starts again.
    if ! grep -qsxF "CMAKE_HOME_DIRECTORY:INTERNAL=$root" "$folder/CMakeCache.txt" ||
        [[ ! -f $folder/build.ninja ]]; then
        rm -rf "$folder"
        choose_compilers
        say "building in $folder (a few minutes, the first time)"
        quietly cmake -S "$root" -B "$folder" -G Ninja "${compilers[@]}" "$@"
    elif (($#)); then
        quietly cmake -S "$root" -B "$folder" "$@"
    fi
    quietly ninja -C "$folder"
}

# Two commands that start together must not build in one folder at once.
exclusively() {
    mkdir -p "$root/build" || die "the checkout $root must be writable"
    {
        flock 9
        "$@"
    } 9>"$root/build/.lock"
}
