package io.isomer.internal.ops;

import static io.isomer.internal.ops.Formulas.realFloat;
import static io.isomer.internal.types.Checks.invalid;
import static io.isomer.internal.types.Checks.required;

import io.isomer.CtcOptions;
import io.isomer.CtcStrategy;
import io.isomer.DType;
import io.isomer.internal.compile.Flow;
import io.isomer.internal.runtime.Constants;
import io.isomer.internal.runtime.OpContext;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Checks;
import io.isomer.spi.OpCode;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.IntStream;

/** Connectionist temporal classification. */
@Ops(Family.NETWORK)
public final class Ctc {
  /** The logarithm of 0 for an impossible target, kept finite as in Keras. */
  private static final double IMPOSSIBLE = -1e5;

  private Ctc() {}

  /**
   * Computes the connectionist temporal classification (CTC) loss: the negative log-likelihood of
   * each label sequence over all its alignments.
   *
   * <p>Unlike PyTorch's, it takes batch-first logits and takes no mean. A target with no alignment,
   * as when it needs more frames than it has, costs about 1e5 rather than infinity. Lengths are
   * clipped to those of the tensors, and what lies past them may be anything.
   *
   * @param target integer labels of shape {@code [batch, maxLabels]}
   * @param output real logits of shape {@code [batch, frames, classes]}
   * @param targetLength the number of labels in each row, as integers of shape {@code [batch]}
   * @param outputLength the number of frames in each row, as integers of shape {@code [batch]}
   * @param maskIndex the class of the blank; 0 by default
   * @return the losses, of shape {@code [batch]}; float64 if output is float64 or of 64-bit
   *     integers, and else float32, for 16-bit floats too
   * @throws IllegalArgumentException if the shapes do not match, a label or maskIndex is not a
   *     class, the labels or lengths are not integers, or output holds complex numbers, strings or
   *     float8
   */
  @Op
  public static Value ctcLoss(
      Value target,
      Value output,
      Value targetLength,
      Value outputLength,
      @Default("0") int maskIndex) {
    // The states are the labels, with a blank round each.
    Value logits = checked(output, maskIndex);
    OpContext context = output.context();
    long batch = output.dim(0);
    Checks.integer(target.dtype(), "the target");
    if (target.rank() != 2 || target.dim(0) != batch) {
      throw invalid(
          "the target " + target.type() + " must have a row for each of " + output.type());
    }
    Value used = lengths(targetLength, target, "target_length");
    Value labels =
        target
            .asIndices()
            .unless(used.isAtMost(Constants.iota(context, 0, target.dim(1))), maskIndex);
    Guards.throwIfAny(
        Guards.outside(labels, 0, output.dim(2) - 1),
        "a label must be from 0 to " + (output.dim(2) - 1));
    long count = 2 * target.dim(1) + 1;
    Value blank = labels.constant(maskIndex);
    Value states =
        labels
            .clamped(0, output.dim(2) - 1)
            .withAxis(2)
            .pad(new long[] {0, 0, 1}, new long[] {batch, target.dim(1) + 1, 2}, blank)
            .reshape(batch, count + 1)
            .part(1, 0, count);
    Value noSkip =
        states
            .isEqual(delayed(states, 2, maskIndex))
            .or(Constants.iota(context, 0, count).isLess(2));
    Value steps = lengths(outputLength, output, "output_length");
    Value padding = steps.isAtMost(Constants.iota(context, 0, output.dim(1))).withAxis(2);
    Value scores = Softmaxes.logSoftmax(logits.unless(padding, 0), -1);
    // A repeated label needs a blank before it.
    Value repeats =
        labels
            .isEqual(delayed(labels, 1, -1))
            .and(Constants.iota(context, 0, target.dim(1)).isLess(used));
    Value tooShort = steps.isLess(used.plus(repeats.cast(DType.INT64).sum(1).withAxis(1)));
    Value never = scores.constant(Double.NEGATIVE_INFINITY).unless(tooShort, IMPOSSIBLE);
    Value isFirst = Constants.iota(context, 0, count).isEqual(0);
    Value last =
        overTime(
                scores,
                steps,
                List.of(never.unless(isFirst, 0)),
                (carry, now) -> {
                  Value here = carry.get(0);
                  Value arriving =
                      Exponentials.logOfSum(
                          isFirst.select(never, delayed(here, 1, 0)),
                          noSkip.select(never, delayed(here, 2, 0)));
                  return List.of(
                      Exponentials.logOfSum(here, arriving).plus(now.takeAlongAxis(states, 1)));
                })
            .get(0);
    Value end = used.times(2);
    Value total =
        Exponentials.logOfSum(
            last.takeAlongAxis(end, 1),
            delayed(last, 1, Double.NEGATIVE_INFINITY).takeAlongAxis(end, 1));
    // Logits of -inf may leave a target no alignment.
    return total.unless(total.isEqual(Double.NEGATIVE_INFINITY), IMPOSSIBLE).negative().flatten();
  }

