use glam::{Affine2, Vec2, vec2};
use greenroom_protocol::{Rect, Ticks};
use hecs::Entity;
use serde::{Deserialize, Serialize};

use crate::outbox::Outbox;

/// What part of the scene's world is on screen. At first, world and screen are the same.
///
/// ```
#[doc = in_a_hook!()]
/// cx.camera.set_position(vec2(1000.0, 0.0));
/// cx.camera.set_zoom(2.0);
/// assert_eq!(cx.camera.to_screen(vec2(1010.0, 0.0)), vec2(500.0, 270.0));
/// # });
/// ```
pub struct Camera {
    pub(crate) state: CameraState,
    pub(crate) screen: Vec2,
    /// Whether what it shows is cut to its viewport, as in a split screen.
    pub(crate) clips: bool,
    /// `following` and `has_reached_target` from before the last `follow`, which is undone if its
    /// entity turns out to be dead.
    follow_before_last_call: (Option<Entity>, bool),
    outbox: Outbox,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct CameraState {
    position: Vec2,
    zoom: f32,
    rotation: f32,
    following: Option<Entity>,
    /// False until the camera first moves to the followed entity. That move is a jump, with no lag.
    #[serde(rename = "arrived")]
    has_reached_target: bool,
    follow_lag: f32,
    bounds: Option<Rect>,
    shake: Option<Shake>,
    #[serde(default)]
    viewport: Option<Rect>,
    /// The player whose machine shows it in an online match. With None, every machine does.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) player: Option<usize>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Shake {
    pixels: f32,
    left: Ticks,
    length: Ticks,
}

impl Shake {
    fn strength(self) -> f32 {
        self.pixels * self.left.share_of(self.length)
    }

    /// Two unrelated frequencies look random, and do not use up the scene's random numbers.
    fn offset(self) -> Vec2 {
        let time = self.left.secs_f32();
        vec2(libm::sinf(time * 97.0), libm::cosf(time * 131.0)) * self.strength()
    }
}

impl Camera {
    /// The point of the world that is at the viewport's centre, shake aside.
    pub fn position(&self) -> Vec2 {
        let CameraState { position, bounds, zoom, rotation, .. } = self.state;
        let Some(bounds) = bounds else { return position };
        let (turn, half) = (Vec2::from_angle(rotation).abs(), self.viewport().size() / 2.0 / zoom);
        let reach = vec2(half.dot(turn), half.dot(vec2(turn.y, turn.x)));
        let slack = (bounds.size() / 2.0 - reach).max(Vec2::ZERO);
        position.max(bounds.center() - slack).min(bounds.center() + slack)
    }

    /// Looks at this point, and stops following.
    #[track_caller]
    pub fn set_position(&mut self, position: Vec2) {
        if self.outbox.check_finite("the camera's position", position) {
            self.state.position = position;
            self.state.following = None;
        }
    }

    /// Screen pixels per world pixel.
    pub fn zoom(&self) -> f32 {
        self.state.zoom
    }

    /// Sets the zoom, which must be above zero. 2 shows everything twice as large.
    #[track_caller]
    pub fn set_zoom(&mut self, zoom: f32) {
        if zoom.is_normal() && zoom > 0.0 {
            self.state.zoom = zoom;
        } else {
            self.outbox.misuse(format!("the camera's zoom is {zoom}. Give a number above 0."));
        }
    }

    /// The camera's clockwise rotation, in radians.
    pub fn rotation(&self) -> f32 {
        self.state.rotation
    }

    /// Turns the camera clockwise, so the world seems to turn the other way.
    #[track_caller]
    pub fn set_rotation(&mut self, radians: f32) {
        if radians.is_finite() {
            self.state.rotation = radians;
        } else {
            self.outbox
                .misuse(format!("the camera's rotation is {radians}. Give a finite number."));
        }
    }

    /// Jumps to the entity and keeps it in the centre, until it dies or the position is set.
    #[track_caller]
    pub fn follow(&mut self, entity: Entity) {
        self.outbox.require_alive(entity, "follow");
        self.follow_before_last_call = (self.state.following, self.state.has_reached_target);
        self.state.has_reached_target &= self.state.following == Some(entity);
        self.state.following = Some(entity);
    }

    /// Makes following smooth: in this many seconds the camera closes about two thirds of the gap.
    #[track_caller]
    pub fn set_follow_lag(&mut self, seconds: f32) {
        let lag = self.outbox.check_amount("the camera's lag", seconds);
        self.state.follow_lag = lag.unwrap_or(self.state.follow_lag);
    }

