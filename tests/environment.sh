# Sourced from the repository's root: makes an environment with R, MASS, rpy2 and rdiscrim under
# .venvs/, and defines `inside COMMAND...` to run a command in it.
#
#   RDISCRIM_ROUTE  conda (R 4.5 from conda-forge), system (a venv on the system's R), python (a
#                   venv without R), or lowest (that, on the lowest versions in pyproject.toml).
#                   By default, conda where micromamba, mamba or conda exists.
#   RDISCRIM_PINS   further pip requirements, such as "pandas==2.2.*".

export TZ=${TZ:-UTC}  # or loading caret may ask timedatectl, and warn

fail() { echo "error: $*" >&2; exit 1; }

conda_tool=$(command -v micromamba || command -v mamba || command -v conda || true)
r_packages=(MASS caret data.table dplyr e1071 foreign ggplot2 knitr mlbench pROC readr stringr testthat tidyr)
# As conda-forge and Debian spell them.
read -r -a lower_case_packages <<<"$(echo "${r_packages[*]}" | tr '[:upper:]' '[:lower:]')"
route=${RDISCRIM_ROUTE:-$([ -n "$conda_tool" ] && echo conda || echo system)}

# conda_environment NAME PACKAGE...
conda_environment() {
    [ -n "$conda_tool" ] || fail "the conda route needs micromamba, mamba or conda. Install one."
    prefix=$PWD/.venvs/$1
    shift
    if [ "$(cat "$prefix/.created" 2>/dev/null)" != "$*" ]; then
        rm -rf "$prefix"
        "$conda_tool" create --yes --quiet --prefix "$prefix" --override-channels \
            --channel conda-forge python=3.12 pip rpy2 "$@"
        echo "$*" >"$prefix/.created"
    fi
    inside() { env -u R_HOME "$conda_tool" run --prefix "$prefix" "$@"; }
}

apt_install() {
    local as_root=()
    [ "$(id -u)" = 0 ] || as_root=(sudo)
    command -v apt-get >/dev/null && "${as_root[@]}" apt-get update -qq &&
        "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
            apt-get install -y -qq --no-install-recommends "$@" >/dev/null
}

# venv_environment NAME
venv_environment() {
    python3 -c 'import sys; sys.exit(sys.version_info < (3, 11))' ||
        fail "python3 must be Python 3.11 or later. Install that, or micromamba."
    python3 -c 'import ensurepip' 2>/dev/null || apt_install python3-venv ||
        fail "python3 cannot make a venv. Install its venv module (python3-venv)."
    prefix=$PWD/.venvs/$1
    [ -x "$prefix/bin/pip" ] || python3 -m venv "$prefix"
    inside() { env PATH="$prefix/bin:$PATH" RPY2_CFFI_MODE=ABI "$@"; }
}

lowest_environment() {
    venv_environment lowest
    extras=test  # the linters need newer versions
    read -r -a requirements <<<"pip $(python3 tests/lowest_versions.py)"
}

system_environment() {
    Rscript -e 'for (name in commandArgs(TRUE)) find.package(name)' "${r_packages[@]}" >/dev/null 2>&1 ||
        apt_install r-base-core "${lower_case_packages[@]/#/r-cran-}" ||
        fail "R was not found and apt could not install it. Install micromamba, or R 4.2+ with ${r_packages[*]}."
    venv_environment system
    if Rscript -e 'quit(status = getRversion() < "4.5")'; then
        requirements+=("rpy2>=3.6.7")
    else
        requirements+=("rpy2==3.6.6" "rpy2-rinterface==3.6.5")
    fi
}

install_project() {
    local wanted
    wanted=$(echo "$PWD ${requirements[*]}" | cat - pyproject.toml | cksum)
    if [ "$(cat "$prefix/.installed" 2>/dev/null)" != "$wanted" ]; then
        inside python -m pip install -qq --editable ".[$extras]" "${requirements[@]}"
        echo "$wanted" >"$prefix/.installed"
    fi
}

extras=test,lint
read -r -a requirements <<<"pip ${RDISCRIM_PINS:-}"
case $route in
    conda) conda_environment conda r-base=4.5 "${lower_case_packages[@]/#/r-}" ;;
    system) system_environment ;;
    python) venv_environment python ;;
    lowest) lowest_environment ;;
    *) fail "RDISCRIM_ROUTE must be conda, system, python or lowest, not $route." ;;
esac
install_project
