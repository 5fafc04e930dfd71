package io.isomer.djl.internal;

import io.isomer.Backend;
import io.isomer.Tape;
import io.isomer.Tensor;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One thread's tape under a collector. It watches leaves, and the results of other tapes. */
final class Recording {
  final Collector collector;
  final Graph graph = new Graph();
  final List<Source> sources = new ArrayList<>();

  private final Tape tape;
  private final Map<Base, Source> latest = new HashMap<>();
  private boolean used;
  private volatile boolean open = true;

  /** A base's value at one version, in real numbers, and the other tape that computed it. */
  record Source(Base base, long version, Tensor value, @Nullable History from) {}

  /** Where a backward pass starts on one tape. */
  record Seed(Graph.Node node, Tensor target, Tensor cotangent) {}

  Recording(Collector collector, Tape tape) {
    this.collector = collector;
    this.tape = tape;
  }

  boolean isOpen() {
    return open;
  }

  boolean isUsed() {
    return used;
  }

  boolean isSpent() {
    return collector.isOpen() ? used && !graph.hasResults() : !graph.hasUnspentResults();
  }

  /** The base's present value, if it is a source already. */
  @Nullable Tensor watched(Base base) {
    Source source = latest.get(base);
    return source != null && source.version() == base.store.version() ? valueOf(source) : null;
  }

  Tensor watch(Call call, Base base, Tensor value, @Nullable History from) {
    Tensor watched = real(call.k, value);
    tape.watch(watched);
    Source source =
        new Source(
            base,
            base.store.version(),
            call.own(watched),
            from == null
                ? null
                : History.held(call, from.recording(), from.node(), real(call.k, from.value()), 0));
    sources.add(source);
    latest.put(base, source);
    return valueOf(source);
  }

  /** Whether a tensor from outside DJL was computed on this tape. */
  boolean knows(Backend k, Tensor tensor) {
    List<Tensor> itself = List.of(real(k, tensor));
    try {
      tape.gradients(itself, itself, itself);
      return true;
    } catch (IllegalArgumentException | IllegalStateException notOnThisTape) {
      return false;
    }
  }

  /** A gradient for each of the {@link #sources}. */
  List<Tensor> backward(Backend k, List<Seed> seeds) {
    List<Tensor> gradients =
        tape.gradients(
            seeds.stream().map(Seed::target).toList(),
            seeds.stream().map(Seed::cotangent).toList(),
            sources.stream().map(Source::value).toList());
    used = true;
    graph.spend(seeds.stream().map(Seed::node).toList());
    return gradients.stream().map(k::stopGradient).toList();
  }

  void close() {
    open = false;
    tape.close();
    for (Source source : sources) {
      source.value().close();
      if (source.from() != null) {
        source.from().release();
      }
    }
    sources.clear();
    latest.clear();
    graph.clear();
  }

  /** Tapes watch only real numbers. */
  private static Tensor real(Backend k, Tensor x) {
    return x.dtype().isComplex() ? k.viewAsReal(x) : x;
  }

  private static Tensor valueOf(Source source) {
    Tensor value = source.value();
    return source.base().store.dtype.isComplex()
        ? value.backend().viewAsComplex(value)
        : value.duplicate();
  }
}
