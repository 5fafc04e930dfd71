/** Reads and writes .npy, .npz and .safetensors files, to and from any backend. */
module io.isomer.files {
  requires transitive io.isomer;
  requires com.fasterxml.jackson.core;

  exports io.isomer.files;
}
