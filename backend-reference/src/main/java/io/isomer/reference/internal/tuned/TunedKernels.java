package io.isomer.reference.internal.tuned;

import io.isomer.DType;
import io.isomer.reference.internal.plain.Kernels;
import io.isomer.reference.internal.storage.Kernel;
import io.isomer.spi.OpCode;
import io.isomer.spi.Operation;

/** The table of the ops that have a tuned kernel. */
public final class TunedKernels {
  private TunedKernels() {}

  /** Whether an op that has no plain kernel has a tuned one. */
  public static boolean has(Operation op) {
    if (op.code() == OpCode.MATMUL_INT8) {
      return op.input(1).rank() == 2;
    }
    return op.dtype() == DType.FLOAT32
        && switch (op.code()) {
          case MATMUL_TRANSPOSED -> true;
          case MATMUL_QUANTIZED -> QuantizedProduct.takes(op);
          case GELU, GELU_TANH, GELU_GRADIENT, GELU_TANH_GRADIENT -> true;
          case CONV, CONV_INPUT_GRADIENT, CONV_KERNEL_GRADIENT, MAX_POOL, MAX_POOL_GRADIENT ->
              Windows.takes(op);
          case SOFTMAX, SOFTMAX_GRADIENT -> Softmaxes.takes(op);
          case LAYER_NORM, RMS_NORM, LAYER_NORM_GRADIENT, RMS_NORM_GRADIENT -> Norms.takes(op);
          case ATTENTION, ATTENTION_GRADIENT -> Attention.takes(op);
          default -> false;
        };
  }

  /** The tuned kernel of a supported op if there is one, and else its plain one. */
  public static Kernel best(Operation op) {
    if (op.code() == OpCode.MATMUL_INT8) {
      return new QuantizedProduct(op);
    }
    if (op.dtype() != DType.FLOAT32) {
      return Kernels.of(op);
    }
    Kernel shortCut = ShortCuts.of(op);
    if (shortCut != null) {
      return shortCut;
    }
    if (op.code() != OpCode.BROADCAST && Fusion.takes(op)) {
      return Fusion.of(op);
    }
    return switch (op.code()) {
      case SUM -> FloatSums.takes(op) ? FloatSums.of(op) : Kernels.of(op);
      case MATMUL, MATMUL_TRANSPOSED -> Product.matmul(op);
      case MATMUL_QUANTIZED -> new QuantizedProduct(op);
      case CONV, CONV_INPUT_GRADIENT, CONV_KERNEL_GRADIENT, MAX_POOL, MAX_POOL_GRADIENT ->
          Windows.of(op);
      case SOFTMAX, SOFTMAX_GRADIENT -> Softmaxes.of(op);
      case LAYER_NORM, RMS_NORM, LAYER_NORM_GRADIENT, RMS_NORM_GRADIENT -> new Norms(op);
      case ATTENTION, ATTENTION_GRADIENT -> Attention.of(op);
      default -> Kernels.of(op);
    };
  }
}
