package io.isomer.benchmarks;

import io.isomer.Backend;
import io.isomer.Backends;
import io.isomer.Scope;
import io.isomer.Tensor;
import io.isomer.onnx.OnnxModel;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import org.tensorflow.ndarray.Shape;

/** An ONNX model in one library, from Java's arrays to Java's arrays. */
interface OnnxSession {
  /** All inputs have one shape, and are each a long[] or a float[]. */
  float[] run(Map<String, Object> inputs, long... dims);

  /** Starts a library, and gives what loads a file with it. */
  static Function<Path, OnnxSession> loader(String library) throws ReflectiveOperationException {
    if (library.equals(OnnxComparison.PEER)) {
      return Class.forName("io.isomer.benchmarks.OnnxRuntimeLoader")
          .asSubclass(Loader.class)
          .getDeclaredConstructor()
          .newInstance();
    }
    Backend k = Backends.load(library);
    return file -> {
      OnnxModel model = load(k, file);
      return (inputs, dims) -> {
        Scope scope = k.scope();
        try (scope) {
          Map<String, Tensor> tensors = new HashMap<>();
          inputs.forEach((name, values) -> tensors.put(name, k.array(values, Shape.of(dims))));
          return model.predict(tensors).values().iterator().next().toFloatArray();
        }
      };
    };
  }

  private static OnnxModel load(Backend k, Path file) {
    try {
      return OnnxModel.load(k, file);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** What a peer implements. */
  interface Loader extends Function<Path, OnnxSession> {}
}
