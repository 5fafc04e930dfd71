package io.isomer.tensorflow.internal;

import io.isomer.DType;
import io.isomer.spi.Operation;
import io.isomer.spi.Program;
import io.isomer.spi.TensorType;
import io.isomer.tensorflow.internal.capi.EagerContext;
import io.isomer.tensorflow.internal.capi.KernelException;
import io.isomer.tensorflow.internal.capi.NativeFunction;
import io.isomer.tensorflow.internal.capi.NativeTensor;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.tensorflow.proto.FunctionDef;

/**
 * The functions that XLA compiles in one runtime. Equal ones are shared, as between the layers of a
 * model. TensorFlow never frees their code, so the more of it is out of use, the more runs a
 * program needs before it gets any.
 */
final class Xla {
  // What the code of a function takes, in KiB, as measured on a CPU.
  private static final int FUNCTION_COST = 600;
  private static final int STEP_COST = 30;

  /** So much unused code doubles the runs that a program needs. */
  private static final int DOUBLING = 32 << 10;

  /** Past this, a program that has no runs to show gets no XLA. */
  private static final int MAX_UNUSED = 192 << 10;

  /**
   * The part of its cost that the first shape of a function must have repaid. Most have no other.
   */
  private static final double FIRST_SHARE = 1.0 / 16;

  private final EagerContext context;
  private final Use use;
  private final Map<FunctionDef, NativeFunction> functions = new HashMap<>();
  private final Map<Code, Integer> users = new HashMap<>();
  private final Map<Integer, Integer> shapesOfFunctions = new HashMap<>();
  private final Object probing = new Object();
  private long unused;
  private boolean warned;
  private @Nullable Boolean keepsNaN;

  /** A function is compiled anew for each set of shapes. */
  private record Code(NativeFunction function, List<Operation> operations) {
    long cost() {
      return FUNCTION_COST
          + (long) STEP_COST
              * operations.stream().mapToInt(op -> Math.max(1, Costs.kernels(op))).sum();
    }
  }

  Xla(EagerContext context, Use use) {
    this.context = context;
    this.use = use;
  }

  boolean isForced() {
    return use == Use.ALWAYS;
  }

  /** A GPU gives it every op that it gets right. */
  Use useOn(Device device) {
    return use == Use.AUTO && device.gpu() ? Use.ALWAYS : use;
  }

  /** How much of the time to compile a program its runs must have wasted, for it to be compiled. */
  synchronized double shareToRepay(Program program) {
    int shapes = shapesOfFunctions.getOrDefault(withoutShapes(program), 0);
    return Math.min(1, FIRST_SHARE * Math.pow(2, shapes / 2.0))
        * Math.pow(2, (double) Math.floorDiv(unused, DOUBLING));
  }

  private static int withoutShapes(Program program) {
    return program.steps().stream()
        .map(step -> step.action().operation())
        .filter(op -> op != null && Costs.isWork(op) && !op.code().movesData())
        .map(op -> op.code().name())
        .toList()
        .hashCode();
  }

  /** The code that one program uses. */
  final class Lease implements AutoCloseable {
    private final List<Code> held = new ArrayList<>();

    Lease(Program program) {
      synchronized (Xla.this) {
        shapesOfFunctions.merge(withoutShapes(program), 1, Integer::sum);
      }
    }

    List<Clusters.Run> runs(Program program, Device device, boolean inAFunction) {
      List<Clusters.Run> runs = new Clusters(program, useOn(device), inAFunction).runs;
      return runs.stream().noneMatch(run -> run.runner() == Clusters.Runner.XLA) || keepsNaN(device)
          ? runs
          : new Clusters(program, Use.NEVER, inAFunction).runs;
    }

    NativeFunction register(Body body, List<Operation> operations) {
      Code code = new Code(share(body), operations);
      count(code, 1);
      held.add(code);
      return code.function;
    }

    @Override
    public void close() {
      held.forEach(code -> count(code, -1));
      held.clear();
    }
  }

  private synchronized NativeFunction share(Body body) {
    return functions.computeIfAbsent(
        body.finish(""),
        unnamed -> new NativeFunction(context, body.finish(GraphBuilder.newName())));
  }

  private synchronized void count(Code code, int change) {
    boolean wasUnused = users.getOrDefault(code, -1) == 0;
    boolean isUnused = users.merge(code, change, Integer::sum) == 0;
    unused += isUnused ? code.cost() : wasUnused ? -code.cost() : 0;
  }

  /** Whether a program may be compiled before it has run. */
  synchronized boolean hasRoom() {
    if (isForced() || unused <= MAX_UNUSED) {
      return true;
    }
    if (!warned) {
      warned = true;
      System.getLogger("io.isomer")
          .log(
              System.Logger.Level.WARNING,
              "TensorFlow never frees XLA's code, and that of closed functions has reached "
                  + (MAX_UNUSED >> 10)
                  + " MiB: this backend now compiles functions withoutWarmUp without XLA. Keep compiled functions for reuse, or open a new backend");
    }
    return false;
  }

  /** XLA is missing on some platforms, and drops NaN unless it saw its flag in time. */
  private boolean keepsNaN(Device device) {
    synchronized (probing) {
      if (keepsNaN == null) {
        keepsNaN = probe(device);
      }
      return keepsNaN;
    }
  }

  private boolean probe(Device device) {
    Body body =
        new GraphBuilder(device)
            .fusedFunction(
                List.of(DType.FLOAT32, DType.FLOAT32),
                in ->
                    List.of(
                        in.get(0)
                            .apply("Minimum", in.get(1))
                            .test("IsNan")
                            .and(in.get(1).apply("Minimum", in.get(0)).test("IsNan"))));
    TensorType scalar = TensorType.of(DType.FLOAT32);
    try (EagerBuilder builder = new EagerBuilder(context.borrow(), device)) {
      List<NativeTensor> arguments =
          List.of(
              builder.caller.constant(scalar, 0),
              builder.caller.constant(scalar, Float.floatToRawIntBits(Float.NaN)));
      return builder.holds(
          builder.own(
              share(body)
                  .call(
                      arguments, List.of(DType.BOOL), device.fullName(), NativeFunction.Runner.XLA)
                  .get(0)));
    } catch (KernelException e) {
      System.getLogger("io.isomer").log(System.Logger.Level.WARNING, "compiling without XLA", e);
      return false;
    }
  }
}
