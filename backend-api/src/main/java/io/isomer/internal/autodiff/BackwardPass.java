package io.isomer.internal.autodiff;

import static io.isomer.internal.types.Checks.invalid;

import io.isomer.internal.runtime.EngineHost;
import io.isomer.internal.runtime.OpContext;
import io.isomer.internal.runtime.SavedValue;
import io.isomer.internal.runtime.Value;
import io.isomer.spi.TensorType;
import java.util.BitSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One backward pass over a tape, from some targets to some sources. Closing it frees what it holds.
 */
final class BackwardPass implements AutoCloseable {
  final String call;

  private final Recording tape;
  private final List<Entry> entries;
  private final BitSet sources = new BitSet();

  /** The entries through which a gradient reaches a source. */
  private final BitSet onTheWay = new BitSet();

  private final IdentityHashMap<Entry, @Nullable Cotangent[]> cotangents = new IdentityHashMap<>();
  private final IdentityHashMap<Entry, List<SavedValue>> replayed = new IdentityHashMap<>();

  BackwardPass(Recording tape, String call, List<TapeMark> wanted) {
    this.tape = tape;
    this.call = call;
    this.entries = List.copyOf(tape.entries);
    wanted.forEach(source -> sources.set(source.entry().index));
    for (Entry entry : entries) {
      for (TapeMark input : entry.inputs) {
        if (leadsToASource(input)) {
          onTheWay.set(entry.index);
        }
      }
    }
    tape.paused = true;
  }

  boolean leadsToASource(@Nullable TapeMark mark) {
    if (mark == null) {
      return false;
    }
    int index = mark.entry().index;
    return index >= 0
        ? sources.get(index) || onTheWay.get(index)
        : mark.entry() instanceof Entry.Cut cut && sources.previousSetBit(cut.after - 1) >= 0;
  }

  EngineHost host() {
    return tape.host;
  }

  <T> T inContext(String device, Function<OpContext, T> body) {
    return tape.host.call(device, call, body);
  }

  /** Where to add what flows to a tensor, or null if that would reach no source. */
  @Nullable Cotangent cotangentOf(@Nullable TapeMark mark, TensorType type, String device) {
    if (mark == null || !leadsToASource(mark)) {
      return null;
    }
    requireNoCut(mark, "");
    @Nullable Cotangent[] slots =
        cotangents.computeIfAbsent(mark.entry(), entry -> new Cotangent[entry.results()]);
    if (slots[mark.slot()] == null) {
      slots[mark.slot()] = new Cotangent(type, device);
    }
    return slots[mark.slot()];
  }

  void seed(Value result, Value cotangent) {
    Cotangent first = cotangentOf(tape.markOn(result.node()), result.type(), result.device());
    if (first != null) {
      first.add(cotangent);
    }
  }

  void requireNoCut(@Nullable TapeMark mark, String prefix) {
    if (mark != null && mark.entry() instanceof Entry.Cut cut && leadsToASource(mark)) {
      throw invalid(
          prefix
              + "no gradient can pass "
              + cut.why
              + "; if none should, use stopGradient before that");
    }
  }

  /**
   * With {@code last}, the tape will not be asked again, and each entry is freed once it is passed.
   */
  void run(boolean last) {
    for (int index = entries.size() - 1; index >= 0; index--) {
      Entry entry = entries.get(index);
      @Nullable Cotangent[] slots = cotangents.get(entry);
      if (slots != null && onTheWay.get(index)) {
        entry.backward(this, slots);
      }
      if (slots != null && !sources.get(index)) {
        release(Objects.requireNonNull(cotangents.remove(entry)));
      }
      List<SavedValue> again = replayed.remove(entry);
      if (again != null) {
        again.forEach(SavedValue::release);
      }
      if (last) {
        entry.free();
      }
    }
  }

  /**
   * The result of an entry that {@link Remat} did not keep. All before it in its segment are made
   * too.
   */
  List<SavedValue> replayed(Entry entry) {
    if (!replayed.containsKey(entry)) {
      int start = ((OpEntry) entry).rematStart;
      for (Entry earlier : entries.subList(start, entry.index + 1)) {
        if (earlier instanceof OpEntry step && step.rematStart == start) {
          replayed.put(step, step.replay(this));
        }
      }
    }
    return Objects.requireNonNull(replayed.get(entry));
  }

  /** What has reached a source, or null if nothing has. */
  @Nullable Cotangent resultFor(TapeMark source) {
    @Nullable Cotangent[] slots = cotangents.get(source.entry());
    return slots == null ? null : slots[source.slot()];
  }

  private static void release(@Nullable Cotangent[] slots) {
    for (Cotangent cotangent : slots) {
      if (cotangent != null) {
        cotangent.release();
      }
    }
  }

  @Override
  public void close() {
    tape.paused = false;
    cotangents.values().forEach(BackwardPass::release);
    replayed.values().forEach(results -> results.forEach(SavedValue::release));
  }
}
