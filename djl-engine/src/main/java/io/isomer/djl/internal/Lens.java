package io.isomer.djl.internal;

import io.isomer.Backend;
import io.isomer.Span;
import io.isomer.Tensor;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.IntStream;

/** One step from a value to a view of it, and the way back for what is written to the view. */
sealed interface Lens {
  Tensor get(Backend k, Tensor whole);

  /** The whole, with this part of it replaced. */
  Tensor put(Backend k, Tensor whole, Tensor part);

  /** Whether PyTorch's view would be one stretch of memory. It copies to reshape any other. */
  boolean isContiguous();

  /** Any change of shape that keeps the order of the elements. */
  record Reshape(BiFunction<Backend, Tensor, Tensor> change) implements Lens {
    @Override
    public Tensor get(Backend k, Tensor whole) {
      return change.apply(k, whole);
    }

    @Override
    public Tensor put(Backend k, Tensor whole, Tensor part) {
      return k.reshape(part, whole.shape());
    }

    @Override
    public boolean isContiguous() {
      return true;
    }
  }

  /** A transpose. */
  record Permute(List<Integer> axes) implements Lens {
    @Override
    public Tensor get(Backend k, Tensor whole) {
      return k.transpose(whole, axes.stream().mapToInt(Integer::intValue).toArray());
    }

    @Override
    public Tensor put(Backend k, Tensor whole, Tensor part) {
      return k.transpose(part, IntStream.range(0, axes.size()).map(axes::indexOf).toArray());
    }

    @Override
    public boolean isContiguous() {
      return IntStream.range(0, axes.size()).allMatch(i -> axes.get(i) == i);
    }
  }

  /** Shows images in DJL's order, while they stay in the one that the backends compute in. */
  record ChannelsFirst() implements Lens {
    @Override
    public Tensor get(Backend k, Tensor whole) {
      return k.moveaxis(whole, -1, 1);
    }

    @Override
    public Tensor put(Backend k, Tensor whole, Tensor part) {
      return k.moveaxis(part, 1, -1);
    }

    @Override
    public boolean isContiguous() {
      return true;
    }
  }

  /** A key without tensors. */
  record Index(List<Object> key) implements Lens {
    @Override
    public Tensor get(Backend k, Tensor whole) {
      return k.getItem(whole, key.toArray());
    }

    @Override
    public Tensor put(Backend k, Tensor whole, Tensor part) {
      return k.setItem(whole, part, key.toArray());
    }

    @Override
    public boolean isContiguous() {
      List<Object> rest = key.stream().dropWhile(Long.class::isInstance).toList();
      return rest.stream().noneMatch(part -> part instanceof Span span && span.step() != 1)
          && rest.stream()
              .skip(1)
              .allMatch(part -> part instanceof String || part.equals(Span.all()));
    }
  }
}
