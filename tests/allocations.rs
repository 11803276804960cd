//! Checks that a steady frame allocates nothing per entity, and that long music takes little memory.
//!
//! The counters cover the whole process, so this file is a test program of its own, whose tests take
//! turns.

use std::{
    alloc::{GlobalAlloc, Layout, System},
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
};

use greenroom::prelude::*;
use serde::{Deserialize, Serialize};

static ALLOCATIONS: AtomicUsize = AtomicUsize::new(0);
static BYTES: AtomicUsize = AtomicUsize::new(0);
static PEAK_BYTES: AtomicUsize = AtomicUsize::new(0);
static TURN: tokio::sync::Mutex<()> = tokio::sync::Mutex::const_new(());

struct CountingAllocator;

#[global_allocator]
static ALLOCATOR: CountingAllocator = CountingAllocator;

// SAFETY: every call is forwarded to `System`. The default `realloc` and `alloc_zeroed` go through
// `alloc`.
#[expect(unsafe_code, reason = "an allocator is an unsafe trait")]
unsafe impl GlobalAlloc for CountingAllocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.fetch_add(1, Relaxed);
        PEAK_BYTES.fetch_max(BYTES.fetch_add(layout.size(), Relaxed) + layout.size(), Relaxed);
        // SAFETY: the caller upholds the contract of `GlobalAlloc`, which is also `System`'s.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        BYTES.fetch_sub(layout.size(), Relaxed);
        // SAFETY: the caller upholds the contract of `GlobalAlloc`, which is also `System`'s.
        unsafe { System.dealloc(memory, layout) }
    }
}

#[derive(Serialize, Deserialize)]
struct Crowd;

#[derive(Clone, Serialize, Deserialize)]
struct Spinner;

/// Allocates in every update, to prove that the counter notices.
#[derive(Clone, Serialize, Deserialize)]
struct Spendthrift;

#[derive(Serialize, Deserialize)]
struct Ring;

impl Behaviour for Spinner {
    fn update(&mut self, cx: &mut Cx, me: Entity) {
        cx.world.get_mut::<Transform>(me).unwrap().rotation += cx.time.dt();
    }
}

impl Behaviour for Spendthrift {
    fn update(&mut self, _: &mut Cx, me: Entity) {
        std::hint::black_box(Box::new(me));
    }
}

impl Scene for Crowd {
    const NAME: &str = "crowd";

    fn wire(wire: &mut Wire<Self>) {
        wire.behaviour::<Spinner>();
        wire.behaviour::<Spendthrift>();
    }

    fn update(&mut self, cx: &mut Cx) {
        for (row, transform) in cx.world.each::<Without<&mut Transform, &Body>>() {
            transform.pos.x += row.dt();
        }
    }
}

/// Adds the components of one kind of entity to an entity that is a moving circle.
type Setup = fn(&mut Cx, Entity);

const KINDS: &[(&str, Setup)] = &[
    ("shapes", |_, _| ()),
    ("behaviours", |cx, entity| cx.world.insert(entity, Spinner)),
    ("texts", |cx, entity| cx.world.insert(entity, Text::new("hello"))),
    ("animated sprites", |cx, entity| {
        cx.world.insert(entity, Sprite::new(cx.assets.texture("dot.png")).sheet(1.0, 1.0));
        cx.world.insert(entity, Animation::new([0, 1], 30.0));
    }),
    ("emitters", |cx, entity| cx.world.insert(entity, Emitter::new(60.0).lifetime(0.05, 0.05))),
    ("screen watchers", |cx, entity| cx.world.insert(entity, WatchScreen::default())),
    ("paused entities", |cx, entity| cx.world.set_paused(entity, true)),
    ("slowed entities", |cx, entity| cx.world.set_time_scale(entity, 0.5)),
    ("waiting timers", |cx, entity| _ = cx.timers.timer().on(entity).after(100.0, Ring)),
    ("tweens", |cx, entity| _ = cx.timers.tween(100.0).opacity(entity, 1.0, 0.5)),
    ("families", |cx, entity| {
        let child = cx.world.spawn((Transform::default(), Shape::circle(1.0), Spinner));
        cx.world.set_parent(child, entity);
    }),
    ("dynamic bodies", |cx, entity| add_moving_body(cx, entity, Body::dynamic())),
    ("kinematic bodies", |cx, entity| add_moving_body(cx, entity, Body::kinematic())),
    ("bodies with parts", |cx, entity| {
        add_moving_body(cx, entity, Body::dynamic());
        let part = cx.world.spawn((Transform::at(0.0, 6.0), Collider::circle(1.0)));
        cx.world.set_parent(part, entity);
    }),
];

