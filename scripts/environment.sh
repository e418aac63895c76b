# Sourced by run and test, which set $checkout. `prepare NAME` makes .venv hold the pins in requirements/NAME.txt.
venv="$checkout/.venv"

fail() {
    echo "hindsight-dashboard: $1" >&2
    exit 1
}

find_python() {
    for candidate in ${PYTHON:-python3 python3.14 python3.13 python3.12 python3.11 python}; do
        if "$candidate" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
            echo "$candidate"
            return
        fi
    done
    fail "Python 3.11 or later is needed. Install it, or name it in PYTHON."
}

prepare() {
    pins="$checkout/requirements/$1.txt"
    # Written last, so an install that was cut off is done again. It names the checkout, which may be moved.
    stamp="$venv/.installed-$1"
    wanted="$checkout $(cksum <"$pins")"
    if [ -x "$venv/bin/python" ] && [ "$(cat "$stamp" 2>/dev/null)" = "$wanted" ]; then
        return
    fi
    echo "Setting up the dashboard in $venv (once; about a minute)" >&2
    if ! "$venv/bin/python" -m pip --version >/dev/null 2>&1; then
        python=$(find_python) || exit 1
        echo "  Making a virtual environment with $python" >&2
        "$python" -m venv --clear "$venv" >&2 ||
            fail "$python cannot make a virtual environment. On Debian or Ubuntu, install python3-venv."
    fi
    echo "  Installing $(grep -c '^[A-Za-z0-9]' "$pins") pinned packages from requirements/$1.txt" >&2
    # On a terminal, pip's own lines show that it moves.
    [ -t 2 ] && quiet= || quiet=--quiet
    "$venv/bin/python" -m pip install $quiet --disable-pip-version-check --no-deps --requirement "$pins" >&2 ||
        fail "The packages could not be installed; pip's reason is above. Run this again once that is fixed."
    echo "$checkout" >"$("$venv/bin/python" -I -c 'import sysconfig; print(sysconfig.get_path("purelib"))')/checkout.pth"
    echo "$wanted" >"$stamp"
}
