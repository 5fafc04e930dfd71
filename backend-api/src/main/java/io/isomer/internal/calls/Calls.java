package io.isomer.internal.calls;

import io.isomer.CompileOptions;
import io.isomer.Compiled;
import io.isomer.FftOps;
import io.isomer.ImageOps;
import io.isomer.LinalgOps;
import io.isomer.Literal;
import io.isomer.Operand;
import io.isomer.RandomOps;
import io.isomer.Tensor;
import io.isomer.internal.compile.CompiledFunction;
import io.isomer.internal.runtime.EngineHost;
import io.isomer.internal.runtime.Input;
import io.isomer.internal.runtime.OpContext;
import io.isomer.internal.runtime.OpFlag;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Checks;
import io.isomer.internal.types.Shapes;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.tensorflow.ndarray.Shape;

/**
 * Runs an operation's definition for a public method, whose receiver is always a {@link Binding}.
 */
public final class Calls {
  private Calls() {}

  public static Tensor run(Object receiver, String name, Function<OpContext, Value> definition) {
    return inContext(receiver, name, context -> context.result(definition.apply(context)));
  }

  public static List<Tensor> runForMany(
      Object receiver, String name, Function<OpContext, List<Value>> definition) {
    return inContext(receiver, name, context -> context.results(definition.apply(context)));
  }

  /** For a definition that runs users' functions, and so writes its own error messages. */
  public static <T> T enter(Object receiver, String name, Function<OpContext, T> definition) {
    Binding binding = (Binding) receiver;
    return binding.host.enter(binding.device, name, definition);
  }

  public static Compiled compile(
      Object receiver, UnaryOperator<List<Tensor>> function, CompileOptions options) {
    Binding binding = (Binding) receiver;
    return new CompiledFunction(binding.host, binding.device, function, options);
  }

  public static <T> T exactly(OpContext context, Supplier<T> definition) {
    return context.in(OpFlag.EXACT, definition);
  }

  public static <R> R pair(List<Tensor> results, BiFunction<Tensor, Tensor, R> record) {
    return record.apply(results.get(0), results.get(1));
  }

  public static <T> T required(@Nullable T argument, String name) {
    return Checks.required(argument, name);
  }

  public static Input input(OpContext context, Operand operand, String name) {
    return operand instanceof Literal literal
        ? new Input.Literal(context, required(literal.value(), name))
        : context.use((Tensor) operand, name);
  }

  public static List<Value> values(OpContext context, List<Tensor> tensors, String name) {
    return context.useAll(required(tensors, name));
  }

  public static Value[] values(OpContext context, Tensor[] tensors, String name) {
    return values(context, Arrays.asList(required(tensors, name)), name).toArray(Value[]::new);
  }

  /** Null stays, for {@link #dims} to report under the operation's name. */
  @SuppressWarnings("NullAway")
  public static Shape shape(long @Nullable [] dims) {
    return dims == null ? null : Shape.of(dims);
  }

  public static long[] dims(Shape shape, String name) {
    return Shapes.dims(required(shape, name));
  }

  public static EngineHost host(Object receiver) {
    return ((Binding) receiver).host;
  }

  public static RandomOps random(Object receiver) {
    return new Groups((Binding) receiver);
  }

  public static LinalgOps linalg(Object receiver) {
    return new Groups((Binding) receiver);
  }

  public static FftOps fft(Object receiver) {
    return new Groups((Binding) receiver);
  }

  public static ImageOps image(Object receiver) {
    return new Groups((Binding) receiver);
  }

  /** The operations that stand behind a method of {@link io.isomer.Backend}. */
  private static final class Groups extends Binding
      implements RandomOps, LinalgOps, FftOps, ImageOps {
    Groups(Binding backend) {
      super(backend.host, backend.device);
    }
  }

  private static <T> T inContext(Object receiver, String name, Function<OpContext, T> body) {
    Binding binding = (Binding) receiver;
    return binding.host.call(binding.device, name, body);
  }
}
