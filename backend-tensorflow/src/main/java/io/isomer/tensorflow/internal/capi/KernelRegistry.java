package io.isomer.tensorflow.internal.capi;

import static org.tensorflow.internal.c_api.global.tensorflow.TF_DeleteBuffer;
import static org.tensorflow.internal.c_api.global.tensorflow.TF_GetRegisteredKernelsForOp;

import com.google.protobuf.InvalidProtocolBufferException;
import io.isomer.DType;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.tensorflow.internal.c_api.TF_Buffer;
import org.tensorflow.proto.KernelDef;
import org.tensorflow.proto.KernelList;

/** Asks TensorFlow which kernels it has for the GPU. */
public final class KernelRegistry {
  private static final Map<String, List<KernelDef>> GPU_KERNELS = new ConcurrentHashMap<>();

  private KernelRegistry() {}

  /** Whether a GPU kernel takes these values of its type attributes, whatever the others are. */
  public static boolean onGpu(String kernel, Map<String, DType> types) {
    return GPU_KERNELS.computeIfAbsent(kernel, KernelRegistry::read).stream()
        .anyMatch(
            definition ->
                definition.getConstraintList().stream()
                    .allMatch(
                        constraint -> {
                          DType dtype = types.get(constraint.getName());
                          return dtype == null
                              || constraint
                                  .getAllowedValues()
                                  .getList()
                                  .getTypeValueList()
                                  .contains(TypeCodes.of(dtype));
                        }));
  }

  private static List<KernelDef> read(String kernel) {
    try (Status status = new Status()) {
      TF_Buffer buffer = TF_GetRegisteredKernelsForOp(kernel, status.raw);
      status.check("reading the kernel registry");
      try {
        ByteBuffer bytes =
            buffer.length() == 0
                ? ByteBuffer.allocate(0)
                : Memories.window(buffer.data(), 0, (int) buffer.length());
        // A DEFAULT kernel serves any device but the CPU.
        return KernelList.parseFrom(bytes).getKernelList().stream()
            .filter(
                definition ->
                    definition.getLabel().isEmpty()
                        && Set.of("GPU", "DEFAULT").contains(definition.getDeviceType()))
            .toList();
      } catch (InvalidProtocolBufferException e) {
        throw new IllegalStateException("TensorFlow's kernel registry is unreadable", e);
      } finally {
        TF_DeleteBuffer(buffer);
      }
    }
  }
}
