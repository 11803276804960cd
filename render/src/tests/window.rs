use glam::uvec2;

use super::fake_window::{Failure, FakeWindow, NEVER};
use super::figures::{rect, sampler};
use super::*;
use crate::RenderEvent::{Died, Presented, Skipped, SurfaceLost};
use crate::present::surface::AcquireError;
use crate::present::thread::EVENT_CAPACITY;
use crate::{RenderError, RenderThread, Surface};

const SIZE: UVec2 = uvec2(340, 200);

fn scene() -> Frame {
    let mut scene = frame([320, 200], Color::NAVY, sampler());
    scene.layers.push(group(Effects::NONE.blur(6.0).opacity(0.3), scene.layers.clone()));
    scene
}

#[track_caller]
fn assert_shows_the_scene(window: &FakeWindow) {
    let event = window.show(&scene(), SIZE);
    assert!(matches!(event, Presented), "{event:?}");
    assert!(difference(&window.screen.take_shown(), &render_at(&scene(), SIZE)) <= 1);
}

/// Returns once the thread has taken a frame. It stays in the driver until the result is dropped.
fn stall(window: &FakeWindow) -> flume::Receiver<()> {
    let (meeting, stalled) = flume::bounded(0);
    window.screen.plan(Failure::Stall(meeting));
    window.thread.repaint();
    window.thread.submit(frame([8, 8], Color::BLACK, []), uvec2(8, 8));
    stalled.recv_timeout(NEVER).unwrap();
    stalled
}

const _: () = {
    const fn moves<T: Send>() {}
    const fn is_shared<T: Send + Sync>() {}
    moves::<(Offscreen, Surface)>();
    is_shared::<RenderThread>();
};

#[test]
fn a_window_survives_every_size() {
    let window = FakeWindow::open();
    assert_shows_the_scene(&window);
    assert!(matches!(window.show(&scene(), [0, 0]), Skipped));
    assert!(matches!(window.show(&scene(), [800, 0]), Skipped));
    assert!(matches!(window.show(&scene(), [1, 1]), Presented));

    let halves = frame([1000, 1], Color::BLUE, [rect([500.0, 0.0, 500.0, 1.0], Color::RED)]);
    assert!(matches!(window.show(&halves, [100_000, 200]), Presented));
    let image = window.screen.take_shown();
    let UVec2 { x: width, y: height } = image.size();
    assert_near(width as f32 / height as f32, 500.0, 0.05);
    let across = [0, width / 2 - 1, width / 2, width - 1].map(|x| image.pixel(x, height / 2));
    assert_eq!((across, image.pixel(0, 0)), ([BLUE, BLUE, RED, RED], BLACK));

    assert_shows_the_scene(&window);
}

#[test]
fn a_surface_that_offers_only_srgb_shows_the_same_colours() {
    assert_shows_the_scene(&FakeWindow::with_format(wgpu::TextureFormat::Rgba8UnormSrgb));
}

#[test]
fn a_surface_that_offers_only_ten_bits_keeps_a_groups_alpha() {
    let window = FakeWindow::with_format(wgpu::TextureFormat::Rgb10a2Unorm);
    let mut scene = frame([100, 100], Color::RED, [rect(SCREEN, Color::BLACK.alpha(0.1))]);
    scene.layers = vec![group(Effects::NONE.desaturation(1.0), scene.layers)];
    assert!(matches!(window.show(&scene, [8, 8]), Presented));
    let red = u32::from_le_bytes(window.screen.take_shown().pixel(4, 4)) & 1023;
    assert_near(red as f32, 0.9 * 1023.0, 0.01);
}

#[test]
fn a_surface_that_times_out_skips_one_frame() {
    let window = FakeWindow::open();
    window.screen.plan(Failure::Acquire(AcquireError::Busy));
    assert!(matches!(window.show(&scene(), SIZE), Skipped));
    assert_shows_the_scene(&window);
}

#[test]
fn an_outdated_surface_is_configured_again_within_the_frame() {
    let window = FakeWindow::open();
    window.screen.plan(Failure::Acquire(AcquireError::Outdated));
    assert_shows_the_scene(&window);
}

#[test]
fn after_losing_the_surface_or_the_device_a_new_surface_brings_the_picture_back() {
    let window = FakeWindow::open();
    for failure in [Failure::Acquire(AcquireError::Lost), Failure::DeviceLoss] {
        window.screen.plan(failure);
        let event = window.show(&scene(), SIZE);
        assert!(matches!(event, SurfaceLost), "{event:?}");
        assert_eq!(window.screen.surfaces_alive(), 0);
        assert!(matches!(window.show(&scene(), SIZE), Skipped));
        window.thread.replace_surface(window.screen.surface());
        assert_shows_the_scene(&window);
    }
}

