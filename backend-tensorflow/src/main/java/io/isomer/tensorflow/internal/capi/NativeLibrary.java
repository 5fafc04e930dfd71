package io.isomer.tensorflow.internal.capi;

import static org.tensorflow.internal.c_api.global.tensorflow.TF_Version;

import com.sun.jna.Function;
import com.sun.jna.Platform;
import com.sun.management.OperatingSystemMXBean;
import io.isomer.BackendUnavailableException;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import org.bytedeco.javacpp.BytePointer;
import org.bytedeco.javacpp.Loader;
import org.bytedeco.javacpp.Pointer;
import org.jspecify.annotations.Nullable;
import org.tensorflow.internal.c_api.TF_Tensor;

/** Loads TensorFlow once, having first set the variables that it reads from the C environment. */
public final class NativeLibrary {
  private static final String SWAP_KERNELS = "TF_ENABLE_ONEDNN_OPTS";
  private static final String XLA_FLAGS = "XLA_FLAGS";
  private static final String TENSOR_FLOAT = "NVIDIA_TF32_OVERRIDE";
  private static final String FRAMEWORK = "libtensorflow_framework.so.2";
  private static final String POOL = "TF_CPU_ALLOCATOR_USE_BFC";

  /**
   * JavaCPP's limit on the whole process, by default four heaps. Native tensors soon outgrow it.
   */
  private static final String PROCESS_LIMIT = "org.bytedeco.javacpp.maxPhysicalBytes";

  private static final long POOL_DEFAULT_LIMIT = 64L << 30;

  private static @Nullable NativeLibrary loaded;
  private static @Nullable String firstFailure;

  private final Map<String, String> settings = new LinkedHashMap<>();
  private final long physicalMemory =
      ((OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean()).getTotalMemorySize();
  private final String version;

  private NativeLibrary() {
    if (System.getProperty(PROCESS_LIMIT) == null
        && System.getProperty(PROCESS_LIMIT.toLowerCase(Locale.ROOT)) == null) {
      System.setProperty(PROCESS_LIMIT, "0");
    }
    boolean tooLate = isAlreadyLoaded();
    prefer(
        POOL,
        String.valueOf(!"false".equalsIgnoreCase(System.getProperty("isomer.tensorflow.pool"))),
        tooLate);
    if (physicalMemory > POOL_DEFAULT_LIMIT) {
      prefer("TF_CPU_BFC_MEM_LIMIT_IN_MB", String.valueOf(physicalMemory >> 20), tooLate);
    }
    prefer("TF_CPP_MIN_LOG_LEVEL", "3", tooLate);
    // The backend names the oneDNN kernels that it wants, and TensorFlow must not swap in others.
    prefer(SWAP_KERNELS, "0", tooLate);

    // A GPU must not round float32 to 10 bits.
    prefer(TENSOR_FLOAT, "0", tooLate);
    // Without it, XLA's maximum and minimum drop NaN. The user's own flags come later, and win.
    settings.put(
        XLA_FLAGS,
        setenv(XLA_FLAGS, ("--xla_cpu_enable_fast_min_max=false " + usersXlaFlags()).strip()));
    if (!tooLate) {
      unpackFramework();
    }
    version = TF_Version().getString();
    initializeTensorClass();
  }

  public static synchronized NativeLibrary load() {
    if (loaded == null) {
      try {
        loaded = new NativeLibrary();
      } catch (LinkageError e) {
        // A later attempt learns only that a class failed before.
        firstFailure = firstFailure != null ? firstFailure : LoadFailure.onThisMachine().explain(e);
        throw new BackendUnavailableException(firstFailure, e);
      }
    }
    return loaded;
  }

  /**
   * JavaCPP loads libtensorflow_cc before it unpacks this library, which that one links to. Half
   * written by another process, it would kill the JVM; absent, it would let cached CPU natives win
   * over the GPU's.
   */
  private static void unpackFramework() {
    String library = "/" + FRAMEWORK;
    try {
      if (Loader.cacheResource(TF_Tensor.class, Loader.getPlatform() + "-gpu" + library) == null) {
        Loader.cacheResource(TF_Tensor.class, Loader.getPlatform() + library);
      }
    } catch (IOException e) {
      // Loading reports it, unless it finds the natives elsewhere.
    }
  }

  /** XLA reads a value that does not start with a dash as the name of a file of flags. */
  private static String usersXlaFlags() {
    String value = System.getenv().getOrDefault(XLA_FLAGS, "").strip();
    if (value.isEmpty() || value.startsWith("-")) {
      return value;
    }
    try {
      return Files.readString(Path.of(value)).strip();
    } catch (IOException | InvalidPathException e) {
      throw new BackendUnavailableException(
          XLA_FLAGS
              + " is \""
              + value
              + "\", which is neither flags that start with -- nor a readable UTF-8 file of them",
          e);
    }
  }

  /**
   * That class allocates through JavaCPP, once. If the limit fails it, it stays failed for good.
   */
  private static void initializeTensorClass() {
    try (Pointer trial = new BytePointer(1)) {
      new TF_Tensor(trial).setNull();
    } catch (OutOfMemoryError e) {
      throw new BackendUnavailableException(
          "JavaCPP refuses to allocate ("
              + e.getMessage()
              + "): start the JVM with -D"
              + PROCESS_LIMIT
              + "=0",
          e);
    }
  }

  private static boolean isAlreadyLoaded() {
    return Loader.getLoadedLibraries().keySet().stream()
        .anyMatch(name -> name.contains("jnitensorflow"));
  }

  /** Sets a variable unless the user has. It is best effort, so the outcome is kept for display. */
  private void prefer(String name, String value, boolean tooLate) {
    String own = System.getenv(name);
    settings.put(
        name,
        own != null
            ? own + " (from the environment)"
            : tooLate ? "not set: TensorFlow was already loaded" : setenv(name, value));
  }

  private static String setenv(String name, String value) {
    try {
      if (!Platform.isWindows()
          && Function.getFunction(Platform.C_LIBRARY_NAME, "setenv")
                  .invokeInt(new Object[] {name, value, 1})
              == 0) {
        return value;
      }
      return "not set: this system has no setenv";
    } catch (LinkageError e) {
      return "not set: JNA did not load (" + e.getClass().getSimpleName() + ")";
    }
  }

  /** Whether TensorFlow may put oneDNN's kernels in place of those that a function names. */
  public boolean maySwapKernels() {
    return !settings.getOrDefault(SWAP_KERNELS, "").startsWith("0");
  }

  /**
   * Turns off TensorFlow's own switch for TensorFloat-32, unless the user wants that. XLA's
   * products on a GPU ask only this one, and it works after TensorFlow has loaded.
   *
   * @return false if the switch was not found
   */
  public boolean disableTensorFloat32() {
    try {
      if (!"1".equals(System.getenv(TENSOR_FLOAT))) {
        Function.getFunction(FRAMEWORK, "_ZN3tsl32enable_tensor_float_32_executionEb")
            .invokeVoid(new Object[] {0});
      }
      return true;
    } catch (LinkageError e) {
      return false;
    }
  }

  /** Other builds have no oneDNN, or one on other kernels. */
  public boolean hasOneDnn() {
    return Platform.isLinux() && Platform.isIntel();
  }

  public String version() {
    return version;
  }

  /** The memory of the machine, or of the container. */
  public long physicalMemory() {
    return physicalMemory;
  }

  public Map<String, String> settings() {
    return Collections.unmodifiableMap(settings);
  }
}
