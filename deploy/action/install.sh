#!/usr/bin/env bash
# Installs the command line for the GitHub Action, as $RUNNER_TEMP/saywhy/bin/saywhy.
# It takes only the packages that `saywhy check` imports, at their locked versions, and runs saywhy from its source.
set -euo pipefail

source=$GITHUB_ACTION_PATH
target=$RUNNER_TEMP/saywhy
rm -rf "$target"
mkdir -p "$target"
# A pull request controls the checkout, so no tool may take a module or a setting from it. Hence also -I and --no-config.
cd "$target"

# This Python finds libpython unaided only at the path that it has on GitHub's own runners.
libraries=$(dirname "$PYTHON")/../lib
export LD_LIBRARY_PATH=$libraries${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}

# One core fetches uv, while another prepares the environment and compiles saywhy.
{
    "$PYTHON" -I -m venv --without-pip .
    site_packages=(lib/python3*/site-packages)
    echo "$source" >"${site_packages[0]}/saywhy.pth"
    # The source may be read-only.
    "$PYTHON" -I -m compileall -qq -x '/(audit|networks|store)/' "$source/saywhy" || true
} &
preparing=$!
version=$(sed -n 's/^uv==//p' "$source/requirements.txt")
index=$("$PYTHON" -I "$source/deploy/action/fetch_uv.py" "$version" installer/bin/uv) ||
    PIP_ROOT_USER_ACTION=ignore "$PYTHON" -I -m pip install --quiet --disable-pip-version-check --no-cache-dir \
        --no-compile --no-deps --target installer "uv==$version"
wait "$preparing"

# uv does not read pip's settings, so a runner's own package index is passed on.
if [ -n "$index" ]; then
    export UV_DEFAULT_INDEX=${UV_DEFAULT_INDEX:-$index}
fi
installer/bin/uv pip install --quiet --no-config --system-certs --cache-dir cache --python bin/python \
    --only-binary :all: --no-deps --constraints "$source/requirements.txt" --group "$source/pyproject.toml:action"

# The check needs PyGithub only once the model has loaded, and by then this has compiled it.
bin/python -I -c 'import github' </dev/null >/dev/null 2>&1 &

{
    echo '#!/usr/bin/env bash'
    printf 'export LD_LIBRARY_PATH=%q\n' "$LD_LIBRARY_PATH"
    printf 'exec %q -I -m saywhy "$@"\n' "$target/bin/python"
} >bin/saywhy
chmod +x bin/saywhy