#[test]
fn losing_every_new_surface_ends_the_thread() {
    let window = FakeWindow::open();
    let death = (0..100).find_map(|_| {
        window.screen.plan(Failure::Acquire(AcquireError::Lost));
        window.thread.replace_surface(window.screen.surface());
        Some(window.show(&scene(), SIZE)).filter(|event| !matches!(event, SurfaceLost))
    });
    assert!(matches!(death, Some(Died(RenderError::Surface(_)))), "{death:?}");
}

#[test]
fn while_the_thread_is_busy_only_the_newest_frame_is_kept() {
    let window = FakeWindow::open();
    let stalled = stall(&window);
    let older = frame([8, 8], Color::BLUE, []);
    for _ in 0..1000 {
        window.thread.submit(older.clone(), uvec2(8, 8));
    }
    window.thread.submit(frame([8, 8], Color::RED, []), uvec2(8, 8));
    assert_eq!(holders(&older.layers[0]), 1);
    drop(stalled);
    assert!(matches!([window.next_event(), window.next_event()], [Presented, Presented]));
    assert_eq!(window.screen.take_shown().pixel(4, 4), RED);
}

#[test]
fn a_panic_on_the_thread_is_reported_even_behind_unread_events() {
    let window = FakeWindow::open();
    for _ in 1..EVENT_CAPACITY {
        drop(stall(&window));
    }
    let last = stall(&window);
    window.screen.plan(Failure::Panic);
    window.thread.submit(scene(), SIZE);
    drop(last);
    assert!((0..EVENT_CAPACITY).all(|_| matches!(window.next_event(), Presented)));
    let Died(error) = window.next_event() else { panic!("the thread lived") };
    assert!(error.to_string().contains("the driver fell over"), "{error}");
    window.thread.submit(scene(), SIZE);
}

#[test]
fn dropping_the_handle_stops_a_thread_whose_events_went_unread() {
    let window = FakeWindow::open();
    for _ in 0..=EVENT_CAPACITY {
        drop(stall(&window));
    }
    drop(window.thread);
    assert_eq!(window.screen.surfaces_alive(), 0);
}

#[test]
fn dropping_the_handle_leaves_a_stuck_thread_behind() {
    let window = FakeWindow::open();
    let stalled = stall(&window);
    let events = window.thread.events().clone();
    drop(window.thread);
    assert_eq!(window.screen.surfaces_alive(), 1);
    // The process must not exit while the thread is in the driver.
    drop(stalled);
    while events.recv_timeout(NEVER).is_ok() {}
}

#[test]
fn an_unchanged_frame_is_presented_again_only_when_the_window_needs_it() {
    let (window, scene) = (FakeWindow::open(), scene());
    let presents = |frame: &Frame, size: UVec2| {
        (0..3).filter(|_| matches!(window.show(frame, size), Presented)).count()
    };
    assert_eq!((presents(&scene, SIZE), presents(&scene, SIZE)), (1, 0));
    window.thread.repaint();
    assert_eq!(presents(&scene, SIZE), 1);
    assert_eq!((presents(&scene, SIZE / 2), presents(&scene, SIZE)), (1, 1));
    window.thread.replace_surface(window.screen.surface());
    assert_eq!(presents(&scene, SIZE), 1);
    window.thread.set_hidden(true);
    assert_eq!(presents(&self::scene(), SIZE), 0);
    window.thread.set_hidden(false);
    window.screen.plan(Failure::Acquire(AcquireError::Busy));
    assert_eq!(presents(&scene, SIZE), 1);

    let faded = |opacity| {
        let fill = picture([rect(SCREEN, Color::RED)]);
        Frame { layers: vec![group(Effects::NONE.opacity(opacity), [fill])], ..scene.clone() }
    };
    assert_eq!([0.5, 0.5, 0.6].map(|opacity| presents(&faded(opacity), SIZE)), [1, 0, 1]);
}

#[test]
fn losing_the_device_under_a_large_picture_is_no_panic() {
    let window = FakeWindow::open();
    for frames_before in [0, 2] {
        for _ in 0..frames_before {
            assert!(matches!(window.show(&frames::mosaic(0).0, [8, 8]), Presented));
        }
        window.screen.plan(Failure::DeviceLoss);
        let event = window.show(&frames::mosaic(0).0, [8, 8]);
        assert!(matches!(event, SurfaceLost), "{event:?}");
        window.thread.replace_surface(window.screen.surface());
    }
}
