//! Moving sprites, from the start of a frame until its commands are submitted.
//!
//! A screenshot does the drawing. Its spans say when batching began and when submitting ended, which
//! leaves the wait for the GPU off the clock.

use std::{sync::Mutex, time::Instant};

use greenroom::prelude::*;
use serde::{Deserialize, Serialize};
use tracing::{Subscriber, field::Field, span};
use tracing_subscriber::{
    Layer, filter::filter_fn, layer::Context, prelude::*, registry::LookupSpan,
};

use crate::{
    job::{Job, Reach, Rival},
    layout::sprites::{SIDE, TEXTURES, look, rgba},
    method,
    play::{self, Play, Velocity},
};

pub(crate) const JOB: Job = Job {
    rivals: &[
        Rival::peer("bevy", Reach::TimesFaster(3.0)),
        Rival::peer("macroquad", Reach::TimesFaster(3.0)),
    ],
    ..Job::new("sprites", 100_000, ours)
};

#[derive(Serialize, Deserialize)]
struct Swarm(usize);

impl Scene for Swarm {
    const NAME: &str = "swarm";

    fn enter(&mut self, cx: &mut Cx) {
        let textures: Vec<_> = (0..TEXTURES).map(|index| cx.assets.texture(&path(index))).collect();
        for (index, (transform, velocity)) in play::drifters(self.0).enumerate() {
            let (texture, z) = look(index);
            cx.world.spawn((transform.z(z), velocity, Sprite::new(textures[texture].clone())));
        }
    }

    fn update(&mut self, cx: &mut Cx) {
        for (row, (transform, velocity)) in cx.world.each::<(&mut Transform, &Velocity)>() {
            transform.pos += velocity.0 * row.dt();
        }
    }
}

/// What the renderer's spans said of one screenshot.
#[derive(Default)]
struct Drawing {
    began: Option<Instant>,
    seconds: f64,
    items: usize,
    draws: usize,
}

static DRAWING: Mutex<Option<Drawing>> = Mutex::new(None);

struct Stopwatch;

impl<S: Subscriber + for<'a> LookupSpan<'a>> Layer<S> for Stopwatch {
    fn on_new_span(&self, span: &span::Attributes<'_>, _: &span::Id, _: Context<'_, S>) {
        let mut drawing = DRAWING.lock().unwrap();
        let drawing = drawing.get_or_insert_default();
        drawing.began.get_or_insert_with(Instant::now);
        span.record(&mut |field: &Field, value: &dyn std::fmt::Debug| {
            let count =
                if field.name() == "items" { &mut drawing.items } else { &mut drawing.draws };
            *count += format!("{value:?}").parse::<usize>().unwrap();
        });
    }

    fn on_close(&self, _: span::Id, _: Context<'_, S>) {
        if let Some(drawing) = &mut *DRAWING.lock().unwrap() {
            drawing.seconds = drawing.began.unwrap().elapsed().as_secs_f64();
        }
    }
}

fn ours(count: usize) -> f64 {
    let timed = filter_fn(|span| ["batch", "submit"].contains(&span.name()));
    tracing_subscriber::registry().with(Stopwatch).with(timed).init();
    let game = (0..TEXTURES).fold(play::game(), |game, index| {
        game.embed(&path(index), png(index)).preload::<Texture>(&path(index))
    });
    let (mut play, folder) = (Play::start(game, Swarm(count)), tempfile::tempdir().unwrap());
    play.resize(96, 54);
    let mut frame = || {
        let playing = method::seconds(|| play.step(1));
        play.screenshot(&folder.path().join("frame.png"));
        let Drawing { seconds, items, draws, .. } = DRAWING.lock().unwrap().take().unwrap();
        assert!(items > count * 99 / 100, "only {items} sprites reached the renderer");
        assert!(draws <= count.div_ceil(250_000), "they took {draws} draw calls");
        playing + seconds
    };
    (0..3).for_each(|_| _ = frame());
    method::median_of(frame)
}

fn path(texture: usize) -> String {
    format!("{texture}.png")
}

fn png(texture: usize) -> &'static [u8] {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, SIDE.into(), SIDE.into());
    encoder.set_color(png::ColorType::Rgba);
    let pixels = rgba(texture).repeat(usize::from(SIDE * SIDE));
    encoder.write_header().unwrap().write_image_data(&pixels).unwrap();
    file.leak()
}
