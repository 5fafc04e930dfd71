package io.isomer.tensorflow.internal;

import io.isomer.DType;
import io.isomer.spi.Program;
import io.isomer.spi.TensorType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.tensorflow.proto.CollectionDef;
import org.tensorflow.proto.ConfigProto;
import org.tensorflow.proto.DataType;
import org.tensorflow.proto.FunctionDef;
import org.tensorflow.proto.GraphOptions;
import org.tensorflow.proto.MetaGraphDef;
import org.tensorflow.proto.RewriterConfig;
import org.tensorflow.proto.SavedModel;
import org.tensorflow.proto.SaverDef;
import org.tensorflow.proto.SignatureDef;
import org.tensorflow.proto.TensorInfo;
import org.tensorflow.proto.VariableDef;

/** The graph of a SavedModel: it feeds placeholders and variables to one function. */
final class ServingGraph {
  private static final String CALL = "serve";

  /** TensorFlow 2.18's, which tells a loader how to read the nodes. */
  private static final int GRAPH_VERSION = 1994;

  /**
   * Grappler, which a server runs by default, changes answers: it turns a division into a product,
   * reorders sums, and fuses kernels into ones that drop NaN. This turns it off for one call.
   */
  private static final ConfigProto WITHOUT_GRAPPLER =
      ConfigProto.newBuilder()
          .setGraphOptions(
              GraphOptions.newBuilder()
                  .setRewriteOptions(RewriterConfig.newBuilder().setDisableMetaOptimizer(true)))
          .build();

  private final MetaGraphDef.Builder meta = MetaGraphDef.newBuilder();
  private final SignatureDef.Builder serving =
      SignatureDef.newBuilder().setMethodName("tensorflow/serving/predict");

  /** The program takes so many inputs, and then its weights. */
  ServingGraph(Program program, int inputs, Signature wanted, Device device) {
    List<TensorType> all = program.arguments();
    List<TensorType> results = program.results().stream().map(program.types()::get).toList();
    Signature signature = wanted.fitted(all.subList(0, inputs), results);
    List<FunctionDef> functions =
        signature.anyBatch()
            ? ProgramGraph.forAnyBatch(program, inputs, device)
            : ProgramGraph.of(program, device, null);
    meta.getMetaInfoDefBuilder().addTags("serve");
    meta.getGraphDefBuilder()
        .getLibraryBuilder()
        .addAllFunction(functions.stream().map(ServingGraph::unoptimized).toList());
    meta.getGraphDefBuilder().getVersionsBuilder().setProducer(GRAPH_VERSION);

    List<String> arguments = new ArrayList<>();
    for (int i = 0; i < inputs; i++) {
      TensorType type = all.get(i);
      String name = signature.inputs().get(i);
      String node =
          add(
              "serving_default_" + name,
              "Placeholder",
              Map.of("dtype", type.dtype(), "shape", signature.shape(type)));
      serving.putInputs(name, info(node + ":0", type, signature));
      arguments.add(node);
    }
    arguments.addAll(variables(all.subList(inputs, all.size())));
    add(
        CALL,
        "StatefulPartitionedCall",
        Map.of(
            "f",
            Protos.function(functions.get(functions.size() - 1).getSignature().getName()),
            "config_proto",
            WITHOUT_GRAPPLER.toByteString(),
            "Tin",
            types(all),
            "Tout",
            types(results)),
        arguments.toArray(String[]::new));
    for (int i = 0; i < results.size(); i++) {
      serving.putOutputs(
          signature.outputs().get(i), info(CALL + ":" + i, results.get(i), signature));
    }
  }

  /**
   * Grappler also runs on the graph around the call. It would inline a function, or else rewrite it
   * in the library, where it skips only those that it takes for tf.data's.
   */
  private static FunctionDef unoptimized(FunctionDef function) {
    return function.toBuilder()
        .putAttr("_noinline", Protos.attribute(true))
        .putAttr("_tf_data_function", Protos.attribute(true))
        .build();
  }

  static List<String> weightNames(int count) {
    return IntStream.range(0, count).mapToObj(i -> "weight_" + i).toList();
  }

  SavedModel model() {
    return SavedModel.newBuilder()
        .setSavedModelSchemaVersion(1)
        .addMetaGraphs(meta.putSignatureDef("serving_default", serving.build()))
        .build();
  }

  /**
   * Adds the variables and what restores them, and returns their values. Constants would be limited
   * to 2 GB.
   */
  private List<String> variables(List<TensorType> weights) {
    if (weights.isEmpty()) {
      return List.of();
    }
    List<String> names = weightNames(weights.size());
    String prefix = strings("save/prefix", List.of("variables"));
    String restored =
        add(
            "save/restore",
            "RestoreV2",
            Map.of("dtypes", types(weights)),
            prefix,
            strings("save/names", names, names.size()),
            strings("save/slices", Collections.nCopies(names.size(), ""), names.size()));
    CollectionDef.Builder variables = CollectionDef.newBuilder();
    List<String> assignments = new ArrayList<>();
    List<String> values = new ArrayList<>();
    for (int i = 0; i < names.size(); i++) {
      String name = names.get(i);
      DType dtype = weights.get(i).dtype();
      add(
          name,
          "VarHandleOp",
          Map.of(
              "dtype", dtype, "shape", Protos.shape(weights.get(i).dims()), "shared_name", name));
      String assign =
          add(
              name + "/assign",
              "AssignVariableOp",
              Map.of("dtype", dtype),
              name,
              restored + ":" + i);
      String read = add(name + "/read", "ReadVariableOp", Map.of("dtype", dtype), name);
      variables
          .getBytesListBuilder()
          .addValue(
              VariableDef.newBuilder()
                  .setVariableName(name + ":0")
                  .setInitializerName(assign)
                  .setSnapshotName(read + ":0")
                  .setIsResource(true)
                  .build()
                  .toByteString());
      assignments.add("^" + assign);
      values.add(read);
    }
    meta.putCollectionDef("variables", variables.build())
        .getSaverDefBuilder()
        .setFilenameTensorName(prefix + ":0")
        .setSaveTensorName(prefix + ":0")
        .setRestoreOpName(add("save/all", "NoOp", Map.of(), assignments.toArray(String[]::new)))
        .setVersion(SaverDef.CheckpointFormatVersion.V2);
    return values;
  }

  private String strings(String name, List<String> values, long... dims) {
    return add(name, "Const", Map.of("dtype", DType.STRING, "value", Protos.strings(values, dims)));
  }

  private String add(String name, String kernel, Map<String, ?> attributes, String... inputs) {
    meta.getGraphDefBuilder()
        .addNode(Protos.node(kernel, attributes).setName(name).addAllInput(List.of(inputs)));
    return name;
  }

  private static TensorInfo info(String tensor, TensorType type, Signature signature) {
    return TensorInfo.newBuilder()
        .setName(tensor)
        .setDtype(Protos.type(type.dtype()))
        .setTensorShape(signature.shape(type))
        .build();
  }

  private static List<DataType> types(List<TensorType> types) {
    return types.stream().map(type -> Protos.type(type.dtype())).toList();
  }
}
