/** Isomer's backend on TensorFlow's CPU and GPU devices. */
@SuppressWarnings("requires-automatic") // Protobuf has only a name, which is stable.
module io.isomer.tensorflow {
  requires transitive io.isomer;
  requires transitive tensorflow;
  requires com.google.protobuf;
  requires com.sun.jna;
  requires jdk.management;
  requires org.bytedeco.javacpp;

  exports io.isomer.tensorflow;

  provides io.isomer.spi.EngineProvider with
      io.isomer.tensorflow.TensorFlowProvider;
}
