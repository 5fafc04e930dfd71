package io.isomer.tensorflow.internal;

import io.isomer.DType;
import io.isomer.spi.Executable;
import io.isomer.spi.InvalidValueException;
import io.isomer.spi.Program;
import io.isomer.tensorflow.internal.capi.EagerContext;
import io.isomer.tensorflow.internal.capi.KernelException;
import io.isomer.tensorflow.internal.capi.NativeFunction;
import io.isomer.tensorflow.internal.capi.NativeTensor;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A program as one call of a function. */
final class FunctionExecutable implements Executable<NativeTensor> {
  private final EagerContext context;
  private final Device device;
  private final Program program;
  private final List<NativeTensor> constants;
  private final List<DType> results;
  private final Xla.Lease xla;
  private final List<NativeFunction> defined = new ArrayList<>();
  private final NativeFunction preferred;
  private volatile @Nullable NativeFunction withoutXla;

  FunctionExecutable(
      EagerContext context, Device device, Xla xla, Program program, List<NativeTensor> constants) {
    this.context = context;
    this.device = device;
    this.program = program;
    this.constants = constants;
    this.results =
        ProgramGraph.dtypes(program.results().stream().map(program.types()::get).toList());
    this.xla = xla.new Lease();
    try {
      this.preferred = define(this.xla);
    } catch (RuntimeException | Error e) {
      close();
      throw e;
    }
  }

  private NativeFunction define(Xla.@Nullable Lease lease) {
    ProgramGraph.of(program, device, lease)
        .forEach(function -> defined.add(new NativeFunction(context, function)));
    return defined.get(defined.size() - 1);
  }

  @Override
  public List<NativeTensor> run(List<NativeTensor> given) {
    List<NativeTensor> arguments = new ArrayList<>(given);
    arguments.addAll(constants);
    NativeFunction plain = withoutXla;
    try {
      return call(plain != null ? plain : preferred, arguments);
    } catch (KernelException e) {
      if (plain != null || !xla.mayBeAtFault()) {
        throw e;
      }
      return call(giveUpXla(e), arguments);
    }
  }

  private List<NativeTensor> call(NativeFunction function, List<NativeTensor> arguments) {
    device.record(Gpu.Traffic.LAUNCH);
    try {
      return function.call(arguments, results, device.fullName(), !device.gpu());
    } catch (KernelException e) {
      throw String.valueOf(e.getMessage()).contains(GraphBuilder.INVALID_VALUE)
          ? new InvalidValueException()
          : e;
    }
  }

  private synchronized NativeFunction giveUpXla(KernelException cause) {
    if (withoutXla == null) {
      System.getLogger("io.isomer")
          .log(System.Logger.Level.WARNING, "running a compiled function without XLA", cause);
      withoutXla = define(null);
    }
    return Objects.requireNonNull(withoutXla);
  }

  @Override
  public synchronized void close() {
    defined.forEach(NativeFunction::close);
    xla.close();
  }
}
