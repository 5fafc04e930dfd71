package io.isomer.cli;

import io.isomer.Backend;
import io.isomer.DType;
import io.isomer.MemoryLimitException;
import io.isomer.Tensor;
import io.isomer.conformance.internal.data.Glob;
import io.isomer.conformance.internal.data.Text;
import io.isomer.files.TensorFile;
import io.isomer.files.TensorFileWriter;
import io.isomer.files.TensorFormat;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "convert",
    description = "Rewrites a tensor file, in the format that OUT's extension names.",
    footer =
        """

      --cast, --view and --reshape apply in the order given. OUT may be IN: it is
      replaced in one step, or not at all.

      Examples:
        isomer convert model.npz model.safetensors
        isomer convert in.safetensors out.safetensors --cast bf16 --only '*.weight'
        isomer convert bits.npy values.npy --view bfloat16 --cast float32
        isomer convert data.npz images.npy --only images --reshape -1,784""")
@SuppressWarnings("NullAway.Init") // Picocli sets the required arguments.
final class ConvertCommand extends Subcommand {
  private static final long LARGE_BYTES = 32 << 20;

  @Parameters(
      index = "0",
      paramLabel = "IN",
      description = "A .npy, .npz or .safetensors file, or an index of shards.")
  Path in;

  @Parameters(index = "1", paramLabel = "OUT", description = "The file to write.")
  Path out;

  @Option(
      names = "--only",
      paramLabel = "GLOB",
      description =
          "Change only the tensors whose names match, and copy the rest; repeatable. For a .npy OUT, it picks the tensor.")
  List<String> only = new ArrayList<>();

  @Option(names = "--compress", description = "Deflate an .npz OUT.")
  boolean compress;

  @Option(
      names = "--backend",
      paramLabel = "NAME",
      description =
          "The backend that does the work. Default: reference, and tensorflow for tensors too large for it.")
  @Nullable String backend;

  @Mixin final BackendFinder finder = new BackendFinder();

  private final List<Conversion> steps = new ArrayList<>();

  @Option(names = "--cast", paramLabel = "DTYPE", description = "Convert the values to a dtype.")
  void cast(DType dtype) {
    steps.add(Conversion.cast(dtype));
  }

  @Option(names = "--view", paramLabel = "DTYPE", description = "Read the same bytes as a dtype.")
  void view(DType dtype) {
    steps.add(Conversion.view(dtype));
  }

  @Option(
      names = "--reshape",
      paramLabel = "DIMS",
      description = "Give a new shape, such as 2,3. One dimension may be -1.")
  void reshape(String dims) {
    steps.add(Conversion.reshape(dims));
  }

  @Override
  int run(Terminal terminal) throws IOException {
    TensorFormat format = TensorFormat.of(out);
    try (TensorFileWriter writer =
        compress ? TensorFileWriter.createCompressed(out) : TensorFileWriter.create(out)) {
      // IN is closed before the commit, which may replace it.
      try (TensorFile file = TensorFile.open(in);
          ConvertBackends backends = new ConvertBackends(finder, backend)) {
        for (Path shard : file.paths().subList(1, file.paths().size())) {
          if (Files.exists(out) && Files.isSameFile(out, shard)) {
            throw new IllegalArgumentException(
                out + ": it is a shard of " + in + "; write to another file");
          }
        }
        Map<FileTensor, List<Conversion>> plan = plan(file, format);
        if (format == TensorFormat.SAFETENSORS) {
          file.metadata().forEach(writer::putMetadata);
        } else if (!file.metadata().isEmpty()) {
          terminal.note(format + " holds no metadata, so that of " + in + " is left out");
        }
        if (steps.isEmpty() && !only.isEmpty() && format != TensorFormat.NPY) {
          terminal.note(
              "--only picks the tensors to change, and no change is given: all are copied");
        }
        convertAll(plan, backends, writer, terminal);
      }
      writer.commit();
    }
    return Exit.AGREE;
  }

  /**
   * The tensors to write and the steps for each. What OUT cannot hold is rejected here, before any
   * is read.
   */
  private Map<FileTensor, List<Conversion>> plan(TensorFile file, TensorFormat format)
      throws IOException {
    List<String> names = new ArrayList<>(file.names());
    // Only .safetensors can tie weights; the other formats get a copy.
    if (format == TensorFormat.NPZ || (format == TensorFormat.NPY && !only.isEmpty())) {
      names.addAll(file.tiedNames());
    }
    Set<String> chosen = new LinkedHashSet<>(only.isEmpty() ? names : List.of());
    for (String glob : only) {
      List<String> matches = names.stream().filter(Glob.withSets(glob)).toList();
      if (matches.isEmpty()) {
        throw new IllegalArgumentException(
            in
                + ": --only "
                + Text.quoted(glob)
                + " matches no tensor; isomer show lists their names");
      }
      chosen.addAll(matches);
    }
    if (format == TensorFormat.NPY && chosen.size() != 1) {
      throw new IllegalArgumentException(
          out
              + ": .npy holds one tensor, not "
              + chosen.size()
              + "; pick one with --only, or write .npz or .safetensors");
    }
    Map<FileTensor, List<Conversion>> plan = new LinkedHashMap<>();
    for (String name : format == TensorFormat.NPY ? chosen : names) {
      FileTensor tensor = FileTensor.of(file, name);
      List<Conversion> changes = chosen.contains(name) ? steps : List.of();
      Optional<String> refusal =
          format.refusal(Conversion.dtypeAfter(changes, tensor.type().dtype()));
      if (refusal.isPresent()) {
        throw new IllegalArgumentException(
            out + ": tensor " + Text.quoted(name) + ": " + refusal.get());
      }
      plan.put(tensor, changes);
    }
    return plan;
  }

  private void convertAll(
      Map<FileTensor, List<Conversion>> plan,
      ConvertBackends backends,
      TensorFileWriter writer,
      Terminal terminal)
      throws IOException {
    try (Progress progress =
        Progress.start(terminal, "convert", FileTensor.elements(plan.keySet()))) {
      for (Map.Entry<FileTensor, List<Conversion>> entry : plan.entrySet()) {
        FileTensor tensor = entry.getKey();
        Backend chosen = backends.forSize(Conversion.peakBytes(entry.getValue(), tensor.type()));
        if (backend == null
            && chosen.info().flushesSubnormals()
            && entry.getValue().stream().anyMatch(Conversion::casts)) {
          progress.print(
              () ->
                  terminal.note(
                      "tensor "
                          + Text.quoted(tensor.name())
                          + " is too large for the reference; "
                          + chosen.name()
                          + " casts it, and may flush subnormals"));
        }
        try (Tensor result = convert(chosen, tensor, entry.getValue())) {
          writer.write(tensor.name(), result);
        }
        if (tensor.type().byteSize() >= LARGE_BYTES) {
          // Otherwise the heap grows to several times the tensor before it is collected.
          System.gc();
        }
        progress.advance(tensor.type().size());
      }
    }
  }

  private Tensor convert(Backend chosen, FileTensor source, List<Conversion> changes)
      throws IOException {
    try {
      Tensor tensor = source.file().read(chosen, source.name());
      for (Conversion step : changes) {
        try (Tensor before = tensor) {
          tensor = step.action().apply(chosen, before);
        }
      }
      return tensor;
    } catch (IllegalArgumentException | MemoryLimitException | UnsupportedOperationException e) {
      throw new IllegalArgumentException(
          in + ": tensor " + Text.quoted(source.name()) + ": " + e.getMessage(), e);
    }
  }
}
