use std::sync::atomic::{AtomicUsize, Ordering};

use glam::uvec2;
use tracing_subscriber::layer::{Context, Layer, SubscriberExt};
use wgpu::Backends;

use super::figures::{polygon, rect, sampler, swatch, text};
use super::*;
use crate::RenderError;

/// A figure of each kind, all of which cover the pixel (50, 50).
fn covers(color: Color) -> [Item; 4] {
    [
        Item { color, ..swatch([30.0, 30.0, 40.0, 40.0], WHITE) },
        rect([30.0, 30.0, 40.0, 40.0], color),
        polygon(&[[50.0, 10.0], [90.0, 80.0], [10.0, 80.0]], None, color),
        text("\u{2588}", [30.0, 10.0], 60.0, color),
    ]
}

#[test]
fn later_items_and_later_pictures_go_on_top() {
    for under in covers(Color::RED) {
        for over in covers(Color::BLUE) {
            assert_eq!(draw([under.clone(), over.clone()]).pixel(50, 50), BLUE);
            let mut scene = frame([100, 100], Color::BLACK, [under.clone()]);
            scene.layers.push(picture([over]));
            assert_eq!(render(&scene).pixel(50, 50), BLUE);
            scene.layers.reverse();
            assert_eq!(render(&scene).pixel(50, 50), RED);
        }
    }
}

#[test]
fn one_grey_reads_back_the_same_as_background_shape_and_text() {
    let grey = Color::hex(0x606060);
    let background = render(&frame([100, 100], grey, []));
    for image in covers(grey).map(|item| draw([item])).iter().chain([&background]) {
        assert_eq!(image.pixel(50, 50), [0x60, 0x60, 0x60, 255]);
    }
}

#[test]
fn colours_blend_in_gamma_space() {
    for item in covers(Color::RED.alpha(0.5)) {
        let image = render(&frame([100, 100], Color::BLUE, [item]));
        assert_eq!(image.pixel(50, 50), [128, 0, 127, 255]);
    }
}

#[test]
fn black_bars_surround_the_logical_size_and_cut_off_what_leaves_it() {
    let scene = frame([20, 10], Color::BLUE, [rect([10.0, -50.0, 99.0, 99.0], Color::RED)]);
    let expected = [BLACK, BLUE, BLUE, RED, RED, BLACK];
    let wide = render_at(&scene, [60, 20]);
    assert_eq!([9, 10, 29, 30, 49, 50].map(|x| wide.pixel(x, 10)), expected);
    let tall = render_at(&scene, [40, 40]);
    let spots = [(0, 9), (0, 10), (0, 29), (39, 10), (39, 29), (39, 30)];
    assert_eq!(spots.map(|(x, y)| tall.pixel(x, y)), expected);
}

#[test]
fn odd_widths_read_back_row_for_row() {
    for width in [1u16, 63, 65, 333] {
        let last_column = rect([f32::from(width) - 1.0, 0.0, 1.0, 3.0], Color::RED);
        let image = render(&frame([width.into(), 3], Color::BLUE, [last_column]));
        let mut row = vec![BLUE; usize::from(width) - 1];
        row.push(RED);
        assert_eq!(image.pixels(), row.repeat(3));
    }
}

#[test]
fn an_image_may_be_wider_than_any_texture() {
    let scene = frame([400, 1], Color::BLUE, [rect([10.0, 0.0, 380.0, 1.0], Color::RED)]);
    let image = render_at(&scene, [40_000, 100]);
    let expected = |x| if (1000..39_000).contains(&x) { RED } else { BLUE };
    assert!((0..40_000).all(|x| image.pixel(x, 99) == expected(x)));
}

#[test]
fn an_image_with_no_pixels_or_too_many_is_refused() {
    let mut offscreen = Offscreen::new().unwrap();
    for size in [UVec2::ZERO, uvec2(800, 0), UVec2::MAX] {
        let refusal = offscreen.render(&frame([8, 8], Color::RED, []), size);
        assert!(matches!(refusal, Err(RenderError::ImageSize(_))));
    }
}

#[test]
fn a_png_holds_the_same_pixels() {
    let image = render(&frame([321, 200], Color::NAVY, sampler()));
    let mut reader = png::Decoder::new(std::io::Cursor::new(image.to_png())).read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    assert_eq!(reader.next_frame(&mut bytes).unwrap().width, 321);
    assert!(bytes == image.pixels().as_flattened());
}

