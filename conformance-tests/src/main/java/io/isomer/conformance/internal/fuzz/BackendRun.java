package io.isomer.conformance.internal.fuzz;

import io.isomer.Backend;
import io.isomer.Scope;
import io.isomer.Tensor;
import io.isomer.conformance.internal.cases.Call;
import io.isomer.conformance.internal.cases.Case;
import io.isomer.conformance.internal.cases.CaseWriter;
import io.isomer.conformance.internal.cases.Outcome;
import io.isomer.conformance.internal.data.HostTensor;
import io.isomer.conformance.internal.run.CaseRunner;
import io.isomer.conformance.internal.run.Mode;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One backend's run of one program. Its tensors stay open, for later steps, until it is closed. */
final class BackendRun implements AutoCloseable {
  private final Backend backend;
  private final Mode mode;
  private final Scope scope;
  private final IdentityHashMap<HostTensor, Tensor> resident = new IdentityHashMap<>();
  private List<?> lastResults = List.of();

  BackendRun(Backend backend, Mode mode) {
    this.mode = mode;
    this.backend = backend;
    this.scope = backend.scope();
  }

  Outcome run(Case testCase) {
    return new CaseRunner(backend, mode).run(testCase);
  }

  Outcome run(Call call) {
    if (mode != Mode.EAGER) {
      return run(CaseWriter.of(call.spec().name(), call));
    }
    boolean inCall = false;
    try {
      Map<String, @Nullable Object> values = new HashMap<>();
      call.args().forEach((name, argument) -> values.put(name, value(argument)));
      inCall = true;
      Object result = call.spec().invoke(backend, values);
      inCall = false;
      lastResults = result instanceof List<?> list ? list : List.of(result);
      return Outcome.download(result);
    } catch (RuntimeException | Error e) {
      return Outcome.thrown(e, inCall);
    }
  }

  /**
   * Lets later steps use the last result where it lies, as a real program would. Only a result with
   * the very bits that every other backend will be given may be kept so.
   */
  void keepLastResultAs(HostTensor agreed) {
    if (mode == Mode.EAGER) {
      resident.put(agreed, (Tensor) lastResults.get(0));
    }
  }

  private @Nullable Object value(@Nullable Object argument) {
    if (argument instanceof List<?> list) {
      return list.stream().map(this::value).toList();
    }
    return argument instanceof HostTensor tensor
        ? resident.computeIfAbsent(tensor, host -> host.upload(backend))
        : argument;
  }

  @Override
  public void close() {
    scope.close();
  }
}
