//! Events for an entity that leaves or enters the camera's view.

use glam::Vec2;
use greenroom_protocol::Rect;
use hecs::Entity;
use serde::{Deserialize, Serialize};

use crate::{cx::Cx, paint};

/// Add this to an entity to have [`LeftScreen`] and [`EnteredScreen`] emitted on it.
///
/// An entity is on the screen while any part of what it draws is. For one that draws nothing, its
/// position decides. Spawning it emits neither event.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct WatchScreen {
    margin: f32,
    /// Whether the entity was on the screen at the last check. It is `None` before the first.
    inside: Option<bool>,
}

impl WatchScreen {
    /// Counts this many pixels around the screen as part of it.
    pub const fn margin(pixels: f32) -> Self {
        Self { margin: pixels, inside: None }
    }

    /// Whether the entity was off the screen at the end of the last frame.
    pub fn is_outside(&self) -> bool {
        self.inside == Some(false)
    }
}

/// Emitted on an entity with a [`WatchScreen`] when it leaves the camera's view.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct LeftScreen;

/// Emitted on an entity with a [`WatchScreen`] when it comes into the camera's view.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct EnteredScreen;

pub(crate) fn watch_screen(cx: &mut Cx) {
    if !cx.world.may_contain::<WatchScreen>() {
        return;
    }
    let watchers: Vec<Entity> = cx.world.iter::<&WatchScreen>().map(|(id, _)| id).collect();
    if watchers.is_empty() {
        return;
    }
    let drawn = paint::extents(&cx.draw_context(), |entity| cx.world.has::<WatchScreen>(entity));
    for entity in watchers {
        let bounds = drawn.get(&entity).copied().unwrap_or_else(|| {
            Rect::around(
                paint::screen_position(&cx.draw_context(), entity).unwrap_or_default(),
                Vec2::ZERO,
            )
        });
        let screen = cx.camera.viewport();
        let Some(watch) = cx.world.get_mut::<WatchScreen>(entity) else { continue };
        if !watch.margin.is_finite() {
            cx.world.report(entity, "has a screen margin that is not finite. Give a finite one.");
            continue;
        }
        let inside =
            bounds.overlaps(Rect::around(screen.center(), screen.size() + 2.0 * watch.margin));
        match (watch.inside.replace(inside), inside) {
            (Some(true), false) => cx.events.emit_on(entity, LeftScreen),
            (Some(false), true) => cx.events.emit_on(entity, EnteredScreen),
            _ => {}
        }
    }
}
