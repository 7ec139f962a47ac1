# Sourced by the other scripts: moves to the checkout, and installs missing tools into a cache folder.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

export REPEAT_GUARD_TOOLS="${REPEAT_GUARD_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/dsh-repeat-guard-dev}"
tools=$REPEAT_GUARD_TOOLS
export PATH="$PWD/node_modules/.bin:$tools/bin:$tools/node/bin:$tools/npm/node_modules/.bin:$PATH"
mkdir -p "$tools/npm"

npm_tool() { npm install --silent --prefix "$tools/npm" "$1" >&2 && hash -r; }

# dsh, pi, and running TypeScript directly, need Node 22.19 or later.
need_node() {
  if ! node -e 'const [a, b] = process.versions.node.split(".").map(Number); process.exit(a * 100 + b < 2219 ? 1 : 0)'; then
    echo "Installing Node 24 into $tools" >&2
    if command -v micromamba >/dev/null; then
      micromamba create -q -y -p "$tools/node" -c conda-forge nodejs=24 >&2 && hash -r
    else
      npm_tool node@24
    fi
  fi
  [ node_modules/.package-lock.json -nt package-lock.json ] || npm ci --silent --ignore-scripts >&2
}

need_pnpm() { [ -e "$tools/npm/node_modules/.bin/pnpm" ] || npm_tool pnpm@11; }

need_dsh_01() {
  need_pnpm
  [ ! -e "$tools/dsh-0.1/node_modules/.bin/dsh" ] || return 0
  echo "Installing dsh 0.1.0-rc.8 into $tools" >&2
  mkdir -p "$tools/dsh-0.1"
  cp plugin/e2e/hosts/0.1/* "$tools/dsh-0.1"
  (cd "$tools/dsh-0.1" && pnpm install --silent >&2)
}

# DeepSeek publishes this version as a Python wheel that holds one executable.
need_dsh_02() {
  need_pnpm
  [ ! -d "$tools/dsh-0.2/deepseek_harness_runtime" ] || return 0
  echo "Installing dsh 0.2.1-rc.2 into $tools" >&2
  python3 -m pip install --quiet --target "$tools/dsh-0.2" deepseek-harness-runtime-bin==0.2.1rc2 >&2
}

need_pi() {
  local version=1.11.0
  ! grep -qs "\"version\": \"$version\"" "$tools/pi/node_modules/@earendil-works/pi-coding-agent/package.json" || return 0
  echo "Installing pi $version into $tools" >&2
  npm install --silent --ignore-scripts --save-exact --prefix "$tools/pi" "@earendil-works/pi-coding-agent@$version" >&2
}

# DeepSeek's own request converter, which judges the tests' requests. It has no build for Windows.
need_recipe() {
  [ -d "$tools/recipe/deepseek_recipe" ] || [ "${OS:-}" = Windows_NT ] ||
    python3 -m pip install --quiet --target "$tools/recipe" deepseek-recipe==0.2.0 >&2
}

go_tool() { [ -e "$tools/bin/$1" ] || [ -e "$tools/bin/$1.exe" ] || GOBIN="$tools/bin" go install "$2"; }

need_linters() {
  go_tool golangci-lint github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0
  go_tool actionlint github.com/rhysd/actionlint/cmd/actionlint@v1.7.12
}

# A browser that is already there, or else Playwright's own.
need_chromium() {
  CHROMIUM=${CHROMIUM:-$(type -P chromium chromium-browser google-chrome | head -n 1 || true)}
  if [ -z "$CHROMIUM" ]; then
    export PLAYWRIGHT_BROWSERS_PATH=$tools/browsers
    playwright-core install --no-shell chromium >&2 || {
      echo "No Chromium. Install one and put it on PATH or in CHROMIUM; on Debian, .ci/run does that." >&2
      return 1
    }
    CHROMIUM=$(node -p 'require("playwright-core").chromium.executablePath()')
  fi
  export CHROMIUM
}
