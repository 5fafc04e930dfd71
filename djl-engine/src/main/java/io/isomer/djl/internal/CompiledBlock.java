package io.isomer.djl.internal;

import ai.djl.MalformedModelException;
import ai.djl.ndarray.NDList;
import ai.djl.ndarray.NDManager;
import ai.djl.ndarray.types.DataType;
import ai.djl.ndarray.types.Shape;
import ai.djl.nn.Block;
import ai.djl.nn.BlockList;
import ai.djl.nn.Parameter;
import ai.djl.nn.ParameterList;
import ai.djl.training.ParameterStore;
import ai.djl.training.initializer.Initializer;
import ai.djl.util.PairList;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A block whose inference is compiled. In all else it is the block that it wraps. */
public final class CompiledBlock implements Block {
  private final Block block;
  private final ReadWriteLock lock = new ReentrantReadWriteLock();
  private final Map<BlockProgram.Use, BlockProgram> programs = new HashMap<>();

  public CompiledBlock(Block block) {
    this.block = block;
  }

  @Override
  public NDList forward(
      ParameterStore store,
      NDList inputs,
      boolean training,
      @Nullable PairList<String, Object> params) {
    if (training || inputs.isEmpty() || (params != null && !params.isEmpty())) {
      return block.forward(store, inputs, training, params);
    }
    IsomerEngine engine = IsomerArray.of(inputs.head()).getManager().getEngine();
    boolean compiles = engine.autograd.current() == null && engine.tracing.get() == null;
    NDList outputs = compiles ? runCompiled(store, inputs) : null;
    return outputs != null ? outputs : block.forward(store, inputs, false, params);
  }

  private @Nullable NDList runCompiled(ParameterStore store, NDList inputs) {
    BlockProgram.Use use = BlockProgram.Use.of(inputs);
    lock.readLock().lock();
    try {
      BlockProgram program = programs.get(use);
      if (program != null && !program.isStale()) {
        return program.run(inputs);
      }
    } finally {
      lock.readLock().unlock();
    }
    lock.writeLock().lock();
    try {
      programs.values().removeIf(BlockProgram::closeIfStale);
      return programs
          .computeIfAbsent(use, unused -> new BlockProgram(block, use, store))
          .run(inputs);
    } finally {
      lock.writeLock().unlock();
    }
  }

  @Override
  public void clear() {
    lock.writeLock().lock();
    try {
      programs.values().forEach(BlockProgram::close);
      programs.clear();
    } finally {
      lock.writeLock().unlock();
    }
    block.clear();
  }

  @Override
  public NDList forward(
      ParameterStore store, NDList data, NDList labels, @Nullable PairList<String, Object> params) {
    return block.forward(store, data, labels, params);
  }

  @Override
  public void setInitializer(Initializer initializer, Parameter.Type type) {
    block.setInitializer(initializer, type);
  }

  @Override
  public void setInitializer(Initializer initializer, String paramName) {
    block.setInitializer(initializer, paramName);
  }

  @Override
  public void setInitializer(Initializer initializer, Predicate<Parameter> predicate) {
    block.setInitializer(initializer, predicate);
  }

  @Override
  public void initialize(NDManager manager, DataType dataType, Shape... inputShapes) {
    block.initialize(manager, dataType, inputShapes);
  }

  @Override
  public boolean isInitialized() {
    return block.isInitialized();
  }

  @Override
  public void cast(DataType dataType) {
    block.cast(dataType);
  }

  @Override
  public PairList<String, Shape> describeInput() {
    return block.describeInput();
  }

  @Override
  public BlockList getChildren() {
    return block.getChildren();
  }

  @Override
  public ParameterList getDirectParameters() {
    return block.getDirectParameters();
  }

  @Override
  public ParameterList getParameters() {
    return block.getParameters();
  }

  @Override
  public Shape[] getOutputShapes(Shape[] inputShapes) {
    return block.getOutputShapes(inputShapes);
  }

  @Override
  public Shape[] getOutputShapes(Shape[] inputShapes, DataType[] inputDataTypes) {
    return block.getOutputShapes(inputShapes, inputDataTypes);
  }

  @Override
  public Shape[] getInputShapes() {
    return block.getInputShapes();
  }

  @Override
  public DataType[] getOutputDataTypes() {
    return block.getOutputDataTypes();
  }

  @Override
  public Map<String, String> getCustomMetadata() {
    return block.getCustomMetadata();
  }

  @Override
  public void saveParameters(DataOutputStream stream) throws IOException {
    block.saveParameters(stream);
  }

  @Override
  public void loadParameters(NDManager manager, DataInputStream stream)
      throws IOException, MalformedModelException {
    block.loadParameters(manager, stream);
  }

  @Override
  public String toString() {
    return block.toString();
  }
}
