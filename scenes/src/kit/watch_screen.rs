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
///
/// ```
#[doc = in_a_scene!()]
/// fn enter(&mut self, cx: &mut Cx) {
///     cx.world.spawn((Transform::at(2000.0, 270.0), WatchScreen::margin(50.0)));
/// }
///
/// fn update(&mut self, cx: &mut Cx) {
///     let unseen = cx.world.iter::<&WatchScreen>().filter(|(_, it)| it.is_outside());
///     self.message = format!("{} unseen", unseen.count());
/// }
/// # }
/// # assert_eq!(level(&mut game).message, "1 unseen");
/// ```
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
///
/// ```
#[doc = in_a_scene!()]
/// fn wire(wire: &mut Wire<Self>) {
///     wire.on_entity(|_, cx, bullet, _: &LeftScreen| cx.world.destroy(bullet));
/// }
///
/// fn enter(&mut self, cx: &mut Cx) {
///     let flight = Body::kinematic().moving(vec2(900.0, 0.0));
///     cx.world.spawn((Transform::at(480.0, 270.0), flight, WatchScreen::default()));
/// }
/// # }
/// # assert_eq!(block_on(game.with(|_: &mut Level, cx| cx.world.len())).unwrap(), 0);
/// ```
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct LeftScreen;

/// Emitted on an entity with a [`WatchScreen`] when it comes into the camera's view.
///
/// ```
#[doc = in_a_scene!()]
/// fn wire(wire: &mut Wire<Self>) {
///     wire.on_entity(|level, _, _, _: &EnteredScreen| level.message = "Here it comes!".into());
/// }
///
/// fn enter(&mut self, cx: &mut Cx) {
///     let boss = cx.world.spawn((Transform::at(1200.0, 270.0), WatchScreen::default()));
///     cx.timers.tween(1.0).position(boss, vec2(1200.0, 270.0), vec2(800.0, 270.0));
/// }
/// # }
/// # assert_eq!(level(&mut game).message, "Here it comes!");
/// ```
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
    let mut is_inside = vec![false; watchers.len()];
    for view in cx.world_views() {
        let drawn = paint::extents(&view, |entity| cx.world.has::<WatchScreen>(entity));
        let screen = view.camera.viewport();
        for (&entity, is_inside) in watchers.iter().zip(&mut is_inside) {
            let bounds = drawn.get(&entity).copied().unwrap_or_else(|| {
                Rect::around(paint::screen_position(&view, entity).unwrap_or_default(), Vec2::ZERO)
            });
            let margin = cx.world.get::<WatchScreen>(entity).map_or(0.0, |watch| watch.margin);
            *is_inside |=
                bounds.overlaps(Rect::around(screen.center(), screen.size() + 2.0 * margin));
        }
    }
    for (entity, inside) in watchers.into_iter().zip(is_inside) {
        let Some(watch) = cx.world.get_mut::<WatchScreen>(entity) else { continue };
        if !watch.margin.is_finite() {
            cx.world.report(entity, "has a screen margin that is not finite. Give a finite one.");
            continue;
        }
        match (watch.inside.replace(inside), inside) {
            (Some(true), false) => cx.events.emit_on(entity, LeftScreen),
            (Some(false), true) => cx.events.emit_on(entity, EnteredScreen),
            _ => {}
        }
    }
}
