//! Times moving sprites, from the start of a frame until its GPU commands are submitted.
//!
//! A screenshot does the drawing. The renderer's spans say when batching began and when submitting
//! ended, so the wait for the GPU is not counted.

use std::{sync::Mutex, time::Instant};

use greenroom::{Material, Shader, prelude::*};
use serde::{Deserialize, Serialize};
use tracing::{Subscriber, field::Field, span};
use tracing_subscriber::{
    Layer, filter::filter_fn, layer::Context, prelude::*, registry::LookupSpan,
};

use crate::{
    harness::{self, BlockingGame, Velocity},
    job::{Baseline, Goal, Job},
    layout::sprites::{SIDE, TEXTURES, look, rgba},
    method,
};

pub(crate) const JOB: Job = Job {
    baselines: &[
        Baseline::peer("bevy", Goal::TimesFaster(3.0)),
        Baseline::peer("macroquad", Goal::TimesFaster(3.5)),
    ],
    ..Job::new("sprites", 100_000, plain)
};

pub(crate) const MATERIAL: Job = Job {
    baselines: &[Baseline::in_process("plain", plain, Goal::Within(1.2))],
    ..Job::new("material", 100_000, |count| swarm(count, true))
};

const SHADER: &str = "dim.wgsl";
const SHADER_TEXT: &[u8] =
    b"var<private> gain: f32; fn shade(p: Pixel) -> vec4f { return p.color * gain; }";

#[derive(Serialize, Deserialize)]
struct Swarm {
    count: usize,
    has_material: bool,
}

impl Scene for Swarm {
    const NAME: &str = "swarm";

    fn enter(&mut self, cx: &mut Cx) {
        let material =
            self.has_material.then(|| Material::new(cx.assets.shader(SHADER)).with("gain", 0.5));
        spawn(cx, self.count, material);
    }

    fn update(&mut self, cx: &mut Cx) {
        for (row, (transform, velocity)) in cx.world.each::<(&mut Transform, &Velocity)>() {
            transform.pos += velocity.0 * row.dt();
        }
    }
}

pub(crate) fn spawn(cx: &mut Cx, count: usize, material: Option<Material>) {
    let textures: Vec<_> = (0..TEXTURES).map(|index| cx.assets.texture(&path(index))).collect();
    for (index, (transform, velocity)) in harness::drifters(count).enumerate() {
        let (texture, z) = look(index);
        let (at, sprite) = (transform.z(z), Sprite::new(textures[texture].clone()));
        match &material {
            Some(material) => cx.world.spawn((at, velocity, sprite, material.clone())),
            None => cx.world.spawn((at, velocity, sprite)),
        };
    }
}

/// The time and the counts that the renderer's spans reported for one screenshot.
#[derive(Default)]
struct RenderStats {
    began: Option<Instant>,
    seconds: f64,
    items: usize,
    draws: usize,
}

static RENDER_STATS: Mutex<Option<RenderStats>> = Mutex::new(None);

struct RenderStatsLayer;

impl<S: Subscriber + for<'a> LookupSpan<'a>> Layer<S> for RenderStatsLayer {
    fn on_new_span(&self, span: &span::Attributes<'_>, _: &span::Id, _: Context<'_, S>) {
        let mut stats = RENDER_STATS.lock().unwrap();
        let stats = stats.get_or_insert_default();
        stats.began.get_or_insert_with(Instant::now);
        span.record(&mut |field: &Field, value: &dyn std::fmt::Debug| {
            let count = if field.name() == "items" { &mut stats.items } else { &mut stats.draws };
            *count += format!("{value:?}").parse::<usize>().unwrap();
        });
    }

    fn on_close(&self, _: span::Id, _: Context<'_, S>) {
        if let Some(stats) = &mut *RENDER_STATS.lock().unwrap() {
            stats.seconds = stats.began.unwrap().elapsed().as_secs_f64();
        }
    }
}

pub(crate) fn plain(count: usize) -> f64 {
    swarm(count, false)
}

/// Adds the textures that the sprites show.
pub(crate) fn with_textures(game: Game) -> Game {
    (0..TEXTURES).fold(game, |game, index| {
        game.embed(&path(index), png(index)).preload::<Texture>(&path(index))
    })
}

pub(crate) fn start(count: usize, has_material: bool) -> BlockingGame {
    let setup = with_textures(harness::game());
    let setup = if has_material {
        setup.embed(SHADER, SHADER_TEXT).preload::<Shader>(SHADER)
    } else {
        setup
    };
    BlockingGame::start(setup, Swarm { count, has_material })
}

fn swarm(count: usize, has_material: bool) -> f64 {
    time_drawing(start(count, has_material), |items, draws| {
        assert!(items > count * 99 / 100, "only {items} sprites reached the renderer");
        assert!(draws <= count.div_ceil(250_000), "they took {draws} draw calls");
    })
}

/// The seconds of a frame and its drawing. `check` gets each frame's numbers of items and draw calls.
pub(crate) fn time_drawing(mut game: BlockingGame, check: impl Fn(usize, usize)) -> f64 {
    let timed = filter_fn(|span| ["batch", "submit"].contains(&span.name()));
    tracing_subscriber::registry().with(RenderStatsLayer).with(timed).init();
    let folder = tempfile::tempdir().unwrap();
    game.resize(96, 54);
    let mut frame = || {
        let update_seconds = method::seconds(|| game.step(1));
        game.screenshot(&folder.path().join("frame.png"));
        let RenderStats { seconds, items, draws, .. } =
            RENDER_STATS.lock().unwrap().take().unwrap();
        check(items, draws);
        update_seconds + seconds
    };
    (0..3).for_each(|_| _ = frame());
    method::median_of(frame)
}

fn path(texture: usize) -> String {
    format!("{texture}.png")
}

pub(crate) fn png(texture: usize) -> &'static [u8] {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, SIDE.into(), SIDE.into());
    encoder.set_color(png::ColorType::Rgba);
    let pixels = rgba(texture).repeat(usize::from(SIDE * SIDE));
    encoder.write_header().unwrap().write_image_data(&pixels).unwrap();
    file.leak()
}
