# shellcheck shell=bash
# Starts Java as Isomer's commands need it. Sourced by scripts/launch and by the package's bin/isomer.

fail() {
  printf 'isomer: %s\n' "$1" >&2
  exit 2
}

java=${JAVA_HOME:+$JAVA_HOME/bin/}java
command -v "$java" >/dev/null || fail "cannot run $java: install JDK 17 or later, or correct JAVA_HOME"

# Without these, JDK 24 and later warn about every library that uses native memory.
native_access=(--enable-native-access=ALL-UNNAMED -Dsun.misc.unsafe.memory.access=allow)

# In the C locale, Java cannot open a file whose name is not ASCII.
if [[ $(locale charmap 2>/dev/null) == ANSI_X3.4-1968 ]]; then
  export LC_ALL=C.UTF-8
fi

# run_java CLASS_PATH MAIN_CLASS [ARGUMENT...]
run_java() {
  local class_path=$1 terminal=false user_options
  shift
  # Java cannot tell whether standard error is a terminal.
  if [[ -t 2 && ${TERM:-dumb} != dumb ]]; then
    terminal=true
  fi
  read -rd '' -a user_options <<<"${JAVA_OPTS:-}" || true
  # The reference backend keeps tensors on the heap.
  local heap=(-XX:MaxRAMPercentage=70)
  if [[ $1 == io.isomer.cli.Main && ${JAVA_OPTS:-} != *-Xm* ]]; then
    # Streaming a large file makes short-lived garbage, which would otherwise spread over gigabytes.
    heap+=(-XX:MaxNewSize=96m)
  fi
  # Standard output is for results only.
  exec "$java" "${heap[@]}" -Xlog:disable -Xlog:all=warning:stderr \
    -XX:+DisplayVMOutputToStderr "${native_access[@]}" --add-modules=jdk.incubator.vector "-Disomer.terminal=$terminal" \
    ${user_options[@]+"${user_options[@]}"} -cp "$class_path" "$@"
}
