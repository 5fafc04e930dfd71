package io.isomer.tensorflow.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.jna.Function;
import io.isomer.Backend;
import io.isomer.Backends;
import io.isomer.CompileOptions;
import io.isomer.Compiled;
import io.isomer.DType;
import io.isomer.Tensor;
import io.isomer.spi.Program;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.tensorflow.proto.DataType;
import org.tensorflow.proto.NodeDef;

/** The functions that a GPU is given, on a logical CPU that stands in for one. */
@EnabledOnOs(OS.LINUX)
class GpuFunctionTest {
  private final Gpu card =
      new Gpu() {
        @Override
        boolean has(String kernel, Map<String, DType> types) {
          return !(kernel.contains("MatMul") && types.containsValue(DType.INT32));
        }
      };
  private final Device gpu = new Device("/device:GPU:0", "/device:CPU:0", card, Use.NEVER);
  private final Backend k =
      Backends.of(
          new TensorFlowEngine(
              "tensorflow",
              new Settings(2, 0, Use.AUTO, Use.NEVER),
              device -> device.equals("cpu:1") ? card : null));

  @AfterEach
  void close() {
    k.close();
  }

  private Program programOf(Compiled function, Tensor input) {
    return function
        .export(List.of(input), operation -> Kernels.of(operation, gpu) != null)
        .program();
  }

  private Compiled twice(UnaryOperator<Tensor> body) {
    return k.compile(in -> k.foriLoop(0, 2, (i, x) -> List.of(body.apply(x.get(0))), in));
  }

  @Test
  void aCheckInALoopTakesItsMessageFromHostConst() {
    Tensor table = k.array(new int[] {1, 2, 7});
    Compiled chase = twice(index -> k.take(table, index, 0));
    Program program = programOf(chase, k.array(0));

    assertThat(ProgramGraph.takes(program, gpu)).isTrue();
    assertThat(ProgramGraph.of(program, gpu, null))
        .flatExtracting(function -> function.getNodeDefList())
        .filteredOn(
            node ->
                node.containsAttr("dtype")
                    && node.getAttrOrThrow("dtype").getType() == DataType.DT_STRING)
        .extracting(NodeDef::getOp)
        .containsOnly("HostConst");
    assertThat(chase.apply(List.of(k.array(0))).get(0).toInt()).isEqualTo(2);
    assertThatThrownBy(() -> chase.apply(List.of(k.array(2))))
        .hasMessageContaining("index 7 is out of range");
  }

  @Test
  void aLoopWithAKernelOfTheHostRunsOutsideTheFunction() {
    Tensor matrix = k.array(new int[][] {{1, 1}, {0, 1}});
    Compiled looped = twice(x -> x.matmul(x));

    assertThat(ProgramGraph.takes(programOf(looped, matrix), gpu)).isFalse();
    assertThat(looped.apply(List.of(matrix)).get(0).toIntArray()).containsExactly(1, 4, 0, 1);
    Compiled straight = k.compile(in -> List.of(in.get(0).matmul(in.get(0))));
    assertThat(ProgramGraph.takes(programOf(straight, matrix), gpu)).isTrue();
  }

  @Test
  void xlaDividesInFloat64() {
    List<String> kernels = new ArrayList<>();
    GraphBuilder builder = new GraphBuilder(gpu);
    builder.function(
        List.of(DataType.DT_FLOAT),
        List.of(DType.FLOAT32),
        in ->
            builder.fuse(
                () -> List.of(Elementwise.divide(in.get(0), in.get(0))),
                body -> {
                  body.finish("").getNodeDefList().stream()
                      .filter(node -> node.getOp().equals("RealDiv"))
                      .forEach(node -> kernels.add(node.getAttrOrThrow("T").getType().name()));
                  return Protos.function("unused");
                }));
    assertThat(kernels).containsExactly("DT_DOUBLE");

    Tensor x = k.exp(k.arange(-20f, 20f, 0.01f));
    Tensor y = k.sin(x);
    assertThat(
            k.compile(
                    in -> List.of(in.get(0).div(in.get(1))),
                    CompileOptions.defaults().withoutWarmUp())
                .apply(List.of(x, y))
                .get(0)
                .toFloatArray())
        .isEqualTo(x.div(y).toFloatArray());
  }

  @Test
  void tensorFloat32IsOff() {
    Function isOn =
        Function.getFunction(
            "libtensorflow_framework.so.2", "_ZN3tsl33tensor_float_32_execution_enabledEv");
    assertThat(isOn.invoke(byte.class, new Object[0])).isEqualTo((byte) 0);
  }
}
