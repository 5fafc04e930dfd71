package io.isomer.keras.internal.layers;

import io.isomer.Backend;
import io.isomer.DType;
import io.isomer.FillMode;
import io.isomer.Interpolation;
import io.isomer.ResizeOptions;
import io.isomer.Tensor;
import io.isomer.keras.Call;
import io.isomer.keras.Config;
import io.isomer.keras.internal.Dims;
import io.isomer.keras.internal.Kind;
import io.isomer.keras.internal.Literals;
import io.isomer.keras.internal.Table;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.LongFunction;
import org.tensorflow.ndarray.Shape;

/** The layers that prepare images, and those that augment them in training. */
final class Images {
  private static final String IMAGE = Layout.OPTION + " bounding_box_format=null";
  private static final String WARP =
      " fill_mode=reflect interpolation=bilinear fill_value=0 seed=null" + IMAGE;

  private static final String OTHER_AUGMENTATIONS =
      "AugMix CutMix MixUp RandAugment RandomBrightness RandomColorDegeneration RandomColorJitter RandomContrast"
          + " RandomCrop RandomElasticTransform RandomErasing RandomGaussianBlur RandomGrayscale RandomHue RandomInvert"
          + " RandomPerspective RandomPosterization RandomSaturation RandomSharpness RandomShear";

  private Images() {}

  static void addTo(Table<Kind> table) {
    table.add("Rescaling", "scale offset=0", Kind.keepsMask(Images::rescale));
    table.add(
        "Resizing",
        "height width interpolation=bilinear crop_to_aspect_ratio=false pad_to_aspect_ratio=false"
            + " !fill_mode=constant fill_value=0 antialias=false"
            + IMAGE,
        Reshapings.spatial(2, Images::resize));
    table.add("CenterCrop", "height width" + IMAGE, Reshapings.spatial(2, Images::centerCrop));
    table.add(
        "RandomFlip", "mode=horizontal_and_vertical seed=null" + IMAGE, augmentation(Images::flip));
    table.add("RandomRotation", "factor" + WARP, augmentation(Images::rotate));
    table.add("RandomZoom", "height_factor width_factor=null" + WARP, augmentation(Images::zoom));
    table.add(
        "RandomTranslation", "height_factor width_factor" + WARP, augmentation(Images::translate));
    for (String name : OTHER_AUGMENTATIONS.split(" ", -1)) {
      table.add(
          name,
          "*",
          augmentation(
              (call, layout, x) -> {
                throw new IllegalArgumentException(
                    "it is supported only in inference; to train, augment the batches yourself, and leave it out of the model");
              }));
    }
  }

  private static Tensor rescale(Call call) {
    Function<String, Tensor> option =
        name -> Literals.tensor(call.backend(), call.config().get(name), call.dtype());
    return call.input()
        .cast(call.dtype())
        .times(option.apply("scale"))
        .plus(option.apply("offset"));
  }

  private static long[] size(Config c) {
    return new long[] {c.positive("height"), c.positive("width")};
  }

  private static Tensor resize(Call call, Layout layout) {
    Backend k = call.backend();
    Config c = call.config();
    Tensor x = call.input(3, 4);
    ResizeOptions options =
        new ResizeOptions(
            c.choice("interpolation", Interpolation.class),
            c.flag("antialias"),
            c.flag("crop_to_aspect_ratio"),
            c.flag("pad_to_aspect_ratio"),
            c.number("fill_value"),
            layout.format());
    return x.dtype().isFloat()
        ? k.image().resize(x, size(c), options)
        : k.saturateCast(
            k.round(k.image().resize(x.cast(DType.FLOAT32), size(c), options)), x.dtype());
  }

  /** An image that is too small is enlarged. */
  private static Tensor centerCrop(Call call, Layout layout) {
    Tensor x = call.input(3, 4).cast(call.dtype());
    long[] size = size(call.config());
    long[] own = Dims.at(x, layout.spatialAxes());
    if (own[0] < size[0] || own[1] < size[1]) {
      return call.backend()
          .image()
          .resize(
              x,
              size,
              ResizeOptions.defaults().withCropToAspectRatio(true).withDataFormat(layout.format()));
    }
    LongFunction<long[]> halves = spare -> new long[] {spare / 2, spare - spare / 2};
    return layout.crop(x, halves.apply(own[0] - size[0]), halves.apply(own[1] - size[1]));
  }

