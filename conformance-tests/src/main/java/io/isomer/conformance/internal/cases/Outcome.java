package io.isomer.conformance.internal.cases;

import io.isomer.Tensor;
import io.isomer.conformance.internal.data.HostTensor;
import io.isomer.conformance.internal.data.Text;
import io.isomer.spi.TensorType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What came of a call.
 *
 * @param kind whether it returned, and what
 * @param tensors its results, if it returned
 * @param message why not, otherwise
 */
public record Outcome(Kind kind, List<HostTensor> tensors, String message) {
  /** The ways in which a call can end. */
  public enum Kind {
    TENSOR,
    LIST,
    ERROR,
    UNSUPPORTED,
    CRASH
  }

  public static Outcome failed(Kind kind, @Nullable String message) {
    return new Outcome(kind, List.of(), String.valueOf(message));
  }

  /** The outcome of a call that returned a tensor or a list of them. */
  public static Outcome download(Object result) {
    if (result instanceof List<?> list) {
      return new Outcome(
          Kind.LIST, list.stream().map(item -> HostTensor.download((Tensor) item)).toList(), "");
    }
    return new Outcome(Kind.TENSOR, List.of(HostTensor.download((Tensor) result)), "");
  }

  /** The outcome of a call that threw. Only the call under test can be refused. */
  public static Outcome thrown(Throwable failure, boolean byTheCall) {
    if (failure instanceof UnsupportedOperationException) {
      return failed(Kind.UNSUPPORTED, failure.getMessage());
    }
    if (failure instanceof IllegalArgumentException) {
      return byTheCall
          ? failed(Kind.ERROR, failure.getMessage())
          : failed(Kind.CRASH, "refused outside the case's own call: " + failure.getMessage());
    }
    StackTraceElement[] stack = failure.getStackTrace();
    return failed(Kind.CRASH, failure + (stack.length == 0 ? "" : " at " + stack[0]));
  }

  public boolean returned() {
    return kind == Kind.TENSOR || kind == Kind.LIST;
  }

  /** Whether it is an answer at all: a result or a refusal. */
  public boolean ran() {
    return returned() || kind == Kind.ERROR;
  }

  /** Whether both ended the same way, with results of the same dtypes and shapes. */
  public boolean hasFormOf(Outcome other) {
    return kind == other.kind && types().equals(other.types());
  }

  private List<TensorType> types() {
    return tensors.stream().map(HostTensor::type).toList();
  }

  @Override
  public String toString() {
    return switch (kind) {
      case TENSOR -> tensors.get(0).toString();
      case LIST ->
          tensors.size() <= 4
              ? tensors.toString()
              : "a list of " + tensors.size() + " tensors, the first " + tensors.get(0);
      case ERROR -> "a refusal: " + Text.printable(message);
      case UNSUPPORTED -> "unsupported: " + Text.printable(message);
      case CRASH -> "a crash: " + Text.printable(message);
    };
  }
}
