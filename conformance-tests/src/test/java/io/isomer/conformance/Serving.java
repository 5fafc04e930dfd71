package io.isomer.conformance;

import io.isomer.Backend;
import io.isomer.CompileOptions;
import io.isomer.Compiled;
import io.isomer.DType;
import io.isomer.Tensor;
import io.isomer.tensorflow.SavedModelWriter;
import io.isomer.tensorflow.TensorFlowInterop;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.apache.commons.io.file.PathUtils;
import org.tensorflow.Result;
import org.tensorflow.SavedModelBundle;
import org.tensorflow.exceptions.TFInvalidArgumentException;

/** Runs each call of a compiled function as a SavedModel, under a server's default settings. */
final class Serving {
  /** TensorFlow Java has these. The others travel as bytes. */
  private static final Set<DType> FED =
      Set.of(DType.FLOAT32, DType.FLOAT64, DType.INT32, DType.INT64, DType.BOOL, DType.STRING);

  final AtomicInteger served = new AtomicInteger();
  private final Path folder;

  Serving(Path folder) {
    this.folder = folder;
  }

  /** The same backend, but for its compiled functions. One with exact bits cannot be saved so. */
  Backend of(Backend k) {
    return proxy(
        Backend.class,
        (method, arguments) -> {
          Object result = method.invoke(k, arguments);
          boolean exact =
              arguments != null
                  && arguments[arguments.length - 1] instanceof CompileOptions options
                  && options.isExact();
          return result instanceof Compiled function && !exact ? served(k, function) : result;
        });
  }

  @SuppressWarnings("unchecked")
  private Compiled served(Backend k, Compiled function) {
    return proxy(
        Compiled.class,
        (method, arguments) ->
            method.getName().equals("apply")
                ? call(k, function, (List<Tensor>) arguments[0])
                : method.invoke(function, arguments));
  }

  private interface Handler {
    Object handle(Method method, Object[] arguments) throws Exception;
  }

  private static <T> T proxy(Class<T> type, Handler handler) {
    return type.cast(
        Proxy.newProxyInstance(
            Serving.class.getClassLoader(),
            new Class<?>[] {type},
            (self, method, arguments) -> {
              try {
                return handler.handle(method, arguments);
              } catch (InvocationTargetException e) {
                throw e.getCause();
              }
            }));
  }

  private List<Tensor> call(Backend k, Compiled function, List<Tensor> inputs) throws IOException {
    Tensor[][] traced = new Tensor[1][];
    List<Tensor> fed = inputs.stream().map(Serving::packed).toList();
    Path model = Files.createTempDirectory(folder, "model");
    Map<String, org.tensorflow.Tensor> feeds = new HashMap<>();
    try (Compiled wrapped =
        k.compile(
            in -> {
              List<Tensor> results =
                  function.apply(
                      IntStream.range(0, in.size())
                          .mapToObj(i -> unpacked(in.get(i), inputs.get(i)))
                          .toList());
              traced[0] = results.toArray(Tensor[]::new);
              return results.stream().map(Serving::packed).toList();
            })) {
      try {
        SavedModelWriter.of(wrapped, fed).write(model);
      } catch (IllegalArgumentException e) {
        if (e.getMessage().contains("which no TensorFlow function can")) {
          return function.apply(inputs);
        }
        throw e;
      }
      IntStream.range(0, fed.size())
          .forEach(i -> feeds.put("input_" + i, TensorFlowInterop.toTensorFlow(fed.get(i))));
      try (SavedModelBundle bundle = SavedModelBundle.load(model.toString(), "serve");
          Result results = bundle.call(feeds)) {
        served.incrementAndGet();
        return IntStream.range(0, traced[0].length)
            .mapToObj(
                i ->
                    unpacked(
                        TensorFlowInterop.fromTensorFlow(
                            k, results.get("output_" + i).orElseThrow()),
                        traced[0][i]))
            .toList();
      } catch (TFInvalidArgumentException e) {
        // If the values are at fault, this throws what the case expects.
        function.apply(inputs);
        throw e;
      }
    } finally {
      feeds.values().forEach(org.tensorflow.Tensor::close);
      PathUtils.deleteDirectory(model);
    }
  }

  /** TensorFlow Java cannot read an empty result. */
  private static Tensor packed(Tensor x) {
    Backend k = x.backend();
    if (x.size() == 0) {
      return k.array(0);
    }
    return FED.contains(x.dtype()) ? x : k.view(x.reshape(x.size()), DType.UINT8);
  }

  private static Tensor unpacked(Tensor x, Tensor like) {
    Backend k = x.backend();
    if (like.size() == 0) {
      return k.zeros(like.shape(), like.dtype());
    }
    return FED.contains(like.dtype()) ? x : k.view(x, like.dtype()).reshape(like.shape().asArray());
  }
}
