//! Tests on real pixels. They need an adapter, and fail without one; a software driver will do.

mod fake_window;
pub(crate) mod figures;
mod fonts;
mod frames;
mod groups;
mod hard_edges;
mod shapes;
mod shrinking;
mod sprites;
mod text;
mod window;

use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use glam::{UVec2, Vec2};
use greenroom_protocol::draw::{Frame, Layer};
use greenroom_protocol::{Color, Effects};

use self::figures::Item;
use crate::{Image, Offscreen};

const BLACK: [u8; 4] = [0, 0, 0, 255];
const WHITE: [u8; 4] = [255; 4];
const RED: [u8; 4] = [255, 0, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];

/// The whole area that [`draw`] shows.
const SCREEN: [f32; 4] = [0.0, 0.0, 100.0, 100.0];

fn picture(items: impl Into<Vec<Item>>) -> Layer {
    Layer::Picture(Arc::new(figures::picture_of(items)))
}

fn group(effects: Effects, layers: impl Into<Vec<Layer>>) -> Layer {
    Layer::Group { layers: layers.into(), effects, offset: Vec2::ZERO }
}

fn holders(layer: &Layer) -> usize {
    let Layer::Picture(picture) = layer else { panic!("{layer:?} is not a picture") };
    Arc::strong_count(picture)
}

fn frame(size: [u32; 2], background: Color, items: impl Into<Vec<Item>>) -> Frame {
    Frame {
        scaling: Default::default(),
        size: size.into(),
        background,
        layers: vec![picture(items)],
    }
}

/// Shares one device, because opening one takes longer than most tests.
fn render_at(frame: &Frame, size: impl Into<UVec2>) -> Image {
    static SHARED: LazyLock<Mutex<Offscreen>> =
        LazyLock::new(|| Mutex::new(Offscreen::new().unwrap()));
    SHARED.lock().unwrap_or_else(PoisonError::into_inner).render(frame, size.into()).unwrap()
}

fn render(frame: &Frame) -> Image {
    render_at(frame, frame.size)
}

/// Draws the items on black, in an image 100 pixels square.
fn draw(items: impl Into<Vec<Item>>) -> Image {
    render(&frame([100, 100], Color::BLACK, items))
}

/// Renders on the usual backend, and on Linux on GL as well.
fn render_on_each_at(frame: &Frame, size: UVec2) -> Vec<Image> {
    static GL: LazyLock<Mutex<Offscreen>> =
        LazyLock::new(|| Mutex::new(Offscreen::on(wgpu::Backends::GL).unwrap()));
    let mut images = vec![render_at(frame, size)];
    if cfg!(target_os = "linux") {
        images.push(GL.lock().unwrap_or_else(PoisonError::into_inner).render(frame, size).unwrap());
    }
    images
}

fn render_on_each(frame: &Frame) -> Vec<Image> {
    render_on_each_at(frame, frame.size)
}

fn draw_on_each(items: impl Into<Vec<Item>>) -> Vec<Image> {
    render_on_each(&frame([100, 100], Color::BLACK, items))
}

/// How many pixels' worth of white there is on black.
fn ink(image: &Image) -> f32 {
    image.pixels().iter().map(|pixel| f32::from(pixel[0]) / 255.0).sum()
}

/// The largest difference in any channel of any pixel.
fn difference(one: &Image, other: &Image) -> u8 {
    assert_eq!(one.size(), other.size());
    let channels = one.pixels().as_flattened().iter().zip(other.pixels().as_flattened());
    channels.map(|(one, other)| one.abs_diff(*other)).max().unwrap()
}

#[track_caller]
fn assert_near(actual: f32, expected: f32, share: f32) {
    assert!((actual - expected).abs() <= expected * share, "{actual} is not near {expected}");
}
