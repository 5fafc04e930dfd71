package io.isomer.tensorflow.internal.capi;

import static org.tensorflow.internal.c_api.global.tensorflow.TF_DeleteBuffer;
import static org.tensorflow.internal.c_api.global.tensorflow.TF_GetAllOpList;
import static org.tensorflow.internal.c_api.global.tensorflow.TF_GetRegisteredKernelsForOp;

import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Parser;
import io.isomer.DType;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.tensorflow.internal.c_api.TF_Buffer;
import org.tensorflow.proto.KernelDef;
import org.tensorflow.proto.KernelList;
import org.tensorflow.proto.OpDef;
import org.tensorflow.proto.OpList;

/**
 * Asks TensorFlow about its kernels. Loading it takes a while, so eager code on a CPU never does.
 */
public final class KernelRegistry {
  private static final Map<String, OpDef> DEFINITIONS =
      parse(TF_GetAllOpList(), OpList.parser()).getOpList().stream()
          .collect(Collectors.toMap(OpDef::getName, definition -> definition));
  private static final Map<String, List<KernelDef>> GPU_KERNELS = new ConcurrentHashMap<>();

  private KernelRegistry() {}

  /** The type attributes that a kernel infers from inputs of these dtypes. */
  public static Map<String, DType> inferredTypes(String kernel, List<DType> inputs) {
    List<OpDef.ArgDef> arguments =
        Objects.requireNonNull(DEFINITIONS.get(kernel)).getInputArgList();
    Map<String, DType> types = new TreeMap<>();
    // Counted from the end, because a first argument may be a list.
    for (int back = 1; back <= arguments.size(); back++) {
      types.put(
          arguments.get(arguments.size() - back).getTypeAttr(), inputs.get(inputs.size() - back));
    }
    types.remove("");
    return types;
  }

  /**
   * What a function calls one result of a kernel, whose outputs are single tensors or else one
   * list.
   */
  public static String outputName(String kernel, int result) {
    OpDef definition = Objects.requireNonNull(DEFINITIONS.get(kernel));
    return definition.getOutputArgCount() == 1
        ? definition.getOutputArg(0).getName() + ":" + result
        : definition.getOutputArg(result).getName() + ":0";
  }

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
    try (NativeStatus status = new NativeStatus()) {
      TF_Buffer buffer = TF_GetRegisteredKernelsForOp(kernel, status.raw);
      status.check("reading the kernel registry");
      // A DEFAULT kernel serves any device but the CPU.
      return parse(buffer, KernelList.parser()).getKernelList().stream()
          .filter(
              definition ->
                  definition.getLabel().isEmpty()
                      && Set.of("GPU", "DEFAULT").contains(definition.getDeviceType()))
          .toList();
    }
  }

  private static <T> T parse(TF_Buffer buffer, Parser<T> parser) {
    try {
      return parser.parseFrom(
          buffer.length() == 0
              ? ByteBuffer.allocate(0)
              : NativeMemory.window(buffer.data(), 0, (int) buffer.length()));
    } catch (InvalidProtocolBufferException e) {
      throw new IllegalStateException("TensorFlow's kernel registry is unreadable", e);
    } finally {
      TF_DeleteBuffer(buffer);
    }
  }
}
