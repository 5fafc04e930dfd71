package io.isomer.conformance.internal.run;

import io.isomer.Backend;
import io.isomer.CompileOptions;
import io.isomer.Compiled;
import io.isomer.Scope;
import io.isomer.Tape;
import io.isomer.Tensor;
import io.isomer.conformance.internal.cases.Call;
import io.isomer.conformance.internal.cases.Case;
import io.isomer.conformance.internal.cases.CaseFileException;
import io.isomer.conformance.internal.cases.Grad;
import io.isomer.conformance.internal.cases.Outcome;
import io.isomer.conformance.internal.cases.Program;
import io.isomer.conformance.internal.data.HostTensor;
import io.isomer.conformance.internal.ops.OpSpec;
import io.isomer.files.TensorFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One run of a program on a backend. It leaves no tensor open. */
final class Interpreter {
  /** Stands in for each call of a program, to watch or change it. */
  @FunctionalInterface
  interface Interceptor {
    Object call(OpSpec spec, Map<String, @Nullable Object> values, boolean last);
  }

  private final Backend backend;
  private final String origin;
  private final Interceptor interceptor;
  private final Map<String, Object> named = new HashMap<>();

  private final IdentityHashMap<Object, Tensor> arguments = new IdentityHashMap<>();

  /** Whether the call under test has begun, so that an exception may be its refusal. */
  private boolean inLastCall;

  private Interpreter(Backend backend, String origin, Interceptor interceptor) {
    this.backend = backend;
    this.origin = origin;
    this.interceptor = interceptor;
  }

  static Outcome run(Backend backend, Case testCase) {
    return run(backend, testCase, Mode.EAGER);
  }

  static Outcome run(Backend backend, Case testCase, Mode mode) {
    return run(backend, testCase, mode, (spec, values, last) -> spec.invoke(backend, values));
  }

  static Outcome run(Backend backend, Case testCase, Interceptor interceptor) {
    return run(backend, testCase, Mode.EAGER, interceptor);
  }

  private static Outcome run(Backend backend, Case testCase, Mode mode, Interceptor interceptor) {
    Interpreter run = new Interpreter(backend, testCase.origin(), interceptor);
    try {
      Scope scope = backend.scope();
      try (scope) {
        Object result =
            mode == Mode.EAGER
                ? run.evaluate(testCase.program())
                : run.compiled(testCase.program(), mode);
        run.inLastCall = false;
        return Outcome.download(result);
      }
    } catch (CaseFileException e) {
      throw e;
    } catch (RuntimeException | Error e) {
      return Outcome.thrown(e, run.inLastCall);
    }
  }

  private Object compiled(Program program, Mode mode) {
    List<Object> leaves =
        Stream.of(
                program.lets().values().stream(),
                Stream.of(program.call()),
                Stream.ofNullable(program.grad()).map(Grad::cotangent))
            .flatMap(part -> part)
            .flatMap(Interpreter::leaves)
            .toList();
    List<Tensor> inputs = leaves.stream().map(leaf -> (Tensor) value(leaf)).toList();
    AtomicBoolean many = new AtomicBoolean();
    UnaryOperator<List<Tensor>> function =
        traced -> {
          IntStream.range(0, leaves.size())
              .forEach(i -> arguments.put(leaves.get(i), traced.get(i)));
          Object result = evaluate(program);
          many.set(result instanceof List);
          return tensors(result, many.get());
        };
    CompileOptions options =
        mode.isExact() ? CompileOptions.defaults().withExactBits() : CompileOptions.defaults();
    try (Compiled compiled =
        backend.compile(
            function, mode == Mode.EXACT_BITS_OPTIMIZED ? options.withoutWarmUp() : options)) {
      List<Tensor> results =
          switch (mode) {
            case LARGE -> Copies.many(backend, compiled, inputs);
            case SHAPES -> Copies.inSeveralSizes(backend, compiled, inputs);
            default -> compiled.apply(inputs);
          };
      return many.get() ? results : results.get(0);
    }
  }

  /**
   * The tensors of an argument that become inputs. One that decides a shape is captured instead, as
   * a user's must be.
   */
  private static Stream<Object> leaves(@Nullable Object argument) {
    if (argument instanceof List<?> list) {
      return list.stream().flatMap(Interpreter::leaves);
    }
    if (argument instanceof Call call) {
      return call.args().keySet().stream()
          .filter(name -> !call.decidesShape(name))
          .map(call.args()::get)
          .flatMap(Interpreter::leaves);
    }
    return argument instanceof HostTensor || argument instanceof Call.FileTensor
        ? Stream.of(argument)
        : Stream.empty();
  }

