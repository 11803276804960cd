//! A steady frame allocates nothing per entity. It has a process of its own, and so only one test.

use std::{
    alloc::{GlobalAlloc, Layout, System},
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
};

use greenroom::prelude::*;
use serde::{Deserialize, Serialize};

static ALLOCATIONS: AtomicUsize = AtomicUsize::new(0);

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

// SAFETY: it passes every call on. The default `realloc` and `alloc_zeroed` go through `alloc`.
#[expect(unsafe_code, reason = "an allocator is an unsafe trait")]
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.fetch_add(1, Relaxed);
        // SAFETY: the caller's promise.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        // SAFETY: the caller's promise.
        unsafe { System.dealloc(memory, layout) }
    }
}

#[derive(Serialize, Deserialize)]
struct Crowd;

#[derive(Clone, Serialize, Deserialize)]
struct Spinner;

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

/// Makes one kind of entity out of a moving circle.
type Dress = fn(&mut Cx, Entity);

const KINDS: &[(&str, Dress)] = &[
    ("shapes", |_, _| ()),
    ("behaviours", |cx, it| cx.world.insert(it, Spinner)),
    ("texts", |cx, it| cx.world.insert(it, Text::new("hello"))),
    ("animated sprites", |cx, it| {
        cx.world.insert(it, Sprite::new(cx.assets.texture("dot.png")).sheet(1.0, 1.0));
        cx.world.insert(it, Animation::new([0, 1], 30.0));
    }),
    ("emitters", |cx, it| cx.world.insert(it, Emitter::new(60.0).lifetime(0.05, 0.05))),
    ("screen watchers", |cx, it| cx.world.insert(it, WatchScreen::default())),
    ("paused entities", |cx, it| cx.world.set_paused(it, true)),
    ("slowed entities", |cx, it| cx.world.set_time_scale(it, 0.5)),
    ("waiting timers", |cx, it| _ = cx.timers.timer().on(it).after(100.0, Ring)),
    ("tweens", |cx, it| _ = cx.timers.tween(100.0).opacity(it, 1.0, 0.5)),
    ("families", |cx, it| {
        let child = cx.world.spawn((Transform::default(), Shape::circle(1.0), Spinner));
        cx.world.set_parent(child, it);
    }),
    ("dynamic bodies", |cx, it| glide(cx, it, Body::dynamic())),
    ("kinematic bodies", |cx, it| glide(cx, it, Body::kinematic())),
    ("bodies with parts", |cx, it| {
        glide(cx, it, Body::dynamic());
        let part = cx.world.spawn((Transform::at(0.0, 6.0), Collider::circle(1.0)));
        cx.world.set_parent(part, it);
    }),
];

fn glide(cx: &mut Cx, entity: Entity, body: Body) {
    cx.world.insert(entity, body.gravity_scale(0.0).moving(vec2(5.0, 0.0)));
    cx.world.insert(entity, Collider::circle(1.0));
}

fn two_pixels() -> &'static [u8] {
    let mut file = Vec::new();
    png::Encoder::new(&mut file, 2, 1).write_header().unwrap().write_image_data(&[0, 255]).unwrap();
    file.leak()
}

async fn per_frame(count: u16, dress: Dress) -> Result<usize, Error> {
    let game = Game::new("crowd").workers(1).embed("dot.png", two_pixels());
    let mut game = game.preload::<Texture>("dot.png").headless(Crowd).await?;
    game.with(move |_: &mut Crowd, cx| {
        for index in 0..count {
            let at = Transform::at(f32::from(index % 40) * 20.0, f32::from(index / 40) * 20.0);
            let entity = cx.world.spawn((at, Shape::circle(2.0)));
            dress(cx, entity);
        }
    })
    .await?;
    game.step(8).await?;
    let before = ALLOCATIONS.load(Relaxed);
    game.step(4).await?;
    Ok((ALLOCATIONS.load(Relaxed) - before) / 4)
}

/// How many more allocations a frame makes for a thousand entities than for half as many.
async fn growth(dress: Dress) -> Result<usize, Error> {
    Ok(per_frame(1_000, dress).await?.saturating_sub(per_frame(500, dress).await?))
}

#[tokio::test]
async fn a_steady_frame_allocates_nothing_per_entity() -> Result<(), Error> {
    let wasted = growth(|cx, it| cx.world.insert(it, Spendthrift)).await?;
    assert!(wasted >= 490, "the counter saw only {wasted} of 500 boxes");

    let mut wasteful = Vec::new();
    for &(kind, dress) in KINDS {
        // Each of a frame's lists may double once more. A tree would take a node for every eleven.
        let more = growth(dress).await?;
        wasteful.extend((more > 25).then_some((kind, more)));
    }
    assert!(wasteful.is_empty(), "500 more of these cost more allocations a frame: {wasteful:?}");
    Ok(())
}
