# Sourced by build.sh and .ci/run.

# Installs Debian's Chromium, Firefox and nginx where they are missing and that needs nobody's password,
# as in a container. Elsewhere the demo and the tests name the program that they cannot find.
install_browsers() {
  local missing=()
  command -v "${CHROMIUM:-chromium}" >/dev/null || missing+=(chromium)
  command -v "${FIREFOX:-firefox-esr}" >/dev/null || missing+=(firefox-esr)
  command -v nginx >/dev/null || missing+=(nginx-light)
  [[ ${#missing[@]} -gt 0 && $EUID -eq 0 ]] && command -v apt-get >/dev/null || return 0
  echo "Installing ${missing[*]}"
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -qq --yes --no-install-recommends \
    "${missing[@]}" fonts-liberation >/dev/null
}