  /**
   * Decodes the logits of a CTC model into label sequences, greedily or by beam search.
   *
   * <p>A greedy search gives one path, whose score is the negated sum of each frame's largest
   * logit. In a beam search, the score is a log-probability. No gradient flows through it.
   *
   * @param inputs real logits of shape {@code [batch, frames, classes]}
   * @param sequenceLengths the number of frames in each row, as integers of shape {@code [batch]};
   *     they are clipped to those of inputs
   * @param options the strategy, the beam's width, the number of paths and the blank; by default
   *     greedy, with repeats merged and class 0 as the blank
   * @return the labels, as int32 of shape {@code [paths, batch, frames]} padded with -1, and then
   *     the scores, of shape {@code [batch, paths]} and float32, or float64 for 64-bit inputs
   * @throws IllegalArgumentException if the shapes do not match, the blank is not a class, the
   *     lengths are not integers, the beam's width or number of paths is out of range, or inputs
   *     holds complex numbers, strings or float8
   */
  @Op
  public static List<Value> ctcDecode(
      Value inputs, Value sequenceLengths, @Default("CtcOptions.defaults()") CtcOptions options) {
    int blank = options.maskIndex();
    Value scores = checked(inputs.detached(), blank);
    Value lengths = lengths(sequenceLengths, inputs, "sequence_lengths");
    if (required(options.strategy(), "strategy") == CtcStrategy.BEAM_SEARCH) {
      return BeamSearch.of(Softmaxes.logSoftmax(scores, -1), lengths, options);
    }
    Value past = lengths.isAtMost(Constants.iota(inputs.context(), 0, inputs.dim(1)));
    Value best = Sorting.argmax(scores, 2, false);
    Value dropped = past.or(best.isEqual(blank));
    dropped = options.mergeRepeated() ? dropped.or(best.isEqual(delayed(best, 1, -1))) : dropped;
    return List.of(
        best.unless(dropped, -1).takeAlongAxis(Sorting.argsort(dropped, 1), 1).withAxis(0),
        scores
            .reduce(OpCode.MAX, new int[] {2}, false)
            .unless(past, 0)
            .sum(1)
            .negative()
            .withAxis(1));
  }

  /** Carries values over the steps of each sequence, and leaves them alone after its end. */
  static List<Value> overTime(
      Value scores,
      Value lengths,
      List<Value> first,
      BiFunction<List<Value>, Value, List<Value>> step) {
    Value running = Constants.iota(scores.context(), 0, scores.dim(1)).isLess(lengths);
    int carried = first.size();
    return Flow.scan(
        scores.context(),
        first,
        List.of(scores.swapAxes(0, 1), running.transposed()),
        (int) scores.dim(1),
        false,
        in -> {
          List<Value> next = step.apply(in.subList(0, carried), in.get(carried));
          return IntStream.range(0, carried)
              .mapToObj(
                  i ->
                      Formulas.alongAxes(
                              in.get(carried + 1), in.get(i), new int[] {0}, "the lengths")
                          .select(next.get(i), in.get(i)))
              .toList();
        });
  }

  private static Value delayed(Value rows, long delay, Number first) {
    return rows.pad(
            new long[] {0, delay},
            new long[] {rows.dim(0), rows.dim(1) + delay},
            rows.constant(first))
        .part(1, 0, rows.dim(1));
  }

  private static Value checked(Value logits, int blank) {
    Formulas.requireRank(logits, 3, 3, "the logits");
    Checks.indexable(logits.dim(1));
    if (blank < 0 || blank >= logits.dim(2)) {
      throw invalid(
          "mask_index is "
              + blank
              + ", but "
              + logits.type()
              + " has "
              + logits.dim(2)
              + " classes");
    }
    return Formulas.working(realFloat(logits));
  }

  /** As a column, and no longer than the sequences. */
  private static Value lengths(Value given, Value sequences, String name) {
    Checks.integer(given.dtype(), name);
    if (given.rank() != 1 || given.size() != sequences.dim(0)) {
      throw invalid(
          name
              + " is "
              + given.type()
              + ", but must have one length for each of "
              + sequences.type());
    }
    return given.asIndices().clamped(0, sequences.dim(1)).withAxis(1);
  }
}
