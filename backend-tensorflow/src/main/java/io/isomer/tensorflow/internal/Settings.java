package io.isomer.tensorflow.internal;

import io.isomer.BackendUnavailableException;

/**
 * What the system properties ask of a backend.
 *
 * @param cpuDevices the number of logical CPU devices
 * @param threads the size of each of TensorFlow's pools, or 0 for one thread a core
 * @param xla how widely compiled functions use XLA
 * @param oneDnn how widely a CPU uses oneDNN's kernels
 */
record Settings(int cpuDevices, int threads, Use xla, Use oneDnn) {
  private static final String PREFIX = "isomer.tensorflow.";
  private static final int MAX_CPU_DEVICES = 64;
  private static final int MAX_THREADS = 4096;

  static Settings fromProperties() {
    return new Settings(
        count("cpuDevices", 1, MAX_CPU_DEVICES),
        count("threads", 0, MAX_THREADS),
        use("xla"),
        use("oneDnn"));
  }

  /** The least is the default. */
  private static int count(String name, int least, int most) {
    String wanted = System.getProperty(PREFIX + name, String.valueOf(least));
    int count = wanted.matches("\\d{1,4}") ? Integer.parseInt(wanted) : -1;
    if (count < least || count > most) {
      throw invalid(name, wanted, "from " + least + " to " + most);
    }
    return count;
  }

  private static Use use(String name) {
    String wanted = System.getProperty(PREFIX + name, "auto");
    for (Use use : Use.values()) {
      if (use.name().equalsIgnoreCase(wanted)) {
        return use;
      }
    }
    throw invalid(name, wanted, "auto, always or never");
  }

  private static BackendUnavailableException invalid(String name, String value, String allowed) {
    return new BackendUnavailableException(
        PREFIX + name + " is \"" + value + "\", but must be " + allowed, null);
  }
}