fn add_moving_body(cx: &mut Cx, entity: Entity, body: Body) {
    cx.world.insert(entity, body.gravity_scale(0.0).moving(vec2(5.0, 0.0)));
    cx.world.insert(entity, Collider::circle(1.0));
}

fn two_pixel_png() -> &'static [u8] {
    let mut file = Vec::new();
    png::Encoder::new(&mut file, 2, 1).write_header().unwrap().write_image_data(&[0, 255]).unwrap();
    file.leak()
}

async fn allocations_per_frame(count: u16, setup: Setup) -> Result<usize, Error> {
    let game = Game::new("crowd").workers(1).embed("dot.png", two_pixel_png());
    let mut game = game.preload::<Texture>("dot.png").headless(Crowd).await?;
    game.with(move |_: &mut Crowd, cx| {
        for index in 0..count {
            let at = Transform::at(f32::from(index % 40) * 20.0, f32::from(index / 40) * 20.0);
            let entity = cx.world.spawn((at, Shape::circle(2.0)));
            setup(cx, entity);
        }
    })
    .await?;
    game.step(8).await?;
    let before = ALLOCATIONS.load(Relaxed);
    game.step(4).await?;
    Ok((ALLOCATIONS.load(Relaxed) - before) / 4)
}

/// Returns how many more allocations a frame makes with 1,000 entities than with 500.
async fn extra_allocations(setup: Setup) -> Result<usize, Error> {
    Ok(allocations_per_frame(1_000, setup)
        .await?
        .saturating_sub(allocations_per_frame(500, setup).await?))
}

#[tokio::test]
async fn a_steady_frame_allocates_nothing_per_entity() -> Result<(), Error> {
    let _turn = TURN.lock().await;
    let wasted = extra_allocations(|cx, entity| cx.world.insert(entity, Spendthrift)).await?;
    assert!(wasted >= 490, "the counter saw only {wasted} of 500 boxes");

    let mut wasteful = Vec::new();
    for &(kind, setup) in KINDS {
        // Each `Vec` that a frame fills may double its capacity once more, so a few more
        // allocations are allowed. A `BTreeMap`, with a node for every eleven entities, would
        // exceed the allowance.
        let more = extra_allocations(setup).await?;
        wasteful.extend((more > 25).then_some((kind, more)));
    }
    assert!(wasteful.is_empty(), "500 more of these cost more allocations a frame: {wasteful:?}");
    Ok(())
}

#[cfg(feature = "sound")]
#[tokio::test]
async fn ten_minutes_of_music_take_little_beyond_their_file() -> Result<(), Error> {
    let _turn = TURN.lock().await;
    let file = include_bytes!("suite/sound/samples/no-length.mp3").repeat(1_100).leak();
    let before = BYTES.load(Relaxed);
    PEAK_BYTES.store(before, Relaxed);
    let game = Game::new("music").embed("long.mp3", file).preload::<Sound>("long.mp3");
    let mut game = game.capture_sound().headless(Crowd).await?;
    game.with(|_: &mut Crowd, cx| cx.audio.pitch(16.0).music(&cx.assets.sound("long.mp3"))).await?;
    // These frames play more than a minute of it, whose samples alone would take over 4 MB.
    for _ in 0..25 {
        game.step(10).await?;
        assert!(game.take_samples().await?.iter().any(|frame| frame[0] > 0.3));
    }
    let grown = PEAK_BYTES.load(Relaxed) - before;
    assert!(grown < 2_000_000, "it took {grown} bytes");
    Ok(())
}