#[test]
#[cfg(target_os = "linux")]
fn gl_draws_the_same_pixels_as_vulkan() {
    let scene = frame([320, 200], Color::NAVY, sampler());
    let [gl, vulkan] = [wgpu::Backend::Gl, wgpu::Backend::Vulkan].map(|backend| {
        let mut offscreen = Offscreen::on(backend.into()).unwrap();
        assert_eq!(offscreen.gpu.adapter.get_info().backend, backend);
        offscreen.render(&scene, uvec2(555, 400)).unwrap()
    });
    assert!(difference(&gl, &vulkan) <= 2);
}

#[test]
fn without_an_adapter_the_message_says_what_to_install() {
    let message = Offscreen::on(Backends::empty()).unwrap_err().to_string();
    assert!(message.contains("mesa-vulkan-drivers"), "{message}");
}

#[test]
fn a_lost_device_is_replaced_for_the_next_image() {
    let mut offscreen = Offscreen::new().unwrap();
    offscreen.gpu.device.destroy();
    let image = offscreen.render(&frame([8, 8], Color::RED, []), uvec2(8, 8)).unwrap();
    assert_eq!(image.pixel(4, 4), RED);
}

struct CountBatches(Arc<AtomicUsize>);

impl<S: tracing::Subscriber> Layer<S> for CountBatches {
    fn on_new_span(
        &self,
        span: &tracing::span::Attributes<'_>,
        _: &tracing::Id,
        _: Context<'_, S>,
    ) {
        self.0.fetch_add((span.metadata().name() == "batch").into(), Ordering::Relaxed);
    }
}

#[test]
fn an_unchanged_picture_is_batched_again_only_for_a_new_size() {
    let batches = Arc::new(AtomicUsize::new(0));
    // With a lone subscriber, tracing lets another thread's lack of one switch a span off for all.
    let _second = tracing::Dispatch::new(tracing_subscriber::registry());
    let counter = tracing_subscriber::registry().with(CountBatches(batches.clone()));
    let _guard = tracing::subscriber::set_default(counter);
    let mut offscreen = Offscreen::new().unwrap();
    let mut batches_for = |scene: &Frame, side| {
        let image = offscreen.render(scene, UVec2::splat(side)).unwrap();
        assert_eq!(image.pixel(side / 2, side / 2), RED);
        batches.swap(0, Ordering::Relaxed)
    };
    let mut scene = frame([100, 100], Color::BLACK, covers(Color::BLUE));
    scene.layers.push(picture(covers(Color::RED)));
    assert_eq!(batches_for(&scene, 100), 2);
    assert_eq!(batches_for(&scene, 100), 0);
    let old = std::mem::replace(&mut scene.layers[0], picture([]));
    assert_eq!(batches_for(&scene, 100), 1);
    assert_eq!(holders(&old), 1, "a picture that is gone was kept");
    assert_eq!(batches_for(&scene, 200), 2);

    let mut items = vec![rect([0.0, 0.0, 1.0, 1.0], Color::BLUE); crate::batch::CAPACITY];
    items.extend(covers(Color::RED));
    scene.layers[1] = picture(items);
    assert_eq!([batches_for(&scene, 200), batches_for(&scene, 200)], [1, 0], "two batches long");
}

/// One item for each pixel, which together take several pieces of staging memory.
pub(super) fn mosaic(blue: u8) -> (Frame, Vec<[u8; 4]>) {
    let cells = (0..130_u8).flat_map(|y| (0..130_u8).map(move |x| [x, y, blue, 255]));
    let item = |[x, y, ..]: [u8; 4]| {
        rect([x.into(), y.into(), 1.0, 1.0], Color::hex(u32::from_be_bytes([0, x, y, blue])))
    };
    (frame([130, 130], Color::BLACK, cells.clone().map(item).collect::<Vec<_>>()), cells.collect())
}

#[test]
fn large_pictures_are_whole_when_their_buffers_are_used_again() {
    let mut offscreen = Offscreen::new().unwrap();
    let (under, under_pixels) = mosaic(0);
    for blue in [1, 2, 3] {
        let (mut scene, pixels) = mosaic(blue);
        scene.layers.insert(0, under.layers[0].clone());
        assert!(offscreen.render(&scene, scene.size).unwrap().pixels() == pixels);
    }
    assert!(offscreen.render(&under, under.size).unwrap().pixels() == under_pixels);
}
