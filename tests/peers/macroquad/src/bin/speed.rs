//! macroquad's side of the sprite job in `tests/benches/speed`, which runs this program.
//!
//! The clock runs from the start of a frame until its draw calls are made. Mesa's software OpenGL would
//! shade the vertices inside those calls, so its do-nothing driver takes them.

#[path = "../../../../benches/speed/layout.rs"]
mod layout;
#[path = "../../../../benches/speed/method.rs"]
mod method;

use std::{env, sync::mpsc};

use layout::{STEP, sprites::*};
use macroquad::{Window, conf::Conf, prelude::*};

const FRAMES: usize = 30;

struct Sprite {
    pos: Vec2,
    velocity: Vec2,
    texture: usize,
    z: f32,
}

fn main() {
    // The do-nothing driver's thread crashes on a large upload, so `GALLIUM_THREAD` turns it off.
    for (name, value) in [("GALLIUM_NOOP", "1"), ("GALLIUM_THREAD", "0")] {
        // SAFETY: no other thread has started.
        unsafe { env::set_var(name, value) };
    }
    let answered = method::answer(|job, _| (job == "sprites").then_some(sprites));
    assert!(answered, "run `tests/bench`, which calls this with `--measure JOB SIDE SIZE`");
}

fn sprites(count: usize) -> f64 {
    // These are the most that macroquad's 16-bit indices allow, which gives the fewest draw calls.
    let (draw_call_vertex_capacity, draw_call_index_capacity) = (64_000, 96_000);
    let mut conf = Conf { draw_call_vertex_capacity, draw_call_index_capacity, ..Conf::default() };
    (conf.miniquad_conf.window_width, conf.miniquad_conf.window_height) = (960, 540);
    let (times, timed) = mpsc::channel();
    Window::from_config(conf, async move {
        let plain = |index| rgba(index).repeat(usize::from(SIDE * SIDE));
        let textures: Vec<_> =
            (0..TEXTURES).map(|index| Texture2D::from_rgba8(SIDE, SIDE, &plain(index))).collect();
        // macroquad's manual advises an atlas. Otherwise each change of texture is a draw call.
        build_textures_atlas();
        let mut sprites = back_to_front(count);
        for _ in 0..FRAMES {
            times.send(method::seconds(|| frame(&mut sprites, &textures))).unwrap();
            next_frame().await;
        }
    });
    method::median(timed.try_iter().collect())
}

/// Returns the sprites sorted by z, since macroquad draws in the order of its calls. No z changes
/// later, so one sort is enough.
fn back_to_front(count: usize) -> Vec<Sprite> {
    let sprite = |index| {
        let ((pos, velocity), (texture, z)) = (layout::drifter(index), look(index));
        Sprite { pos: pos.into(), velocity: velocity.into(), texture, z }
    };
    let mut sprites: Vec<_> = (0..count).map(sprite).collect();
    sprites.sort_by(|a, b| a.z.total_cmp(&b.z));
    sprites
}

fn frame(sprites: &mut [Sprite], textures: &[Texture2D]) {
    clear_background(BLACK);
    for sprite in sprites {
        sprite.pos += sprite.velocity * STEP;
        draw_texture(&textures[sprite.texture], sprite.pos.x, sprite.pos.y, WHITE);
    }
    // SAFETY: nothing else of macroquad's is borrowed.
    unsafe { get_internal_gl() }.flush();
}