    /// Keeps the view inside this part of the world, or lifts that limit with `None`. A part that
    /// is smaller than the view is centred.
    ///
    /// A [shake](Self::shake) is added afterwards, so that it is felt at the level's edge too. It
    /// shows as many pixels of what lies outside as it is strong.
    #[track_caller]
    pub fn set_bounds(&mut self, bounds: impl Into<Option<Rect>>) {
        let bounds = bounds.into();
        if self
            .outbox
            .check_finite("the size of the camera's bounds", bounds.unwrap_or_default().size())
        {
            self.state.bounds = bounds;
        }
    }

    /// The part of the screen that the camera is centred in and that UI is anchored to.
    pub fn viewport(&self) -> Rect {
        self.state.viewport.unwrap_or(self.screen())
    }

    /// Sets the viewport, which is the whole screen by default. One of `cx.cameras` is cut to it.
    /// To give a whole scene a part of the screen, use it together with `cx.effects.scene.clip`.
    #[track_caller]
    pub fn set_viewport(&mut self, viewport: Rect) {
        if self.outbox.check_finite("the size of the camera's viewport", viewport.size()) {
            self.state.viewport = Some(viewport);
        }
    }

    /// Shakes by up to this many pixels, fading out. It counts real time, so it goes on in a hitstop.
    ///
    /// The camera's [bounds](Self::set_bounds) do not limit it.
    #[track_caller]
    pub fn shake(&mut self, pixels: f32, real_seconds: f32) {
        let pixels = self.outbox.check_amount("a shake's strength", pixels);
        let length = self.outbox.check_duration("a shake's duration", real_seconds);
        if let Some((pixels, length)) = pixels.zip(length)
            && length > Ticks::ZERO
            && self.state.shake.is_none_or(|shake| shake.strength() <= pixels)
        {
            self.state.shake = Some(Shake { pixels, left: length, length });
        }
    }

    /// The point of the world that is drawn at this point of the screen.
    pub fn to_world(&self, screen: Vec2) -> Vec2 {
        self.world_to_screen().inverse().transform_point2(screen)
    }

    /// Where on the screen this point of the world is drawn.
    pub fn to_screen(&self, world: Vec2) -> Vec2 {
        self.world_to_screen().transform_point2(world)
    }

    pub(crate) fn new(screen: Vec2, outbox: Outbox) -> Self {
        let state = CameraState {
            position: screen / 2.0,
            zoom: 1.0,
            rotation: 0.0,
            following: None,
            has_reached_target: false,
            follow_lag: 0.0,
            bounds: None,
            shake: None,
            viewport: None,
            player: None,
        };
        Self { state, screen, clips: false, follow_before_last_call: (None, false), outbox }
    }

    pub(crate) fn screen(&self) -> Rect {
        Rect { min: Vec2::ZERO, max: self.screen }
    }

    pub(crate) fn world_to_screen(&self) -> Affine2 {
        let CameraState { zoom, rotation, shake, .. } = self.state;
        let center = self.viewport().center() + shake.map_or(Vec2::ZERO, Shake::offset);
        Affine2::from_scale_angle_translation(Vec2::splat(zoom), -rotation, center)
            * Affine2::from_translation(-self.position())
    }

    pub(crate) fn following(&self) -> Option<Entity> {
        self.state.following
    }

    /// The entity that it follows with no lag, and that therefore stands still on the screen.
    pub(crate) fn locked_on(&self) -> Option<Entity> {
        self.state.following.filter(|_| self.state.follow_lag == 0.0)
    }

    /// Moves toward where the followed entity is drawn, for `dt` seconds of the scene's time.
    pub(crate) fn move_toward(&mut self, target: Vec2, dt: f32) {
        let from = self.position();
        let state = &mut self.state;
        let lags = state.has_reached_target && state.follow_lag > 0.0;
        let gap_left = if lags { libm::expf(-dt / state.follow_lag) } else { 0.0 };
        state.position = target + (from - target) * gap_left;
        state.has_reached_target = true;
    }

    pub(crate) fn advance_shake(&mut self, real: Ticks) {
        let aged = self.state.shake.map(|shake| Shake { left: shake.left - real, ..shake });
        self.state.shake = aged.filter(|shake| shake.left > Ticks::ZERO);
    }

    /// Undoes the last `follow` if it named this entity, which turned out to be dead.
    pub(crate) fn undo_follow(&mut self, entity: Entity) {
        if self.state.following == Some(entity) {
            (self.state.following, self.state.has_reached_target) = self.follow_before_last_call;
        }
    }

    pub(crate) fn remove_entity(&mut self, entity: Entity) {
        self.state.following.take_if(|following| *following == entity);
    }
}
