package io.isomer.keras.internal;

import io.isomer.DType;
import io.isomer.Tensor;
import io.jhdf.HdfFile;
import io.jhdf.WritableHdfFile;
import io.jhdf.api.Attribute;
import io.jhdf.api.Group;
import io.jhdf.api.WritableGroup;
import io.jhdf.dataset.DatasetBase;
import io.jhdf.exceptions.HdfException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.reflect.Array;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * An HDF5 file that is being read. It is a private copy, so that state which is read late is still
 * there, whatever has happened to the original.
 */
public final class Hdf5 implements AutoCloseable {
  /** How far compression may shrink a file or a dataset. */
  public static final int MAX_RATIO = 1000;

  private static final int MAX_DEPTH = 200;

  private final HdfFile file;
  private final Map<String, Stored> datasets = new LinkedHashMap<>();
  private final Map<String, Group> groups = new HashMap<>();

  private Hdf5(HdfFile file) {
    this.file = file;
  }

  /** Copies this many bytes, and lists the datasets. It follows no link. */
  public static Hdf5 copyOf(InputStream bytes, long size) throws IOException {
    Path copy = Files.createTempFile("isomer-", ".h5");
    try {
      if (size > Files.getFileStore(copy).getUsableSpace()) {
        throw new IOException(
            "its weights take " + size + " bytes, which " + copy.getParent() + " has no room for");
      }
      try (OutputStream out = Files.newOutputStream(copy)) {
        byte[] buffer = new byte[1 << 20];
        for (long left = size; left > 0; left -= buffer.length) {
          out.write(buffer, 0, bytes.readNBytes(buffer, 0, (int) Math.min(left, buffer.length)));
        }
      }
      try {
        return open(copy);
      } catch (HdfException e) {
        if (!Bfloat16Datasets.makeReadable(copy)) {
          throw e;
        }
        return open(copy);
      }
    } finally {
      Files.delete(copy);
    }
  }

  private static Hdf5 open(Path copy) {
    Hdf5 opened = new Hdf5(new HdfFile(copy));
    try {
      opened.list(opened.file, "", new HashSet<>(), 0);
      return opened;
    } catch (RuntimeException | Error e) {
      opened.close();
      throw e;
    }
  }

  private void list(Group group, String path, Set<Long> seen, int depth) {
    if (!seen.add(group.getAddress()) || depth > MAX_DEPTH) {
      throw new IllegalArgumentException("its groups form a loop, or nest too deep");
    }
    groups.put(path, group);
    for (Map.Entry<String, io.jhdf.api.Node> child : group.getChildren().entrySet()) {
      // Keras 2 on Windows wrote paths with backslashes.
      String name = path + child.getKey().replace('\\', '/');
      if (child.getValue().isLink()) {
        throw new IllegalArgumentException(name + " is a link, and links are never followed");
      } else if (child.getValue() instanceof Group inner) {
        list(inner, name + "/", seen, depth + 1);
      } else if (child.getValue() instanceof DatasetBase dataset) {
        datasets.put(name, new Stored(name, dataset, file.getHdfBackingStorage().getFileChannel()));
      }
    }
  }

  /** By their paths, which start with no slash. */
  public Map<String, Stored> datasets() {
    return datasets;
  }

  /**
   * The strings in an attribute of a group, whose path is empty or ends in a slash. Keras 2 splits
   * a long list into attributes with numbers.
   */
  public List<String> strings(String group, String attribute) {
    Group found = groups.get(group);
    Map<String, Attribute> attributes = found == null ? Map.of() : found.getAttributes();
    List<String> strings = new ArrayList<>();
    for (int i = -1; i < 0 || attributes.containsKey(attribute + i); i++) {
      Attribute part = attributes.get(i < 0 ? attribute : attribute + i);
      Object data = part == null || part.isEmpty() ? null : part.getData();
      strings.addAll(
          data instanceof String[] list
              ? List.of(list)
              : data instanceof String one ? List.of(one) : List.of());
    }
    return strings;
  }

  /** Writes tensors by their paths. It makes no empty group, which jhdf would corrupt. */
  public static void write(Path target, Map<String, Tensor> tensors) {
    try (WritableHdfFile out = HdfFile.write(target)) {
      Map<String, WritableGroup> made = new HashMap<>(Map.of("", out));
      tensors.forEach(
          (path, tensor) -> {
            int slash = path.lastIndexOf('/');
            group(made, path.substring(0, Math.max(0, slash)))
                .putDataset(path.substring(slash + 1), array(tensor));
          });
    }
  }

  private static WritableGroup group(Map<String, WritableGroup> made, String path) {
    WritableGroup group = made.get(path);
    if (group == null) {
      int slash = path.lastIndexOf('/');
      group =
          group(made, path.substring(0, Math.max(0, slash))).putGroup(path.substring(slash + 1));
      made.put(path, group);
    }
    return group;
  }

  /** Halves are written as float32, which Keras casts back. */
  private static Object array(Tensor x) {
    Class<?> type =
        x.dtype() == DType.FLOAT64 ? double.class : x.dtype().isFloat() ? float.class : int.class;
    if (x.rank() == 0) {
      return Array.get(x.reshape(1).toArray(type.arrayType()), 0);
    }
    for (int i = 0; i < x.rank(); i++) {
      type = type.arrayType();
    }
    return x.toArray(type);
  }

  @Override
  public void close() {
    file.close();
  }
}
