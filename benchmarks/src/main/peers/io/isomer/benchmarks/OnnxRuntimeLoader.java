package io.isomer.benchmarks;

import ai.onnxruntime.OnnxTensor;
import ai.onnxruntime.OrtEnvironment;
import ai.onnxruntime.OrtException;
import ai.onnxruntime.OrtSession;
import java.nio.FloatBuffer;
import java.nio.LongBuffer;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/** ONNX Runtime, with its default settings. */
final class OnnxRuntimeLoader implements OnnxSession.Loader {
  private final OrtEnvironment environment = OrtEnvironment.getEnvironment();

  @Override
  public OnnxSession apply(Path file) {
    try {
      OrtSession session = environment.createSession(file.toString());
      return (inputs, dims) -> run(session, inputs, dims);
    } catch (OrtException e) {
      throw new IllegalStateException(e);
    }
  }

  private float[] run(OrtSession session, Map<String, Object> inputs, long[] dims) {
    Map<String, OnnxTensor> tensors = new HashMap<>();
    try {
      for (Map.Entry<String, Object> input : inputs.entrySet()) {
        tensors.put(
            input.getKey(),
            input.getValue() instanceof long[] ids
                ? OnnxTensor.createTensor(environment, LongBuffer.wrap(ids), dims)
                : OnnxTensor.createTensor(
                    environment, FloatBuffer.wrap((float[]) input.getValue()), dims));
      }
      try (OrtSession.Result result = session.run(tensors)) {
        return ((OnnxTensor) result.get(0)).getFloatBuffer().array();
      }
    } catch (OrtException e) {
      throw new IllegalStateException(e);
    } finally {
      tensors.values().forEach(OnnxTensor::close);
    }
  }
}
