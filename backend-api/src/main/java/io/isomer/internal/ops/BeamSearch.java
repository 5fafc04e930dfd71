package io.isomer.internal.ops;

import io.isomer.CtcOptions;
import io.isomer.DType;
import io.isomer.internal.runtime.Constants;
import io.isomer.internal.runtime.OpContext;
import io.isomer.internal.runtime.Value;
import io.isomer.spi.OpCode;
import io.isomer.spi.TensorType;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * The prefix beam search of ctc_decode. Each beam has a path, its length, its last label, a hash of
 * it and of it without that label, and its scores for ending in a blank and in a label.
 */
final class BeamSearch {

  private static final double NEVER = Double.NEGATIVE_INFINITY;

  private BeamSearch() {}

  private record Beams(
      Value paths,
      Value lengths,
      Value lasts,
      Value hashes,
      Value parents,
      Value blank,
      Value label) {
    static Beams of(List<Value> all) {
      return new Beams(
          all.get(0), all.get(1), all.get(2), all.get(3), all.get(4), all.get(5), all.get(6));
    }

    List<Value> all() {
      return List.of(paths, lengths, lasts, hashes, parents, blank, label);
    }

    Value total() {
      return Exponentials.logOfSum(blank, label);
    }
  }

  static List<Value> of(Value scores, Value lengths, CtcOptions options) {
    OpContext context = scores.context();
    long batch = scores.dim(0);
    int width = options.beamWidth();
    int wanted = (int) Formulas.atLeast(1, options.topPaths(), "top_paths");
    Formulas.atLeast(wanted, width, "beam_width");
    Value zeros = Constants.zeros(context, TensorType.of(DType.INT64, batch, width));
    Value never = scores.constant(NEVER).broadcastTo(batch, width);
    Beams first =
        new Beams(
            Constants.full(context, TensorType.of(DType.INT32, batch, width, scores.dim(1)), -1),
            zeros,
            zeros.plus(options.maskIndex()),
            zeros.plus(1),
            zeros,
            never.unless(Constants.iota(context, 0, width).isEqual(0), 0),
            never);
    Beams last =
        Beams.of(
            Ctc.overTime(
                scores,
                lengths,
                first.all(),
                (beams, now) -> next(Beams.of(beams), now, options.maskIndex()).all()));
    Value totals = last.total().part(1, 0, wanted);
    return List.of(
        last.paths.part(1, 0, wanted).unless(totals.isEqual(NEVER).withAxis(2), -1).swapAxes(0, 1),
        totals);
  }

  /** Each beam stays or grows by a label. One that grows into another beam joins it. */
  private static Beams next(Beams old, Value now, int blank) {
    OpContext context = now.context();
    long width = old.lasts.dim(1);
    long classes = now.dim(1);
    Value labels = Constants.iota(context, 0, classes);
    Value total = old.total();
    Value isLast = old.lasts.withAxis(2).isEqual(labels);
    Value grown =
        isLast
            .select(old.blank.withAxis(2), total.withAxis(2))
            .plus(now.withAxis(1))
            .unless(labels.isEqual(blank), NEVER);
    Value alive = total.isGreater(NEVER);
    Value isChild =
        old.hashes
            .withAxis(2)
            .isEqual(old.parents.withAxis(1))
            .and(alive.withAxis(2))
            .and(alive.withAxis(1));
    long[] flat = {now.dim(0), width * classes};
    Value joining =
        grown
            .reshape(flat)
            .takeAlongAxis(
                Sorting.argmax(isChild, 1, false).cast(DType.INT64).times(classes).plus(old.lasts),
                1);
    Value label =
        Exponentials.logOfSum(
            old.label.plus(now.takeAlongAxis(old.lasts, 1)),
            joining.unless(Reductions.any(isChild, new int[] {1}, false).not(), NEVER));
    Value silent = total.plus(now.part(1, blank, 1));
    Value fresh =
        grown
            .unless(isChild.cast(now.dtype()).matmul(isLast.cast(now.dtype())).isGreater(0), NEVER)
            .reshape(flat);
    List<Value> best =
        Sorting.topK(
            Value.concatenate(List.of(Exponentials.logOfSum(silent, label), fresh), 1),
            (int) width);
    Value chosen = best.get(1).cast(DType.INT64);
    Value stays = chosen.isLess(width);
    Value added = chosen.plus(-width).mod(chosen.constant(classes));
    Value source =
        stays.select(
            chosen, chosen.plus(-width).binary(OpCode.FLOOR_DIVIDE, chosen.constant(classes)));
    UnaryOperator<Value> of = each -> each.takeAlongAxis(source, 1);
    Value lengths = of.apply(old.lengths);
    Value hashes = of.apply(old.hashes);
    Value written =
        lengths.unless(stays, -1).withAxis(2).isEqual(Constants.iota(context, 0, old.paths.dim(2)));
    return new Beams(
        written.select(
            added.cast(DType.INT32).withAxis(2),
            old.paths.takeAlongAxis(source.withAxis(2).broadcastTo(old.paths.dims()), 1)),
        lengths.plus(stays.not().cast(DType.INT64)),
        stays.select(of.apply(old.lasts), added),
        stays.select(hashes, mixed(hashes.plus(added))),
        stays.select(of.apply(old.parents), hashes),
        of.apply(silent).unless(stays.not(), NEVER),
        stays.select(of.apply(label), best.get(0)));
  }

  private static Value mixed(Value hash) {
    Value spread = hash.times(0x9E3779B97F4A7C15L);
    return spread
        .xor(spread.binary(OpCode.RIGHT_SHIFT, spread.constant(29)))
        .times(0x2545F4914F6CDD1DL);
  }
}
