package io.isomer.tensorflow.internal.capi;

import static org.assertj.core.api.Assertions.assertThat;

import io.isomer.MemoryLimitException;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What users are told of natives that do not load, and of a GPU that fails or is left out. */
class DiagnosisTest {
  private static final int INTERNAL = 13;

  @Test
  void anOldSystemIsNamedAndNoDependencyIsAdvised() {
    LinkageError error = new UnsatisfiedLinkError("no jnitensorflow in java.library.path: /lib");
    error.initCause(new UnsatisfiedLinkError("libc.so.6: version `GLIBC_2.34' not found"));
    Map.of(
            new LoadFailure("Linux", "amd64", "2.31"), "this system has glibc 2.31",
            new LoadFailure("Linux", "amd64", null), "another C library",
            new LoadFailure("Linux", "amd64", "2.36"), "the system cannot run them",
            new LoadFailure("Mac OS X", "aarch64", "13.6.1"), "this is macOS 13.6.1",
            new LoadFailure("Mac OS X", "x86_64", "15.1"), "Apple silicon")
        .forEach(
            (system, cause) ->
                assertThat(system.explain(error))
                    .contains(cause, "GLIBC_2.34", "isomer-backend-reference")
                    .doesNotContain("tensorflow-core-platform"));
  }

  @Test
  void aFailedCopyToTheDeviceIsALackOfMemory() {
    assertThat(
            NativeStatus.failure(
                INTERNAL, "a copy", "Failed copying input tensor: Dst tensor is not initialized."))
        .isInstanceOf(MemoryLimitException.class);
    assertThat(NativeStatus.failure(INTERNAL, "Exp", "something else"))
        .isInstanceOf(KernelException.class)
        .hasMessageEndingWith("else");
  }

  @Test
  void aKernelThatCannotLoadSaysWhatItNeeds() {
    assertThat(NativeStatus.failure(2, "Exp", "JIT compilation failed."))
        .hasMessageContaining("--xla_gpu_cuda_data_dir");
    assertThat(NativeStatus.failure(INTERNAL, "Cast", "failed with 'CUDA_ERROR_NO_BINARY_FOR_GPU'"))
        .hasMessageContaining("newer than Hopper");
  }

  @Test
  void aSkippedGpuGetsItsCause() {
    assertThat(new SkippedGpu(false, false, null, name -> false).why()).isNull();
    assertThat(new SkippedGpu(true, false, null, name -> true).why()).contains("linux-x86_64-gpu");
    assertThat(new SkippedGpu(true, true, "-1", name -> true).why())
        .contains("CUDA_VISIBLE_DEVICES");
    assertThat(new SkippedGpu(true, true, "0", name -> !name.contains("cudnn")).why())
        .startsWith("cannot load libcudnn.so.9:");
    assertThat(new SkippedGpu(true, true, null, name -> true).why())
        .contains("TF_CPP_MIN_LOG_LEVEL=0");
  }
}
