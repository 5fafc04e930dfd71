package io.isomer.internal.autodiff;

import static io.isomer.internal.types.Checks.invalid;
import static io.isomer.internal.types.Checks.required;

import io.isomer.Tape;
import io.isomer.Tensor;
import io.isomer.Variable;
import io.isomer.Watchable;
import io.isomer.internal.runtime.Collector;
import io.isomer.internal.runtime.Constants;
import io.isomer.internal.runtime.EngineHost;
import io.isomer.internal.runtime.Lineage;
import io.isomer.internal.runtime.Node;
import io.isomer.internal.runtime.OpContext;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.runtime.VariableState;
import io.isomer.internal.types.Lists;
import io.isomer.spi.TensorType;
import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The checks of {@link Tape}'s arguments, in front of a {@link Recording}. */
final class ThreadTape implements Tape {
  private final Recording recording;
  private final Cleaner.Cleanable cleanable;

  /** The name of the public call, for error messages; null if the user holds this tape. */
  private final @Nullable String transform;

  private record Source(Node node, TapeMark mark, TensorType type, String device) {}

  /** What a backward pass starts from. */
  private record Seeds(List<Node> targets, List<Node> cotangents) {}

  ThreadTape(EngineHost host, @Nullable String transform) {
    host.requireOpen(transform == null ? "tape" : transform);
    this.recording = new Recording(host);
    this.transform = transform;
    this.cleanable = Collector.CLEANER.register(this, recording::close);
  }

  @Override
  public void watch(List<? extends Watchable> sources) {
    inContext(
        name("watch"),
        context -> {
          List<Value> values =
              required(sources, "sources").stream()
                  .map(source -> differentiable(context, source))
                  .toList();
          for (int i = 0; i < values.size(); i++) {
            if (sources.get(i) instanceof Variable variable) {
              VariableState.of(variable, context).watch(context, this::watchVariable);
            } else {
              recording.watch(values.get(i).node());
              recording.lineage.follow(values.get(i).node());
            }
          }
          return values.size();
        });
  }

  private void watchVariable(Node value, Node laterValues) {
    TapeMark mark = recording.watch(value);
    if (recording.markOn(laterValues) == null) {
      recording.watchAs(laterValues, mark);
      recording.lineage.followAs(laterValues, value);
    }
  }

  @Override
  public List<Tensor> gradients(Tensor target, List<? extends Watchable> sources) {
    return run(
        sources,
        true,
        (pass, context) -> {
          Value scalar = target(context, target);
          if (scalar.rank() != 0) {
            throw invalid(
                "the result is "
                    + scalar.type()
                    + ", not a scalar: reduce it, or give a cotangent");
          }
          pass.seed(scalar, context.on(scalar.device(), () -> scalar.constant(1)));
          return new Seeds(List.of(scalar.node()), List.of());
        });
  }

  @Override
  public List<Tensor> gradients(
      List<Tensor> targets,
      List<? extends @Nullable Tensor> cotangents,
      List<? extends Watchable> sources) {
    return run(
        sources,
        transform == null,
        (pass, context) -> {
          if (required(targets, "targets").size() != required(cotangents, "cotangents").size()) {
            throw invalid(
                "there are "
                    + targets.size()
                    + " results, but "
                    + cotangents.size()
                    + " cotangents");
          }
          if (cotangents.stream().allMatch(Objects::isNull)) {
            throw invalid("no result has a cotangent");
          }
          Seeds seeds = new Seeds(new ArrayList<>(), new ArrayList<>());
          for (int i = 0; i < targets.size(); i++) {
            Tensor given = cotangents.get(i);
            if (given != null) {
              Value result = target(context, targets.get(i));
              Value cotangent = context.useOnAnyDevice(given, "a cotangent");
              if (!cotangent.type().equals(result.type())) {
                throw invalid(
                    "the cotangent is "
                        + cotangent.type()
                        + ", but its result is "
                        + result.type());
              }
              pass.seed(result, cotangent);
              seeds.targets.add(result.node());
              seeds.cotangents.add(cotangent.node());
            }
          }
          return seeds;
        });
  }

