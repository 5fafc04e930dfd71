package io.isomer.internal.rows;

import static io.isomer.internal.types.Checks.invalid;
import static io.isomer.internal.types.Checks.required;

import io.isomer.Compiled;
import io.isomer.Scope;
import io.isomer.Tensor;
import io.isomer.internal.calls.Calls;
import io.isomer.internal.compile.ProgramBuilder;
import io.isomer.internal.compile.Tracer;
import io.isomer.internal.runtime.OpContext;
import io.isomer.internal.runtime.TensorSpec;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Lists;
import io.isomer.spi.Program;
import io.isomer.spi.TensorType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The implementation of {@link Compiled#requireIndependentRows}. One trace shows whether rows meet.
 * It cannot show that for one row, nor tell a constant from the number of rows, so several are
 * compared.
 */
public final class RowCheck {
  private static final long FEW_ROWS = 7;

  private final OpContext context;
  private final Compiled function;
  private final List<TensorSpec> inputs;
  private final long given;

  private RowCheck(OpContext context, Compiled function, List<Tensor> tensors) {
    this.context = context;
    this.function = function;
    this.inputs = TensorSpec.of(use(tensors));
    this.given = inputs.get(0).type().rank() == 0 ? 0 : inputs.get(0).type().dim(0);
    if (given == 0 || !have(inputs, given)) {
      throw invalid("the inputs need a first axis of one length above 0, but are " + types(inputs));
    }
  }

  public static void require(Compiled function, List<Tensor> inputs) {
    if (required(inputs, "the list of inputs").isEmpty()) {
      throw invalid("there are no inputs, and so no rows");
    }
    Calls.enter(
        required(inputs.get(0), "an input").backend(),
        "requireIndependentRows",
        context -> {
          Scope scope = context.host().openScope();
          try (scope) {
            new RowCheck(context, function, inputs).compareSizes();
          }
          return inputs;
        });
  }

  private void compareSizes() {
    Map<String, Integer> first = null;
    long firstRows = 0;
    for (long rows : Stream.of(given, FEW_ROWS, 2 * given + 9).distinct().toList()) {
      Map<String, Integer> work = workOfOneRow(rows);
      if (first == null) {
        first = work;
        firstRows = rows;
      } else if (work != null && !work.equals(first)) {
        throw invalid(
            ("a row's result depends on the number of rows: with %d rows it takes %s, and with %d"
                    + " it takes %s. Use that number only in shapes")
                .formatted(firstRows, onlyIn(first, work), rows, onlyIn(work, first)));
      }
    }
  }

  /** Null if this number of rows tells nothing. */
  private @Nullable Map<String, Integer> workOfOneRow(long rows) {
    try (Tracer tracer = new Tracer(context)) {
      ProgramBuilder trace;
      try {
        trace =
            tracer.trace(
                Lists.map(inputs, input -> input.row().stacked(rows)),
                own -> use(function.apply(Lists.map(own, context::lend))));
      } catch (RuntimeException e) {
        if (rows == given) {
          throw e;
        }
        // The function is written for one number of rows, and is only ever run on that.
        return null;
      }
      if (!tracer.access().assigned().isEmpty()) {
        throw invalid("the function assigns a variable, so a batch depends on those before it");
      }
      if (!have(trace.results(), rows)) {
        if (rows == given || given == 1) {
          throw invalid(
              "the results need one row for each of %d rows of the inputs, but are %s"
                  .formatted(rows, types(trace.results())));
        }
        return null;
      }
      Program program = trace.program();
      List<Value> values = tracer.captures();
      Map<Integer, Tensor> captured = new HashMap<>();
      for (int i = 0; i < values.size(); i++) {
        if (!values.get(i).isTraced()) {
          captured.put(program.arguments().size() - values.size() + i, context.lend(values.get(i)));
        }
      }
      return rows == 1
          ? null
          : Walk.workOfOneRow(program, new Sources(rows, inputs.size(), captured));
    }
  }

  private List<Value> use(List<Tensor> tensors) {
    return Lists.map(tensors, tensor -> context.useOnAnyDevice(tensor, "an input"));
  }

  private static boolean have(List<TensorSpec> specs, long rows) {
    return types(specs).stream().allMatch(type -> type.rank() > 0 && type.dim(0) == rows);
  }

  private static List<TensorType> types(List<TensorSpec> specs) {
    return Lists.map(specs, TensorSpec::type);
  }

  private static String onlyIn(Map<String, Integer> work, Map<String, Integer> other) {
    return work.entrySet().stream()
        .filter(each -> !Objects.equals(each.getValue(), other.get(each.getKey())))
        .map(each -> each.getKey() + (each.getValue() > 1 ? " " + each.getValue() + " times" : ""))
        .findFirst()
        .orElse("fewer ops");
  }
}
