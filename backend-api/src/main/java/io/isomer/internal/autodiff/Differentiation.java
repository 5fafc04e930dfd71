package io.isomer.internal.autodiff;

import static io.isomer.internal.types.Checks.invalid;
import static io.isomer.internal.types.Checks.required;

import io.isomer.BackwardFunction;
import io.isomer.Scope;
import io.isomer.Tape;
import io.isomer.Tensor;
import io.isomer.ValueAndGrad;
import io.isomer.ValueAndTangent;
import io.isomer.internal.runtime.Constants;
import io.isomer.internal.runtime.EngineHost;
import io.isomer.internal.runtime.Lineage;
import io.isomer.internal.runtime.OpContext;
import io.isomer.internal.runtime.ScopeRole;
import io.isomer.internal.runtime.TensorSpec;
import io.isomer.internal.runtime.Value;
import java.util.Iterator;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The transforms of functions, each a few lines over a tape. Users' functions run outside any
 * context.
 */
public final class Differentiation {
  private Differentiation() {}

  public static Tape tape(EngineHost host) {
    return new ThreadTape(host, null);
  }

  public static ValueAndGrad valueAndGrad(
      EngineHost host, String call, UnaryOperator<List<Tensor>> function, List<Tensor> inputs) {
    try (Scope scope = host.openScope(ScopeRole.TAPE);
        Tape tape = new ThreadTape(host, call)) {
      List<Tensor> own = watchedCopies(host, call, tape, inputs);
      List<Tensor> results = resultsOf(host, call, function, own);
      if (results.isEmpty()) {
        throw invalid(call + ": the function gave no result");
      }
      List<Tensor> gradients = tape.gradients(results.get(0), own);
      results.forEach(scope::keep);
      gradients.forEach(scope::keep);
      return new ValueAndGrad(results.get(0), results.subList(1, results.size()), gradients);
    }
  }

  public static List<Tensor> vjp(
      EngineHost host,
      UnaryOperator<List<Tensor>> function,
      List<Tensor> inputs,
      List<? extends @Nullable Tensor> cotangents) {
    try (Scope scope = host.openScope(ScopeRole.TAPE);
        Tape tape = new ThreadTape(host, "vjp")) {
      List<Tensor> own = watchedCopies(host, "vjp", tape, inputs);
      return kept(scope, tape.gradients(resultsOf(host, "vjp", function, own), cotangents, own));
    }
  }

  /**
   * The vector-Jacobian product is linear in its cotangents, so its own is the product with the
   * tangents.
   */
  public static ValueAndTangent jvp(
      EngineHost host,
      UnaryOperator<List<Tensor>> function,
      List<Tensor> primals,
      List<Tensor> tangents) {
    String call = "jvp";
    List<TensorSpec> wanted = types(host, call, primals);
    if (!types(host, call, tangents).equals(wanted)) {
      throw invalid(
          call
              + ": the tangents are "
              + types(host, call, tangents)
              + ", but the primals are "
              + wanted);
    }
    try (Scope scope = host.openScope(ScopeRole.TAPE);
        Tape inner = new ThreadTape(host, call)) {
      List<Tensor> own = watchedCopies(host, call, inner, primals);
      List<Tensor> results = resultsOf(host, call, function, own);
      List<Tensor> zeros = changed(host, call, results, "a result", Constants::zerosLike);
      List<Tensor> cotangents = zeros.stream().filter(each -> each.dtype().isFloat()).toList();
      try (Tape outer = new ThreadTape(host, call)) {
        outer.watch(cotangents);
        List<Tensor> pulled =
            inner.gradients(
                results.stream().filter(each -> each.dtype().isFloat()).toList(), cotangents, own);
        Iterator<Tensor> gradients = outer.gradients(pulled, tangents, cotangents).iterator();
        return new ValueAndTangent(
            kept(scope, results),
            kept(
                scope,
                zeros.stream()
                    .map(each -> each.dtype().isFloat() ? gradients.next() : each)
                    .toList()));
      }
    }
  }

  private static List<TensorSpec> types(EngineHost host, String call, List<Tensor> tensors) {
    return host.call(
        host.defaultDevice(), call, context -> TensorSpec.of(values(context, tensors, "an input")));
  }

  public static List<Tensor> remat(
      EngineHost host, UnaryOperator<List<Tensor>> function, List<Tensor> inputs) {
    return Remat.run(() -> resultsOf(host, "remat", function, required(inputs, "remat: inputs")));
  }

  public static List<Tensor> custom(
      EngineHost host,
      UnaryOperator<List<Tensor>> forward,
      BackwardFunction backward,
      List<Tensor> inputs) {
    String call = "custom_gradient";
    try (Scope scope = host.openScope()) {
      List<Tensor> computed =
          resultsOf(host, call, forward, changed(host, call, inputs, "an input", Value::detached));
      return kept(
          scope,
          host.call(
              host.defaultDevice(),
              call,
              context ->
                  Pullbacks.custom(
                          context,
                          backward,
                          values(context, inputs, "an input"),
                          values(context, computed, "a result"))
                      .stream()
                      .map(context::derived)
                      .map(context::publish)
                      .toList()));
    }
  }

  /**
   * Identities of their own, so that an input that is given twice, or also captured, counts only as
   * itself.
   */
  private static List<Tensor> watchedCopies(
      EngineHost host, String call, Tape tape, List<Tensor> inputs) {
    List<Tensor> own = changed(host, call, inputs, "an input", Value::aliased);
    tape.watch(own);
    return own;
  }

  /** Runs a function in a scope of its own, and gives each result a new handle in the caller's. */
  private static List<Tensor> resultsOf(
      EngineHost host, String call, UnaryOperator<List<Tensor>> function, List<Tensor> inputs) {
    try (Scope scope = host.openScope(ScopeRole.FUNCTION)) {
      return kept(scope, changed(host, call, function.apply(inputs), "a result", value -> value));
    }
  }

  private static List<Tensor> changed(
      EngineHost host,
      String call,
      List<Tensor> tensors,
      String name,
      UnaryOperator<Value> change) {
    return host.call(
        host.defaultDevice(),
        call,
        context ->
            values(context, tensors, name).stream()
                .map(
                    value -> {
                      Value changed = change.apply(value);
                      Lineage.derive(changed.node(), List.of(value.node()));
                      return context.publish(changed);
                    })
                .toList());
  }

  private static List<Value> values(OpContext context, List<Tensor> tensors, String name) {
    return required(tensors, "the list of " + name.substring(name.indexOf(' ') + 1) + "s").stream()
        .map(tensor -> context.useOnAnyDevice(tensor, name))
        .toList();
  }

  private static List<Tensor> kept(Scope scope, List<Tensor> tensors) {
    return tensors.stream().map(scope::keep).toList();
  }
}
