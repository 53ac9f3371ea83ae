# The steps of .ci/release for other platforms. Cython's output is the same for all, so they share checkout/build.

# cross_wheel NAME PLATFORM SUFFIX: makes NAME.dist/*.whl with $CC, $CFLAGS and $LDSHARED, and fails on a warning.
cross_wheel() {
    _PYTHON_HOST_PLATFORM=$2 SETUPTOOLS_EXT_SUFFIX=$3 CFLAGS="$STRICT $CFLAGS" without_warnings "$1.log" \
        compilers/bin/python -m build --wheel --no-isolation --outdir "$1.dist" checkout
    ls "$1".dist/*.whl
}

# install_for FOLDER PLATFORM REQUIREMENT...
install_for() {
    compilers/bin/pip install --quiet --upgrade --only-binary :all: --target "$1" --platform "$2" "${@:3}"
}

run_free-threaded() (
    step "Python 3.14 without the GIL: the tests that need no other library"
    make_conda free-threaded python-freethreading=3.14 pip
    export PATH="$scratch/free-threaded/bin:$PATH"
    pip install --quiet "${BUILD_TOOLS[@]}" "${TEST_TOOLS[@]}"
    without_warnings free-threaded.log pip install --verbose --no-build-isolation ./checkout
    quickstart free-threaded
    pytest "${ALL_TESTS[@]}"

    step "Two threads against one"
    python checkout/asv_bench/threads.py

    step "Racing threads under AddressSanitizer"
    checkout/.ci/sanitize -m pytest --capture=sys --quiet tests/safety/test_{races,threads}.py
)

run_windows() (
    step "A wheel for Windows, cross-compiled, and the tests under Wine"
    make_compilers_env
    make_conda windows --platform win-64 python=3.11
    rm -f windows/DLLs/_wmi.pyd  # it hangs under Wine
    local packages="$scratch/windows/Lib/site-packages" gcc=x86_64-w64-mingw32-gcc-posix
    install_for "$packages" win_amd64 numpy colorama "${TEST_TOOLS[@]}"
    CC=$gcc CFLAGS="-I$scratch/windows/include -I$packages/numpy/_core/include" \
        LDSHARED="$gcc -shared -s -L$scratch/windows/libs" cross_wheel windows win-amd64 .cp311-win_amd64.pyd
    install_for "$packages" win_amd64 --no-deps windows.dist/*.whl

    export WINEPREFIX="$scratch/wine" WINEDEBUG=-all WINEDLLOVERRIDES="mscoree,mshtml,winedbg.exe=;ucrtbase=n,b"
    # Python under Wine cannot write to a file that it inherits.
    wine windows/python.exe checkout/docs/examples/quickstart.py < /dev/null 2>&1 | cat
    wine windows/python.exe -m pytest "${ALL_TESTS[@]}" < /dev/null 2>&1 | cat
)

run_macos() (
    step "Wheels for macOS, which are linked but not run"
    make_compilers_env
    compilers/bin/pip install --quiet ziglang
    CONDA_OVERRIDE_OSX=11.0 make_conda macos --platform osx-arm64 python=3.11
    install_for macos/site-packages macosx_11_0_arm64 numpy
    # Zig as Apple's compiler, which is given its target as -arch. Zig has its own spelling for -march.
    cat > macos/cc <<SCRIPT
#!/usr/bin/env bash
words=()
while [ \$# -gt 0 ]; do
    case \$1 in
        -arch) words+=(-target "\${2/arm64/aarch64}-macos.11.0"); shift ;;
        -march=armv8.2-a+dotprod) words+=(-mcpu=generic+v8_2a+dotprod) ;;
        *) words+=("\$1") ;;
    esac
    shift
done
exec "$(compilers/bin/python -c 'import ziglang; print(ziglang.__path__[0])')/zig" cc "\${words[@]}"
SCRIPT
    chmod +x macos/cc
    export CC="$scratch/macos/cc" ZIG_GLOBAL_CACHE_DIR="$scratch/zig" ZIG_LOCAL_CACHE_DIR="$scratch/zig"
    LIPO=$("$(readlink -f "$(command -v clang)")" -print-prog-name=llvm-lipo)
    export LIPO
    macos_wheel arm64 "-arch arm64"
    macos_wheel universal2 "-arch arm64 -arch x86_64"
)

# macos_wheel NAME FLAGS
macos_wheel() {
    CFLAGS="$2 -I$scratch/macos/include/python3.11 -I$scratch/macos/site-packages/numpy/_core/include" \
        LDSHARED="$CC -shared -s -undefined dynamic_lookup" cross_wheel "$1" "macosx-11.0-$1" .cpython-311-darwin.so
    compilers/bin/python -m zipfile --extract "$1".dist/*.whl "$1"
    # shellcheck disable=SC2086
    "$LIPO" "$1"/tinytensor/_native.*.so -verify_arch ${2//-arch/}
    # The linker lets any symbol be missing, as Python's are. Only those may be.
    "${LIPO%lipo}nm" --arch=all -m "$1"/tinytensor/_native.*.so | grep -F '(undefined)' > "$1.symbols"
    if grep -vE ' __?Py|from libSystem' "$1.symbols"; then exit 1; fi
}

# Unpacks Debian's Python for arm64 into arm/, without touching this system's packages.
make_arm_root() {
    local package apt=(
        apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o APT::Sandbox::User="$(id -un)"
        -o Dir::State="$scratch/apt" -o Dir::State::status=/dev/null -o Dir::Cache="$scratch/apt"
    )
    mkdir -p apt/lists/partial apt/archives/partial arm
    "${apt[@]}" update
    "${apt[@]}" install --download-only --no-install-recommends python3.11 libpython3.11-dev libstdc++6
    for package in apt/archives/*.deb; do dpkg-deb --extract "$package" arm; done
    compilers/bin/python -m compileall -qq arm/usr/lib/python3.11
    # Under its own name, so that the tests can start more of it. The CPU is a common one without SVE.
    printf '#!/bin/sh\nexec qemu-aarch64 -cpu neoverse-n1 -L "%s" -0 "$0" "%s" "$@"\n' \
        "$scratch/arm" "$scratch/arm/usr/bin/python3.11" > arm/usr/bin/python
    chmod +x arm/usr/bin/python
}

run_aarch64() {
    step "A wheel for aarch64, cross-compiled, and the tests under QEMU"
    make_compilers_env
    make_arm_root
    local headers="$scratch/arm/usr/include" packages=arm/usr/lib/python3/dist-packages gcc=aarch64-linux-gnu-gcc
    CC=$gcc CFLAGS="-I$headers/python3.11 -idirafter $headers" LDSHARED="$gcc -shared" \
        cross_wheel aarch64 linux-aarch64 .cpython-311-aarch64-linux-gnu.so
    install_for $packages manylinux_2_28_aarch64 --platform manylinux2014_aarch64 --platform linux_aarch64 \
        aarch64.dist/*.whl "${TEST_TOOLS[@]}"
    TINYTENSOR_EMULATED=1 arm/usr/bin/python -m pytest "${ALL_TESTS[@]}"
}

run_frozen() {
    step "A program frozen by PyInstaller, with no flags"
    make_wheel
    make_conda frozen python=3.11 pip  # PyInstaller needs a Python that has a shared library
    frozen/bin/pip install --quiet dist/*.whl pyinstaller scipy
    mkdir program
    cp checkout/tests/frozen_program.py program
    (cd program && ../frozen/bin/pyinstaller frozen_program.py > log 2>&1) || { tail -n 40 program/log; exit 1; }
    rm -r frozen
    program/dist/frozen_program/frozen_program
}
