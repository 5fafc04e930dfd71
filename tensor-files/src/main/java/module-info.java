/** Reads and writes .npy, .npz and .safetensors files, to and from any backend. */
@SuppressWarnings("module") // The modules that it exports to are built later.
module io.isomer.files {
  requires transitive io.isomer;
  requires com.fasterxml.jackson.core;

  exports io.isomer.files;
  exports io.isomer.files.internal to
      io.isomer.cli,
      io.isomer.keras,
      io.isomer.onnx;
}
