package io.isomer.benchmarks;

import com.sun.management.ThreadMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/** This process's memory, in bytes, as Linux and the JVM report it. */
final class ProcessMemory {
  private ProcessMemory() {}

  static long resident() throws IOException {
    return status("VmRSS");
  }

  static long peak() throws IOException {
    return status("VmHWM");
  }

  /** Sets the peak back to what is resident now, and returns that. */
  static long restartPeak() throws IOException {
    Files.writeString(Path.of("/proc/self/clear_refs"), "5");
    return peak();
  }

  /** All that the live threads have ever allocated on the heap. */
  static long allocated() {
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    return Arrays.stream(threads.getThreadAllocatedBytes(threads.getAllThreadIds())).sum();
  }

  private static long status(String key) throws IOException {
    return Files.readAllLines(Path.of("/proc/self/status")).stream()
        .filter(line -> line.startsWith(key))
        .mapToLong(line -> 1024 * Long.parseLong(line.replaceAll("\\D", "")))
        .sum();
  }
}
