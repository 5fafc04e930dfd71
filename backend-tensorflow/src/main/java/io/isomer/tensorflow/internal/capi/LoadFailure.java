package io.isomer.tensorflow.internal.capi;

import com.sun.jna.Function;
import com.sun.jna.Platform;
import java.util.Arrays;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Says why TensorFlow's natives did not load, and what to do.
 *
 * @param os the operating system, as Java names it
 * @param arch the processor, as Java names it
 * @param version that of glibc on Linux, where it is null for another C library; else the system's
 */
record LoadFailure(String os, String arch, @Nullable String version) {
  private static final String NEEDS = "they need glibc 2.34 or later on Linux, or macOS 14";
  private static final String OR_REFERENCE = ", or use isomer-backend-reference";

  static LoadFailure onThisMachine() {
    return new LoadFailure(
        System.getProperty("os.name"),
        System.getProperty("os.arch"),
        Platform.isLinux() ? glibcVersion() : System.getProperty("os.version"));
  }

  private static @Nullable String glibcVersion() {
    try {
      return Function.getFunction(Platform.C_LIBRARY_NAME, "gnu_get_libc_version")
          .invokeString(new Object[0], false);
    } catch (LinkageError e) {
      // Only musl lacks the function. If JNA itself did not load, nothing is known.
      return String.valueOf(e.getMessage()).contains("gnu_get_libc_version") ? null : "";
    }
  }

  String explain(LinkageError error) {
    // JavaCPP reports its last attempt, on java.library.path, and keeps the first as the cause.
    Throwable root =
        Stream.<Throwable>iterate(error, Objects::nonNull, Throwable::getCause)
            .reduce((outer, inner) -> inner)
            .orElseThrow();
    String detail = root.toString().lines().findFirst().orElse("");
    return "TensorFlow's natives did not load on %s %s: %s (%s)"
        .formatted(os, arch, advice(detail), detail);
  }

  private String advice(String detail) {
    if (os.startsWith("Linux") && (version == null || isBefore(version, 2, 34))) {
      return "they need glibc 2.34 or later, but this system has "
          + (version == null ? "another C library, as Alpine does" : "glibc " + version)
          + ". Run on Ubuntu 22.04, Debian 12, RHEL 9, Amazon Linux 2023 or later"
          + OR_REFERENCE;
    }
    if (os.startsWith("Mac") && (!arch.equals("aarch64") || isBefore(version, 14, 0))) {
      return "they need macOS 14 or later and a JDK for Apple silicon, but this is macOS "
          + version
          + ". Upgrade"
          + OR_REFERENCE;
    }
    if (detail.matches(".*(no \\S+ in java.library.path|Could not find \\S+ in class).*")) {
      return "add org.tensorflow:tensorflow-core-platform:1.1.0 (or tensorflow-core-native with this platform's classifier) to the class path or module path, and keep its cache, ~/.javacpp, writable";
    }
    return "the system cannot run them: "
        + NEEDS
        + ", and a cache, ~/.javacpp, that is writable and allows execution. Fix that"
        + OR_REFERENCE;
  }

  private static boolean isBefore(@Nullable String version, int... least) {
    return version != null
        && version.matches("\\d{1,9}(\\.\\d{1,9})+")
        && Arrays.compare(
                Stream.of(version.split("\\.", -1)).mapToInt(Integer::parseInt).toArray(), least)
            < 0;
  }
}
