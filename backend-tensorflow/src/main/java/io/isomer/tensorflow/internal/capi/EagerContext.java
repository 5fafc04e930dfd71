package io.isomer.tensorflow.internal.capi;

import static org.tensorflow.internal.c_api.global.tensorflow.TFE_ContextListDevices;
import static org.tensorflow.internal.c_api.global.tensorflow.TFE_ContextOptionsSetConfig;
import static org.tensorflow.internal.c_api.global.tensorflow.TFE_ContextOptionsSetDevicePlacementPolicy;
import static org.tensorflow.internal.c_api.global.tensorflow.TFE_DeleteContext;
import static org.tensorflow.internal.c_api.global.tensorflow.TFE_DeleteContextOptions;
import static org.tensorflow.internal.c_api.global.tensorflow.TFE_NewContext;
import static org.tensorflow.internal.c_api.global.tensorflow.TFE_NewContextOptions;
import static org.tensorflow.internal.c_api.global.tensorflow.TF_DeleteDeviceList;
import static org.tensorflow.internal.c_api.global.tensorflow.TF_DeviceListCount;
import static org.tensorflow.internal.c_api.global.tensorflow.TF_DeviceListName;

import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import org.tensorflow.internal.c_api.TFE_Context;
import org.tensorflow.internal.c_api.TFE_ContextOptions;
import org.tensorflow.internal.c_api.TF_DeviceList;

/** One TensorFlow runtime: its devices, and the callers that threads borrow. */
public final class EagerContext implements AutoCloseable {
  private static final int COPY_INPUTS_SILENTLY = 2;

  final TFE_Context raw;
  final KernelCache kernels;

  private final Map<String, String> devices = new LinkedHashMap<>();
  private final Deque<Caller> idle = new ArrayDeque<>();
  private boolean closed;

  /**
   * Starts a runtime with 1 to 127 logical CPU devices, and pools of fewer than 16,384 threads,
   * where 0 is one for each core. The library must be loaded.
   */
  public EagerContext(int cpuDevices, int threads) {
    // ConfigProto { device_count { "CPU": n } gpu_options { allow_growth: true }
    // intra_op_parallelism_threads: t inter_op_parallelism_threads: t }, spelt out
    // because loading the protobuf classes would slow every start.
    byte low = (byte) (threads | 0x80);
    byte high = (byte) (threads >> 7);
    byte[] config = {
      0x0A,
      7,
      0x0A,
      3,
      'C',
      'P',
      'U',
      0x10,
      (byte) cpuDevices,
      0x32,
      2,
      0x20,
      1,
      0x10,
      low,
      high,
      0x28,
      low,
      high
    };
    TFE_ContextOptions options = TFE_NewContextOptions();
    try (NativeStatus status = new NativeStatus()) {
      TFE_ContextOptionsSetConfig(options, NativeMemory.copyOf(config), config.length, status.raw);
      TFE_ContextOptionsSetDevicePlacementPolicy(options, COPY_INPUTS_SILENTLY);
      raw = TFE_NewContext(options, status.raw);
      status.check("starting");
      kernels = new KernelCache(raw);
      TF_DeviceList list = TFE_ContextListDevices(raw, status.raw);
      status.check("listing devices");
      for (int i = 0; i < TF_DeviceListCount(list); i++) {
        String fullName = TF_DeviceListName(list, i, status.raw).getString();
        String name =
            fullName
                .substring(fullName.lastIndexOf("device:") + "device:".length())
                .toLowerCase(Locale.ROOT);
        if (name.startsWith("cpu:") || name.startsWith("gpu:")) {
          devices.put(name, fullName);
        }
      }
      TF_DeleteDeviceList(list);
    } finally {
      TFE_DeleteContextOptions(options);
    }
  }

  /** TensorFlow's full name for each device, by names such as {@code cpu:0}. */
  public Map<String, String> devices() {
    return Collections.unmodifiableMap(devices);
  }

  /** A pool, where thread-locals would leak native objects with every thread that ends. */
  public synchronized Caller borrow() {
    if (closed) {
      throw new IllegalStateException("the TensorFlow engine is closed");
    }
    Caller caller = idle.poll();
    return caller != null ? caller : new Caller(this);
  }

  synchronized void giveBack(Caller caller) {
    idle.push(caller);
  }

  /** Every caller must have been given back, and every tensor closed. */
  @Override
  public synchronized void close() {
    if (closed) {
      return;
    }
    closed = true;
    for (Caller caller = idle.poll(); caller != null; caller = idle.poll()) {
      caller.free();
    }
    TFE_DeleteContext(raw);
  }
}
