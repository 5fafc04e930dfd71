package io.isomer.tensorflow.internal.capi;

import java.io.File;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.bytedeco.javacpp.Loader;
import org.jspecify.annotations.Nullable;

/**
 * Finds out why TensorFlow lists no GPU on a machine that has one. TensorFlow itself only logs it.
 *
 * @param present whether NVIDIA's driver shows a card
 * @param gpuNatives whether the GPU natives are the ones that were loaded
 * @param visibleDevices the value of CUDA_VISIBLE_DEVICES
 * @param loads whether a shared library of some name can be loaded
 */
public record SkippedGpu(
    boolean present, boolean gpuNatives, @Nullable String visibleDevices, Predicate<String> loads) {
  private static final List<String> LIBRARIES =
      List.of(
          "libcuda.so.1",
          "libcudart.so.12",
          "libcublas.so.12",
          "libcublasLt.so.12",
          "libcufft.so.11",
          "libcusolver.so.11",
          "libcusparse.so.12",
          "libcudnn.so.9");

  public static SkippedGpu onThisMachine() {
    return new SkippedGpu(
        Stream.of("/dev/nvidiactl", "/proc/driver/nvidia/gpus")
            .anyMatch(path -> new File(path).exists()),
        Loader.getLoadedLibraries().values().stream().anyMatch(path -> path.contains("-gpu")),
        System.getenv("CUDA_VISIBLE_DEVICES"),
        SkippedGpu::canLoad);
  }

  /** The cause and the way out, or null if there is no card. */
  public @Nullable String why() {
    if (!present) {
      return null;
    }
    if (!gpuNatives) {
      return "these are the CPU natives: add org.tensorflow:tensorflow-core-native:1.1.0 with the classifier linux-x86_64-gpu";
    }
    if (visibleDevices != null && (visibleDevices.isBlank() || visibleDevices.startsWith("-"))) {
      return "CUDA_VISIBLE_DEVICES is \"" + visibleDevices + "\", which hides every card";
    }
    List<String> missing = LIBRARIES.stream().filter(loads.negate()).toList();
    return missing.isEmpty()
        ? "its libraries load, so the driver may be too old for CUDA 12, or the card hidden; TF_CPP_MIN_LOG_LEVEL=0 shows TensorFlow's reason"
        : "cannot load "
            + String.join(", ", missing)
            + ": install the driver, CUDA 12 and cuDNN 9, and put their folders on LD_LIBRARY_PATH";
  }

  private static boolean canLoad(String library) {
    try {
      com.sun.jna.NativeLibrary.getInstance(library).close();
      return true;
    } catch (LinkageError e) {
      return false;
    }
  }
}
