package io.isomer.tensorflow.internal;

import io.isomer.DType;
import io.isomer.spi.Attributes;
import io.isomer.spi.Engine;
import io.isomer.spi.InvalidValueException;
import io.isomer.spi.OpCode;
import io.isomer.spi.Operation;
import io.isomer.spi.Program;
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
import org.tensorflow.proto.FunctionDef;
import org.tensorflow.proto.TensorProto;

/** A program as one call of a function. */
final class FunctionCall implements AutoCloseable {
  private final Program program;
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
      Program program,
      NativeFunction function,
      NativeFunction.Runner runner) {
    List<TensorType> types = program.types();
    this.context = context;
    this.device = device;
    this.program = program;
    this.function = function;
    this.runner = runner;
    this.results =
        new ArrayList<>(ProgramGraph.dtypes(program.results().stream().map(types::get).toList()));
  }

  /** The last of some functions, which has the results of a program. */
  static FunctionCall plain(
      EagerContext context, Device device, Program program, List<FunctionDef> functions) {
    List<NativeFunction> defined =
        functions.stream().map(each -> new NativeFunction(context, each)).toList();
    FunctionCall call =
        new FunctionCall(
            context,
            device,
            program,
            defined.get(defined.size() - 1),
            device.gpu() ? NativeFunction.Runner.POOL : NativeFunction.Runner.ONE_THREAD);
    call.owned.addAll(defined);
    return call;
  }

  /** All compiled by XLA, and called directly: a function around it would change threads twice. */
  static FunctionCall fused(EagerContext context, Device device, Program program, Xla.Lease xla) {
    Body body = ProgramGraph.fused(program, device);
    FunctionCall call =
        new FunctionCall(
            context,
            device,
            program,
            xla.register(body, Clusters.operations(program.steps())),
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
    int own = program.results().size();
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
   * @param weights gives the arguments that are fixed; zeros stand in for the others
   */
  void precompile(IntFunction<@Nullable NativeTensor> weights) {
    if (runner != NativeFunction.Runner.XLA) {
      return;
    }
    try (EagerBuilder builder = new EagerBuilder(context.borrow(), device)) {
      List<Node> inputs = new ArrayList<>();
      for (TensorType type : program.arguments()) {
        NativeTensor weight = weights.apply(inputs.size());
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
