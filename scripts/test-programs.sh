#!/bin/sh
# Installs the programs that the tests drive, where that is allowed; elsewhere names the line to run.
set -eu

missing=
want() { command -v "$1" >/dev/null 2>&1 || missing="$missing $2"; }
want bwrap bubblewrap
want socat socat
want tmux tmux
want zsh zsh
[ "$(uname)" != Linux ] || [ -x /usr/sbin/mount.exfat-fuse ] || missing="$missing exfat-fuse exfatprogs"
want git-lfs git-lfs
want go golang-go
want cargo cargo
want npm npm
want chromium chromium
want ssh-keygen openssh-client
want rake rake
want bundle ruby-bundler
want rspec ruby-rspec
want phpunit phpunit
want g++ g++
want ctest cmake
want javac default-jdk-headless
want mvn maven
# Libraries, which have no program to look for. Maven runs offline on those in Debian's repository.
want_file() { [ -e "$1" ] || [ ! -e /etc/debian_version ] || missing="$missing $2"; }
want_file /usr/include/gtest libgtest-dev
want_file /usr/share/maven-repo/junit/junit junit4
for plugin in compiler resources; do
    want_file "/usr/share/maven-repo/org/apache/maven/plugins/maven-$plugin-plugin" "libmaven-$plugin-plugin-java"
done
want_file /usr/share/maven-repo/org/apache/maven/plugins/maven-surefire-plugin libsurefire-java
ls /usr/lib/postgresql/*/bin/initdb >/dev/null 2>&1 || want initdb postgresql

if [ -n "$missing" ]; then
    as_root=
    [ "$(id -u)" = 0 ] || as_root="sudo -n"
    if command -v apt-get >/dev/null 2>&1 && $as_root true 2>/dev/null; then
        $as_root apt-get update -qq
        $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq $missing >/dev/null
    else
        echo "Some tests will be skipped. To run them all (or the same with your package manager):" >&2
        echo "  sudo apt-get install$missing" >&2
    fi
fi

npm_tools() {
    cmp -s "$1" "$2/.installed" && return
    mkdir -p "$2"
    cp "$1" "$2/package.json"
    npm install --prefix "$2" --no-package-lock --no-audit --no-fund --loglevel=error
    cp "$1" "$2/.installed"
}

if command -v npm >/dev/null 2>&1; then
    npm_tools tests/support/node-tools.json .tools
    # Apart from the others, since it brings the newer Node that it needs.
    npm_tools tests/support/vitest5-tools.json .tools/vitest5
fi
