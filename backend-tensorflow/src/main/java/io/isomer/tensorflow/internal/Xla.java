package io.isomer.tensorflow.internal;

import io.isomer.DType;
import io.isomer.spi.Operation;
import io.isomer.spi.Program;
import io.isomer.spi.TensorType;
import io.isomer.tensorflow.internal.capi.EagerContext;
import io.isomer.tensorflow.internal.capi.KernelException;
import io.isomer.tensorflow.internal.capi.NativeFunction;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.tensorflow.proto.FunctionDef;
import org.tensorflow.proto.NameAttrList;

/**
 * The functions that XLA compiles in one runtime. Equal ones are shared, as between the layers of a
 * model. TensorFlow never frees their code, so once too much of it is out of use, XLA gets no more.
 */
final class Xla {

  // What the code of a function takes, in KiB, as measured on a CPU.
  private static final int FUNCTION_COST = 600;
  private static final int STEP_COST = 30;
  private static final int MAX_UNUSED = 192 << 10;

  private final EagerContext context;
  private final Use use;
  private final Map<FunctionDef, NameAttrList> functions = new HashMap<>();
  private final Map<Code, Integer> users = new HashMap<>();
  private long unused;
  private boolean warned;
  private @Nullable Boolean keepsNaN;

  /** A function is compiled anew for each set of shapes. */
  private record Code(NameAttrList function, List<Operation> operations) {
    long cost() {
      return FUNCTION_COST + (long) STEP_COST * operations.size();
    }
  }

  Xla(EagerContext context, Use use) {
    this.context = context;
    this.use = use;
  }

  /** The code that one program uses. */
  final class Lease implements AutoCloseable {
    private final List<Code> held = new ArrayList<>();

    List<Clusters.Run> clusters(Program program, Device device) {
      List<Clusters.Run> runs =
          use == Use.NEVER ? List.of() : Clusters.of(program, use == Use.ALWAYS || device.gpu());
      return runs.isEmpty() || isAvailable(device) ? runs : List.of();
    }

    NameAttrList register(Body body, List<Operation> operations) {
      Code code = new Code(share(body), operations);
      count(code, 1);
      held.add(code);
      return code.function;
    }

    /** Whether a failure may be XLA's, and the program worth running without it. */
    boolean mayBeAtFault() {
      return !held.isEmpty() && use == Use.AUTO;
    }

    @Override
    public void close() {
      held.forEach(code -> count(code, -1));
    }
  }

  private synchronized NameAttrList share(Body body) {
    return functions.computeIfAbsent(
        body.finish(""),
        unnamed -> {
          String name = GraphBuilder.newName();
          new NativeFunction(context, body.finish(name));
          return Protos.function(name);
        });
  }

  private synchronized void count(Code code, int change) {
    boolean wasUnused = users.getOrDefault(code, -1) == 0;
    boolean isUnused = users.merge(code, change, Integer::sum) == 0;
    unused += isUnused ? code.cost() : wasUnused ? -code.cost() : 0;
  }

  private synchronized boolean isAvailable(Device device) {
    if (use == Use.AUTO && unused > MAX_UNUSED) {
      if (!warned) {
        warned = true;
        System.getLogger("io.isomer")
            .log(
                System.Logger.Level.WARNING,
                "TensorFlow never frees XLA's code, and that of closed functions has reached "
                    + (MAX_UNUSED >> 10)
                    + " MiB: this backend now compiles without XLA. Keep compiled functions for reuse, or open a new backend");
      }
      return false;
    }
    if (keepsNaN == null) {
      keepsNaN = probe(device);
    }
    return keepsNaN;
  }

  /** XLA is missing on some platforms, and drops NaN unless it saw its flag in time. */
  private boolean probe(Device device) {
    GraphBuilder graph = new GraphBuilder(device);
    TensorType scalar = TensorType.of(DType.FLOAT32);
    graph.function(
        List.of(),
        none ->
            graph.fuse(
                () -> {
                  Node zero = graph.constant(scalar, 0);
                  Node nan = zero.real(Double.NaN);
                  return List.of(
                      zero.apply("Minimum", nan)
                          .test("IsNan")
                          .and(nan.apply("Minimum", zero).test("IsNan")));
                },
                this::share));
    try (NativeFunction function = new NativeFunction(context, graph.functions().get(0));
        EagerBuilder builder = new EagerBuilder(context.borrow(), device)) {
      return builder.holds(
          builder.own(
              function.call(List.of(), List.of(DType.BOOL), device.fullName(), false).get(0)));
    } catch (KernelException e) {
      System.getLogger("io.isomer").log(System.Logger.Level.WARNING, "compiling without XLA", e);
      return false;
    }
  }
}