  private interface Augmentation {
    Tensor of(Call call, Layout layout, Tensor batch);
  }

  private static Kind augmentation(Augmentation augmentation) {
    return Reshapings.spatial(
        2,
        (call, layout) -> {
          Tensor x = call.input(3, 4).cast(call.dtype());
          return call.training()
              ? augmentation
                  .of(call, layout, x.reshape(Dims.join(-1, Dims.between(x, -3, x.rank()))))
                  .reshape(Dims.of(x))
              : x;
        });
  }

  /** As in Keras 3, an image is flipped along all of the mode's axes or along none. */
  private static Tensor flip(Call call, Layout layout, Tensor x) {
    Backend k = call.backend();
    String mode = call.config().choice("mode", "horizontal", "vertical", "horizontal_and_vertical");
    int[] axes =
        Arrays.copyOfRange(
            layout.spatialAxes(),
            mode.contains("vertical") ? 0 : 1,
            mode.contains("horizontal") ? 2 : 1);
    return k.where(
        k.less(k.random().uniform(call.key(), Shape.of(Dims.along(x, 0))), 0.5),
        k.flip(x, axes),
        x);
  }

  /** A number for each image, from the range in an option. One factor f stands for -f to f. */
  private static Tensor draw(Call call, String option, Tensor x) {
    double[] range = call.config().numbers(option);
    if (range.length != 1 && range.length != 2) {
      throw call.config().invalid(option, "a number or a pair");
    }
    double other = range.length == 1 ? -range[0] : range[1];
    return call.backend()
        .random()
        .uniform(
            call.key(),
            Shape.of(Dims.dim(x, 0)),
            DType.FLOAT32,
            Math.min(range[0], other),
            Math.max(range[0], other));
  }

  private static Tensor rotate(Call call, Layout layout, Tensor x) {
    Backend k = call.backend();
    Tensor angle = draw(call, "factor", x).times(2 * Math.PI);
    Tensor zero = k.zerosLike(angle);
    return warp(
        call,
        layout,
        x,
        k.cos(angle),
        k.sin(angle).unaryMinus(),
        zero,
        k.sin(angle),
        k.cos(angle),
        zero);
  }

  private static Tensor zoom(Call call, Layout layout, Tensor x) {
    Tensor height = draw(call, "height_factor", x).plus(1);
    Tensor width =
        call.config().has("width_factor") ? draw(call, "width_factor", x).plus(1) : height;
    Tensor zero = call.backend().zerosLike(height);
    return warp(call, layout, x, width, zero, zero, zero, height, zero);
  }

  private static Tensor translate(Call call, Layout layout, Tensor x) {
    long[] size = Dims.at(x, layout.spatialAxes());
    Tensor up = draw(call, "height_factor", x).times(-size[0]);
    Tensor left = draw(call, "width_factor", x).times(-size[1]);
    Tensor zero = call.backend().zerosLike(up);
    return warp(call, layout, x, zero.plus(1), zero, left, zero, zero.plus(1), up);
  }

  /** By the two rows of a matrix that maps a pixel to its source, both measured from the centre. */
  private static Tensor warp(Call call, Layout layout, Tensor x, Tensor... matrix) {
    Backend k = call.backend();
    Config c = call.config();
    long[] size = Dims.at(x, layout.spatialAxes());
    double[] centre = {(size[1] - 1) / 2.0, (size[0] - 1) / 2.0};
    List<Tensor> transform = new ArrayList<>(List.of(matrix));
    for (int row = 0; row < 2; row++) {
      Tensor moved = matrix[3 * row].times(centre[0]).plus(matrix[3 * row + 1].times(centre[1]));
      transform.set(3 * row + 2, matrix[3 * row + 2].plus(centre[row]).minus(moved));
      transform.add(k.zerosLike(moved));
    }
    return k.image()
        .affineTransform(
            x,
            k.stack(transform, 1),
            c.choice("interpolation", Interpolation.class),
            c.choice("fill_mode", FillMode.class),
            c.number("fill_value"),
            layout.format());
  }
}