  /** With {@code isLoss}, the targets must have been computed from one of the sources. */
  private List<Tensor> run(
      List<? extends Watchable> sources,
      boolean isLoss,
      BiFunction<BackwardPass, OpContext, Seeds> seeding) {
    String call = name("gradients");
    List<Source> wanted =
        inContext(
            call,
            context ->
                required(sources, "sources").stream()
                    .map(source -> source(context, source))
                    .toList());
    try (BackwardPass pass =
        new BackwardPass(recording, call, wanted.stream().map(Source::mark).toList())) {
      String device = recording.host.defaultDevice();
      Seeds seeds = pass.inContext(device, context -> seeding.apply(pass, context));
      pass.run(transform != null);
      List<Node> nodes = Lists.map(wanted, Source::node);
      if (isLoss
          && !wanted.isEmpty()
          && wanted.stream().allMatch(source -> pass.resultFor(source.mark()) == null)
          && !recording.lineage.connects(seeds.targets, nodes)) {
        throw disconnected(call);
      }
      // An outer tape takes even a constant gradient as computed from these.
      Node all = new Node();
      Lineage.derive(all, Lists.join(seeds.targets, seeds.cotangents, nodes));
      return pass.inContext(
          device,
          context -> {
            List<Value> gradients = Lists.map(wanted, source -> gradient(pass, context, source));
            gradients.forEach(gradient -> Lineage.derive(gradient.node(), List.of(all)));
            return gradients.stream().map(context::publish).toList();
          });
    } finally {
      Reference.reachabilityFence(this);
    }
  }

  private IllegalArgumentException disconnected(String call) {
    return invalid(
        call
            + (transform == null
                ? ": the loss was not computed from any of the sources, so it has no gradients. Call watch before the forward pass"
                : ": the function's result was not computed from any of its inputs, so it has no gradients. Compute it from the list that the function is given")
            + "; a compiled function must take them as inputs or read them from variables, since it keeps the tensors that it first captured");
  }

  private Value gradient(BackwardPass pass, OpContext context, Source source) {
    Cotangent reached = pass.resultFor(source.mark());
    Value gradient =
        context.on(
            source.device(),
            () ->
                reached == null
                    ? Constants.zeros(context, source.type())
                    : reached.total(context).aliased());
    if (transform == null) {
      gradient
          .node()
          .mark(recording.cut("this tape's own gradients, which only an outer tape can record"));
    }
    return gradient;
  }

  private Value target(OpContext context, Tensor target) {
    Value result = context.useOnAnyDevice(target, "the result");
    if (!result.dtype().isFloat()) {
      throw invalid("the result is " + result.type() + ", but only real floats have gradients");
    }
    for (TapeMark mark :
        recording.markOn(result.node()) == null && transform == null
            ? TapeMark.on(result.node())
            : List.<TapeMark>of()) {
      Recording other = mark.tape();
      if (mark.entry() instanceof OpEntry
          && (!other.isOnThisThread() || mark.entry().tapesBefore < recording.number)) {
        throw invalid(
            "the result was computed on "
                + (!other.isOnThisThread()
                    ? "the tape of another thread, " + other.thread.getName()
                    : other.isOpen() ? "another tape" : "a tape that is closed")
                + ", and not on this one");
      }
    }
    return result;
  }

  private Source source(OpContext context, Watchable source) {
    Value value = differentiable(context, source);
    TapeMark mark = recording.markOn(value.node());
    if (mark == null || mark.entry() instanceof Entry.Cut) {
      throw invalid(
          "the source "
              + value.type()
              + " is not watched by this tape: call watch before computing with it");
    }
    return new Source(value.node(), mark, value.type(), value.device());
  }

  private static Value differentiable(OpContext context, Watchable source) {
    Value value =
        source instanceof Variable variable
            ? VariableState.of(variable, context).read(context)
            : context.useOnAnyDevice((Tensor) source, "a source");
    if (!value.dtype().isFloat()) {
      throw invalid(
          "an input is "
              + value.type()
              + ", but only real floats have gradients: cast it, or leave it out");
    }
    return value;
  }

  private String name(String method) {
    return transform != null ? transform : method;
  }

  private <T> T inContext(String call, Function<OpContext, T> body) {
    requireOwnThread(call);
    if (!recording.isOpen() || recording.paused) {
      throw new IllegalStateException(
          call
              + ": the tape is "
              + (recording.isOpen() ? "in the middle of its own gradients" : "closed"));
    }
    if (recording.trace != recording.host.trace()) {
      throw new IllegalStateException(
          call
              + ": the tape was opened on the other side of a compiled function, or of one of its branches or loops: open it where it is used");
    }
    return recording.host.call(recording.host.defaultDevice(), call, body);
  }

  private void requireOwnThread(String call) {
    if (!recording.isOnThisThread()) {
      throw new IllegalStateException(
          call + ": the tape belongs to another thread, " + recording.thread.getName());
    }
  }

  @Override
  public void close() {
    if (recording.isOpen()) {
      requireOwnThread("close");
      cleanable.clean();
    }
  }
}