  private Object evaluate(Program program) {
    if (program.grad() != null) {
      return differentiate(program, program.grad());
    }
    program.lets().forEach((name, call) -> named.put(name, evaluate(call)));
    Map<String, @Nullable Object> values = values(program.call());
    inLastCall = true;
    return interceptor.call(program.call().spec(), values, true);
  }

  private List<Tensor> differentiate(Program program, Grad grad) {
    try (Tape tape = backend.tape()) {
      Map<String, Tensor> sources = new HashMap<>();
      // An integer is left for the tape to refuse at the end, so that the refusal is the case's
      // own.
      BiFunction<String, @Nullable Object, @Nullable Object> watched =
          (name, value) -> {
            if (value == null || !grad.wrt().contains(name) || sources.containsKey(name)) {
              return value;
            }
            // A copy would be traced, and then could not decide a shape.
            Tensor source =
                value instanceof Tensor captured && program.call().decidesShape(name)
                    ? captured
                    : backend.array(value);
            sources.put(name, source);
            if (source.dtype().isFloat()) {
              tape.watch(source);
            }
            return source;
          };
      program
          .lets()
          .forEach(
              (name, call) ->
                  named.put(name, Objects.requireNonNull(watched.apply(name, evaluate(call)))));
      Map<String, @Nullable Object> values = values(program.call());
      values.replaceAll(watched);
      Object cotangent = value(grad.cotangent());
      inLastCall = true;
      Object result = interceptor.call(program.call().spec(), values, true);
      List<Tensor> wanted = grad.wrt().stream().map(sources::get).toList();
      List<Tensor> targets = new ArrayList<>(tensors(result, result instanceof List));
      List<Tensor> cotangents = new ArrayList<>(tensors(cotangent, result instanceof List));
      // A case expects zeros, as from vjp, where a tape would throw as no result used a source.
      if (!wanted.isEmpty() && cotangents.stream().anyMatch(Objects::nonNull)) {
        Tensor zeros = backend.zerosLike(wanted.get(0));
        targets.add(zeros);
        cotangents.add(zeros);
      }
      return tape.gradients(targets, cotangents, wanted);
    }
  }

  private List<Tensor> tensors(@Nullable Object value, boolean many) {
    List<?> items = many && value instanceof List<?> list ? list : Collections.singletonList(value);
    return items.stream()
        .map(item -> item == null || item instanceof Tensor ? (Tensor) item : backend.array(item))
        .toList();
  }

  private Object evaluate(Call call) {
    return interceptor.call(call.spec(), values(call), false);
  }

  private Map<String, @Nullable Object> values(Call call) {
    Map<String, @Nullable Object> values = new HashMap<>();
    call.args().forEach((name, argument) -> values.put(name, value(argument)));
    return values;
  }

  private @Nullable Object value(@Nullable Object argument) {
    if (arguments.containsKey(argument)) {
      return arguments.get(argument);
    }
    if (argument instanceof HostTensor tensor) {
      return tensor.upload(backend);
    }
    if (argument instanceof List<?> list) {
      return list.stream().map(this::value).toList();
    }
    if (argument instanceof Call call) {
      return evaluate(call);
    }
    if (argument instanceof Call.Ref ref) {
      return resolve(ref);
    }
    return argument instanceof Call.FileTensor file ? load(file) : argument;
  }

  private @Nullable Object resolve(Call.Ref ref) {
    Object result = named.get(ref.name());
    Integer item = ref.item();
    if (item == null) {
      return result;
    }
    if (result instanceof List<?> list && item >= 0 && item < list.size()) {
      return list.get(item);
    }
    throw new CaseFileException(
        origin,
        ref
            + " does not exist: that let gave "
            + (result instanceof List<?> list ? "a list of " + list.size() : "one tensor"));
  }

  private Tensor load(Call.FileTensor source) {
    try (TensorFile file = TensorFile.open(source.path())) {
      return source.name() == null ? file.read(backend) : file.read(backend, source.name());
    } catch (IOException | UncheckedIOException | IllegalArgumentException e) {
      throw new CaseFileException(origin, e.getMessage());
    }
  }
}
