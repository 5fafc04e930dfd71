package io.isomer.tensorflow.internal;

import io.isomer.BackendUnavailableException;

/**
 * What the system properties ask of a backend.
 *
 * @param cpuDevices the number of logical CPU devices
 * @param xla how widely compiled functions use XLA
 * @param oneDnn how widely a CPU uses oneDNN's kernels
 */
record Settings(int cpuDevices, Use xla, Use oneDnn) {
  private static final String PREFIX = "isomer.tensorflow.";
  private static final int MOST_CPU_DEVICES = 64;

  static Settings fromProperties() {
    String wanted = System.getProperty(PREFIX + "cpuDevices", "1");
    int cpuDevices = wanted.matches("\\d{1,2}") ? Integer.parseInt(wanted) : 0;
    if (cpuDevices < 1 || cpuDevices > MOST_CPU_DEVICES) {
      throw invalid("cpuDevices", wanted, "from 1 to " + MOST_CPU_DEVICES);
    }
    return new Settings(cpuDevices, use("xla"), use("oneDnn"));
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
