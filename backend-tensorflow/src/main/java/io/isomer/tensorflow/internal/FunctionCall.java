package io.isomer.tensorflow.internal;

import io.isomer.DType;
import io.isomer.spi.Attributes;
import io.isomer.spi.Engine;
import io.isomer.spi.InvalidValueException;
import io.isomer.spi.OpCode;
import io.isomer.spi.Operation;
import io.isomer.spi.TensorType;
import io.isomer.tensorflow.internal.capi.EagerContext;
import io.isomer.tensorflow.internal.capi.KernelException;
import io.isomer.tensorflow.internal.capi.NativeFunction;
import io.isomer.tensorflow.internal.capi.NativeTensor;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;
import org.tensorflow.proto.TensorProto;

/** A {@link Segment} as one call of a function. */
final class FunctionCall implements AutoCloseable {
  final Segment segment;
  private final EagerContext context;
  private final Device device;
  private final NativeFunction function;
  private final NativeFunction.Runner runner;
  private final List<DType> results;

  /** The floats that XLA must not see. */
  private final List<NativeTensor> constants = new ArrayList<>();

  private final List<NativeFunction> owned = new ArrayList<>();

  private FunctionCall(
      EagerContext context,
      Device device,
      Segment segment,
      NativeFunction function,
      NativeFunction.Runner runner) {
    List<TensorType> types = segment.program().types();
    this.context = context;
    this.device = device;
    this.segment = segment;
    this.function = function;
    this.runner = runner;
    this.results =
        new ArrayList<>(
            ProgramGraph.dtypes(segment.program().results().stream().map(types::get).toList()));
  }

  /** On TensorFlow's own kernels. With a lease, XLA gets parts of the loops. */
  static FunctionCall plain(
      EagerContext context, Device device, Segment segment, Xla.@Nullable Lease xla) {
    List<NativeFunction> defined =
        ProgramGraph.of(segment.program(), device, xla).stream()
            .map(each -> new NativeFunction(context, each))
            .toList();
    FunctionCall call =
        new FunctionCall(
            context,
            device,
            segment,
            defined.get(defined.size() - 1),
            device.gpu() ? NativeFunction.Runner.POOL : NativeFunction.Runner.ONE_THREAD);
    call.owned.addAll(defined);
    return call;
  }

  /** All compiled by XLA, and called directly: a function around it would change threads twice. */
  static FunctionCall fused(EagerContext context, Device device, Segment segment, Xla.Lease xla) {
    Body body = ProgramGraph.fused(segment.program(), device);
    FunctionCall call =
        new FunctionCall(
            context,
            device,
            segment,
            xla.register(body, Clusters.operations(segment.program().steps())),
            NativeFunction.Runner.XLA);
    if (!body.checks.isEmpty()) {
      call.results.add(DType.BOOL);
    }
    for (Body.Output constant : body.captured()) {
      TensorProto value = Objects.requireNonNull(constant.value());
      call.constants.add(
          call.upload(
              Protos.typeOf(value),
              (offset, window) -> window.put(value.getTensorContent().asReadOnlyByteBuffer())));
    }
    return call;
  }

  private NativeTensor upload(TensorType type, Engine.Source source) {
    try (EagerBuilder builder = new EagerBuilder(context.borrow(), device)) {
      return builder.keep(builder.upload(type, source));
    }
  }

  List<NativeTensor> run(List<NativeTensor> inputs) {
    List<NativeTensor> arguments = new ArrayList<>(inputs);
    arguments.addAll(constants);
    device.record(Gpu.Traffic.LAUNCH);
    List<NativeTensor> made;
    try {
      made = function.call(arguments, results, device.fullName(), runner);
    } catch (KernelException e) {
      throw String.valueOf(e.getMessage()).contains(GraphBuilder.INVALID_VALUE)
          ? new InvalidValueException()
          : e;
    }
    int own = segment.outputs().size();
    if (made.size() > own) {
      try (EagerBuilder builder = new EagerBuilder(context.borrow(), device)) {
        builder.require(builder.own(made.get(own)));
      } catch (RuntimeException | Error e) {
        made.forEach(NativeTensor::close);
        throw e;
      }
    }
    return made.subList(0, own);
  }

  /**
   * XLA compiles a function only when it is called, so this calls it once.
   *
   * @param weights gives the program's values that are fixed; zeros stand in for the others
   */
  void precompile(IntFunction<@Nullable NativeTensor> weights) {
    if (runner != NativeFunction.Runner.XLA) {
      return;
    }
    try (EagerBuilder builder = new EagerBuilder(context.borrow(), device)) {
      List<Node> inputs = new ArrayList<>();
      for (TensorType type : segment.program().arguments()) {
        NativeTensor weight = weights.apply(segment.inputs().get(inputs.size()));
        Operation zeros = new Operation(OpCode.FILL, List.of(), type, new Attributes.Element(0));
        inputs.add(weight != null ? builder.borrowed(weight) : builder.lower(zeros, new Node[0]));
      }
      List<NativeTensor> tensors = builder.keepAll(inputs);
      try {
        run(tensors).forEach(NativeTensor::close);
      } finally {
        tensors.forEach(NativeTensor::close);
      }
    } catch (InvalidValueException compiledAllTheSame) {
      // Zeros need not pass its checks.
    }
  }

  @Override
  public void close() {
    constants.forEach(NativeTensor::close);
    owned.forEach(NativeFunction::close);
  }
}
