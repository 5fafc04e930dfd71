package io.isomer;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.tensorflow.ndarray.BooleanNdArray;
import org.tensorflow.ndarray.ByteNdArray;
import org.tensorflow.ndarray.DoubleNdArray;
import org.tensorflow.ndarray.FloatNdArray;
import org.tensorflow.ndarray.IntNdArray;
import org.tensorflow.ndarray.LongNdArray;
import org.tensorflow.ndarray.NdArray;
import org.tensorflow.ndarray.NdArrays;
import org.tensorflow.ndarray.Shape;
import org.tensorflow.ndarray.ShortNdArray;
import org.tensorflow.ndarray.SparseNdArray;
import org.tensorflow.ndarray.StdArrays;
import org.tensorflow.ndarray.index.Index;
import org.tensorflow.ndarray.index.Indices;

/**
 * Slices in and out, of every element type. Each element holds its own index in the whole array.
 */
class NdArraySlicesTest extends OnReference {
  private static final Shape SHAPE = Shape.of(3, 4, 5);

  private record Kind<T>(
      Function<Shape, NdArray<T>> dense,
      IntFunction<T> element,
      BiFunction<LongNdArray, NdArray<T>, NdArray<T>> sparse) {
    NdArray<T> counting(Shape shape, int first) {
      NdArray<T> array = dense.apply(shape);
      int next = first;
      for (NdArray<T> scalar : array.scalars()) {
        scalar.setObject(element.apply(next++));
      }
      return array;
    }

    /** Every third element is set. */
    NdArray<T> everyThird() {
      long[][] indices =
          IntStream.range(0, 20)
              .map(i -> 3 * i)
              .mapToObj(i -> new long[] {i / 20, i / 5 % 4, i % 5})
              .toArray(long[][]::new);
      return sparse.apply(StdArrays.ndCopyOf(indices), counting(Shape.of(20), 1));
    }
  }

  static List<Kind<?>> kinds() {
    return List.of(
        new Kind<Boolean>(
            NdArrays::ofBooleans,
            i -> Integer.bitCount(i) % 2 == 1,
            (at, values) -> NdArrays.sparseOf(at, (BooleanNdArray) values, SHAPE)),
        new Kind<Byte>(
            NdArrays::ofBytes,
            i -> (byte) i,
            (at, values) -> NdArrays.sparseOf(at, (ByteNdArray) values, SHAPE)),
        new Kind<Short>(
            NdArrays::ofShorts,
            i -> (short) i,
            (at, values) -> NdArrays.sparseOf(at, (ShortNdArray) values, SHAPE)),
        new Kind<Integer>(
            NdArrays::ofInts,
            i -> i,
            (at, values) -> NdArrays.sparseOf(at, (IntNdArray) values, SHAPE)),
        new Kind<Long>(
            NdArrays::ofLongs,
            i -> (long) i,
            (at, values) -> NdArrays.sparseOf(at, (LongNdArray) values, SHAPE)),
        new Kind<Float>(
            NdArrays::ofFloats,
            i -> (float) i,
            (at, values) -> NdArrays.sparseOf(at, (FloatNdArray) values, SHAPE)),
        new Kind<Double>(
            NdArrays::ofDoubles,
            i -> (double) i,
            (at, values) -> NdArrays.sparseOf(at, (DoubleNdArray) values, SHAPE)),
        new Kind<String>(
            shape -> NdArrays.ofObjects(String.class, shape),
            i -> "s" + i,
            (at, values) -> NdArrays.sparseOfObjects(String.class, at, values, "", SHAPE)));
  }

  @ParameterizedTest
  @MethodSource("kinds")
  <T> void aSliceGivesTheElementsThatItShows(Kind<T> kind) {
    SplittableRandom random = new SplittableRandom(1);
    NdArray<T> dense = kind.counting(SHAPE, 0);
    for (NdArray<?> whole : List.of(dense, kind.everyThird(), k.array(dense).toNdArray())) {
      for (int trial = 0; trial < 300; trial++) {
        NdArray<?> slice = whole.slice(indices(random, SHAPE));
        if (slice.rank() > 0 && !(slice instanceof SparseNdArray) && trial % 3 == 0) {
          slice = slice.get(0);
        }
        Tensor tensor = k.array(slice);
        assertThat(tensor.shape()).isEqualTo(slice.shape());
        assertThat(k.reshape(tensor, -1).toList()).isEqualTo(elements(slice, new long[0]));
      }
    }
  }

  @ParameterizedTest
  @MethodSource("kinds")
  @SuppressWarnings("unchecked")
  <T> void aRowThatIsSetInACopyLandsInItsPlace(Kind<T> kind) {
    NdArray<T> expected = kind.counting(SHAPE, 0);
    NdArray<T> copy = (NdArray<T>) k.array(expected).toNdArray();
    for (NdArray<T> array : List.of(expected, copy)) {
      array.set(kind.counting(Shape.of(5), 100), 2, 1);
      kind.counting(Shape.of(2, 4, 5), 61).copyTo(array.slice(Indices.range(0, 2)));
    }
    assertThat(elements(copy, new long[0])).isEqualTo(elements(expected, new long[0]));
    assertThat(copy.getObject(2, 1, 0)).isEqualTo(kind.element.apply(100));
  }

  private static Index[] indices(SplittableRandom random, Shape shape) {
    List<Index> indices = new ArrayList<>();
    for (int axis = 0, used = random.nextInt(1, 4); axis < used; axis++) {
      long length = shape.get(axis);
      long at = random.nextLong(length);
      indices.add(
          switch (random.nextInt(8)) {
            case 0 -> Indices.at(at);
            case 1 -> Indices.range(at, at + 1);
            case 2 -> Indices.range(at, length);
            case 3 -> Indices.sliceTo(at + 1);
            case 4 -> Indices.flip();
            case 5 -> Indices.even();
            case 6 -> Indices.seq(at, 0, at);
            default -> Indices.all();
          });
    }
    return indices.toArray(Index[]::new);
  }

  private static List<Object> elements(NdArray<?> array, long[] index) {
    if (index.length == array.rank()) {
      return List.of(array.getObject(index));
    }
    List<Object> all = new ArrayList<>();
    long[] deeper = Arrays.copyOf(index, index.length + 1);
    for (; deeper[index.length] < array.shape().get(index.length); deeper[index.length]++) {
      all.addAll(elements(array, deeper));
    }
    return all;
  }
}
