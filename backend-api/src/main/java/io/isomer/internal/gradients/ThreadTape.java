package io.isomer.internal.gradients;

import static io.isomer.internal.types.Checks.refuse;
import static io.isomer.internal.types.Checks.required;

import io.isomer.Tape;
import io.isomer.Tensor;
import io.isomer.Variable;
import io.isomer.Watchable;
import io.isomer.internal.programs.Programs;
import io.isomer.internal.runtime.Cell;
import io.isomer.internal.runtime.Collector;
import io.isomer.internal.runtime.Constants;
import io.isomer.internal.runtime.EngineHost;
import io.isomer.internal.runtime.Frame;
import io.isomer.internal.runtime.Lineage;
import io.isomer.internal.runtime.Node;
import io.isomer.internal.runtime.Value;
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

  /** The name of the public call that refusals get; null if the user holds this tape. */
  private final @Nullable String transform;

  private record Source(Node node, Mark mark, TensorType type, String device) {}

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
    inFrame(
        name("watch"),
        frame -> {
          List<Value> values =
              required(sources, "sources").stream()
                  .map(source -> differentiable(frame, source))
                  .toList();
          for (int i = 0; i < values.size(); i++) {
            if (sources.get(i) instanceof Variable variable) {
              Cell.of(variable, frame).watch(frame, this::watchVariable);
            } else {
              recording.watch(values.get(i).node());
              recording.lineage.follow(values.get(i).node());
            }
          }
          return values.size();
        });
  }

  private void watchVariable(Node value, Node laterValues) {
    Mark mark = recording.watch(value);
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
        (pass, frame) -> {
          Value scalar = target(frame, target);
          if (scalar.rank() != 0) {
            throw refuse(
                "the result is "
                    + scalar.type()
                    + ", not a scalar: reduce it, or give a cotangent");
          }
          pass.seed(scalar, frame.on(scalar.device(), () -> scalar.constant(1)));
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
        (pass, frame) -> {
          if (required(targets, "targets").size() != required(cotangents, "cotangents").size()) {
            throw refuse(
                "there are "
                    + targets.size()
                    + " results, but "
                    + cotangents.size()
                    + " cotangents");
          }
          if (cotangents.stream().allMatch(Objects::isNull)) {
            throw refuse("no result has a cotangent");
          }
          Seeds seeds = new Seeds(new ArrayList<>(), new ArrayList<>());
          for (int i = 0; i < targets.size(); i++) {
            Tensor given = cotangents.get(i);
            if (given != null) {
              Value result = target(frame, targets.get(i));
              Value cotangent = frame.useOnAnyDevice(given, "a cotangent");
              if (!cotangent.type().equals(result.type())) {
                throw refuse(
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
      BiFunction<BackwardPass, Frame, Seeds> seeding) {
    String call = name("gradients");
    List<Source> wanted =
        inFrame(
            call,
            frame ->
                required(sources, "sources").stream()
                    .map(source -> source(frame, source))
                    .toList());
    try (BackwardPass pass =
        new BackwardPass(recording, call, wanted.stream().map(Source::mark).toList())) {
      String device = recording.host.defaultDevice();
      Seeds seeds = pass.inFrame(device, frame -> seeding.apply(pass, frame));
      pass.run(transform != null);
      List<Node> nodes = Programs.map(wanted, Source::node);
      if (isLoss
          && !wanted.isEmpty()
          && wanted.stream().allMatch(source -> pass.resultFor(source.mark()) == null)
          && !recording.lineage.connects(seeds.targets, nodes)) {
        throw disconnected(call);
      }
      // A tape round this one takes even a constant gradient as computed from these.
      Node all = new Node();
      Lineage.derive(all, Programs.join(seeds.targets, seeds.cotangents, nodes));
      return pass.inFrame(
          device,
          frame -> {
            List<Value> gradients = Programs.map(wanted, source -> gradient(pass, frame, source));
            gradients.forEach(gradient -> Lineage.derive(gradient.node(), List.of(all)));
            return gradients.stream().map(frame::publish).toList();
          });
    } finally {
      Reference.reachabilityFence(this);
    }
  }

  private IllegalArgumentException disconnected(String call) {
    return refuse(
        call
            + (transform == null
                ? ": the loss was not computed from any of the sources, so it has no gradients. Call watch before the forward pass"
                : ": the function's result was not computed from any of its inputs, so it has no gradients. Compute it from the list that the function is given")
            + "; a compiled function must take them as inputs or read them from variables, since it keeps the tensors that it first captured");
  }

  private Value gradient(BackwardPass pass, Frame frame, Source source) {
    Cotangent reached = pass.resultFor(source.mark());
    Value gradient =
        frame.on(
            source.device(),
            () ->
                reached == null
                    ? Constants.zeros(frame, source.type())
                    : reached.total(frame).aliased());
    if (transform == null) {
      gradient
          .node()
          .mark(recording.cut("this tape's own gradients, which only a tape round it can note"));
    }
    return gradient;
  }

  private Value target(Frame frame, Tensor target) {
    Value result = frame.useOnAnyDevice(target, "the result");
    if (!result.dtype().isFloat()) {
      throw refuse("the result is " + result.type() + ", but only real floats have gradients");
    }
    for (Mark mark :
        recording.markOn(result.node()) == null && transform == null
            ? result.node().marks()
            : List.<Mark>of()) {
      Recording other = mark.tape();
      if (mark.entry() instanceof StepEntry
          && (!other.isOnThisThread() || mark.entry().tapesBefore < recording.number)) {
        throw refuse(
            "the result was computed on "
                + (!other.isOnThisThread()
                    ? "the tape of another thread, " + other.thread.getName()
                    : other.isOpen() ? "another tape" : "a tape that is closed")
                + ", and not on this one");
      }
    }
    return result;
  }

  private Source source(Frame frame, Watchable source) {
    Value value = differentiable(frame, source);
    Mark mark = recording.markOn(value.node());
    if (mark == null || mark.entry() instanceof Entry.Cut) {
      throw refuse(
          "the source "
              + value.type()
              + " is not watched by this tape: call watch before computing with it");
    }
    return new Source(value.node(), mark, value.type(), value.device());
  }

  private static Value differentiable(Frame frame, Watchable source) {
    Value value =
        source instanceof Variable variable
            ? Cell.of(variable, frame).read(frame)
            : frame.useOnAnyDevice((Tensor) source, "a source");
    if (!value.dtype().isFloat()) {
      throw refuse(
          "an input is "
              + value.type()
              + ", but only real floats have gradients: cast it, or leave it out");
    }
    return value;
  }

  private String name(String method) {
    return transform != null ? transform : method;
  }

  private <T> T inFrame(String call, Function<Frame, T> body) {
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
