package io.isomer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.tuple;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.isomer.OpRegistry.Parameter;
import java.math.BigInteger;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class OpRegistryTest extends OnReference {
  private static final List<List<Integer>> X = List.of(List.of(4, 1, 3), List.of(0, 5, 2));

  private static Map<String, Object> args(Object... pairs) {
    Map<String, Object> named = new HashMap<>();
    for (int i = 0; i < pairs.length; i += 2) {
      named.put((String) pairs[i], pairs[i + 1]);
    }
    return named;
  }

  private Tensor call(String name, Object... pairs) {
    List<Tensor> results = OpRegistry.call(k, name, args(pairs));
    assertThat(results).hasSize(1);
    return results.get(0);
  }

  @Test
  void namesAreThoseOfKeras() {
    assertThat(OpRegistry.names())
        .contains("sum", "take_along_axis", "qr", "image.resize", "random.normal")
        .doesNotContain("grad", "cond")
        .isSorted();
    assertThat(OpRegistry.returnsList("qr")).isTrue();
    assertThat(OpRegistry.returnsList("sum")).isFalse();
  }

  @Test
  void anOptionsObjectIsListedAsItsFields() {
    assertThat(OpRegistry.parameters("max_pool"))
        .extracting(Parameter::name, Parameter::required, Parameter::defaultValue)
        .containsExactly(
            tuple("inputs", true, null),
            tuple("pool_size", true, null),
            tuple("strides", false, null),
            tuple("padding", false, Padding.VALID),
            tuple("data_format", false, DataFormat.CHANNELS_LAST));
  }

  @Test
  void theExampleOfTheGuideRuns() {
    Tensor x = k.array(new float[][] {{1, 2}, {3, 4}});
    Tensor total = OpRegistry.call(k, "sum", Map.of("x", x, "axis", 1, "keepdims", true)).get(0);

    assertThat(total.shape().asArray()).containsExactly(2, 1);
    assertThat(total.toDoubleArray()).containsExactly(3, 7);
  }

  @Test
  void nullIsTheDefaultUnlessItHasAMeaning() {
    assertThat(call("sort", "x", X).toDoubleArray()).containsExactly(1, 3, 4, 0, 2, 5);
    assertThat(call("sort", "x", X, "axis", null).toDoubleArray())
        .containsExactly(0, 1, 2, 3, 4, 5);
    assertThat(call("eye", "N", 2, "M", null).toDoubleArray()).containsExactly(1, 0, 0, 1);
  }

  @Test
  void keywordArgumentsFillAnOptionsObject() {
    Tensor inputs = k.reshape(k.array(new float[] {1, 5, 2, 4, 3}), 1, 5, 1);

    assertThat(call("max_pool", "inputs", inputs, "pool_size", 2).toDoubleArray())
        .containsExactly(5, 4);
    assertThat(
            call("max_pool", "inputs", inputs, "pool_size", 2, "strides", 1L, "padding", "same")
                .toDoubleArray())
        .containsExactly(5, 5, 4, 4, 3);
  }

  @Test
  void theKindOfAValuePicksTheOverload() {
    List<Integer> x = List.of(1, 2, 3, 4, 5, 6);

    assertThat(OpRegistry.call(k, "split", args("x", x, "indices_or_sections", 2)))
        .extracting(Tensor::size)
        .containsExactly(3L, 3L);
    assertThat(OpRegistry.call(k, "split", args("x", x, "indices_or_sections", List.of(2))))
        .extracting(Tensor::size)
        .containsExactly(2L, 4L);
  }

  @Test
  void aNumberTakesTheDtypeOfTheOtherOperand() {
    Tensor x = call("ones", "shape", 2, "dtype", "float16");

    assertThat(call("add", "x1", x, "x2", 0.5).dtype()).isEqualTo(DType.FLOAT16);
  }

  @Test
  void aRecordGivesItsTensorsInOrder() {
    List<Tensor> top = OpRegistry.call(k, "top_k", args("x", X, "k", 1, "sorted", false));

    assertThat(top.get(0).toDoubleArray()).containsExactly(4, 5);
    assertThat(top.get(1).toDoubleArray()).containsExactly(0, 1);
  }

  @Test
  void tensorsMadeForArgumentsAreClosedAndGradientsStillFlow() {
    Tensor x = k.array(new float[] {1, 2});
    try (Tape tape = k.tape()) {
      tape.watch(x);
      Tensor y = call("dot", "x1", x, "x2", List.of(3.0, 4.0));
      assertThat(tape.gradients(y, List.of(x)).get(0).toDoubleArray()).containsExactly(3, 4);
    }

    long before = k.memory().liveTensors();
    call("matmul", "x1", X, "x2", List.of(1, 2, 3)).close();
    assertThatIllegalArgumentException().isThrownBy(() -> call("matmul", "x1", X, "x2", X));
    assertThatIllegalArgumentException().isThrownBy(() -> call("unstack", "x", X, "num", 3));
    assertThat(k.memory().liveTensors()).isEqualTo(before);
  }

  static Stream<Arguments> faults() {
    return Stream.of(
        arguments("summ", args("x", X), "unknown operation \"summ\""),
        arguments("sum", args("x", X, "axes", 0), "unknown argument \"axes\"; it takes x, axis"),
        arguments("sum", args("x", X, "axes", null), "unknown argument \"axes\""),
        arguments("sum", args("axis", 0), "sum: needs the argument \"x\""),
        arguments("where", args("condition", X, "x1", X), "needs the argument \"x2\""),
        arguments("sum", args("x", X, "axis", 0.5), "axis must be an integer, but is 0.5"),
        arguments("sum", args("x", X, "axis", 1L << 32), "axis 4294967296 is not an int32"),
        arguments("sum", args("x", X, "axis", Collections.singletonList(null)), "axis must not"),
        arguments("sum", args("x", X, "keepdims", 1), "keepdims must be true or false, but is 1"),
        arguments("sum", args("x", Map.of()), "sum: x: "),
        arguments("eye", args("N", BigInteger.ONE.shiftLeft(64)), "is not an int64"),
        arguments("split", args("x", X, "indices_or_sections", 1L << 32), "is not an int32"),
        arguments("elu", args("x", X, "alpha", "1"), "alpha must be a number, but is a String"),
        arguments("cast", args("x", X, "dtype", "float"), "dtype must be bool or int8"),
        arguments("qr", args("x", X, "mode", "raw"), "mode must be reduced or complete"),
        arguments(
            "one_hot", args("x", X, "num_classes", 6, "sparse", true), "sparse must be false"),
        arguments(
            "rearrange",
            args("tensor", X, "pattern", "a (b c) -> a b c", "b", 1.5),
            "b must be an integer"));
  }

  @ParameterizedTest
  @MethodSource("faults")
  void aFaultIsNamed(String name, Map<String, Object> arguments, String message) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> OpRegistry.call(k, name, arguments))
        .withMessageContaining(message);
  }
}
