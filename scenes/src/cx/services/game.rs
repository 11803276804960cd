use std::{fmt::Display, panic::Location};

use glam::Vec2;
use greenroom_protocol::{
    Cursor, Effects, GameRequest, PreferenceChange, Request, checked_effects,
};

use crate::outbox::RuntimeAccess;

/// The whole game. Reads see the start of the frame, and changes apply at its end.
///
/// ```
/// # use greenroom::prelude::*;
/// # use serde::{Deserialize, Serialize};
/// # pollster::block_on(async {
/// # #[derive(Serialize, Deserialize)] struct Level;
/// # impl Scene for Level { const NAME: &str = "level"; }
/// let mut game = Game::new("slow").headless(Level).await?;
/// game.with(|_: &mut Level, cx| cx.game.set_time_scale(0.5)).await?;
/// game.step(60).await?;
/// assert_eq!(game.with(|_: &mut Level, cx| cx.time.elapsed()).await?, 0.5);
/// # Ok::<_, Error>(()) }).unwrap();
/// ```
pub struct GameControl {
    pub(crate) size: Vec2,
    pub(crate) runtime: RuntimeAccess,
}

impl GameControl {
    /// Stops or restarts every scene's updates and timers. No `pause` or `resume` hook runs.
    ///
    /// Drawing, mail, UI, `while_paused` listeners and global scenes (with dt 0) go on.
    pub fn set_paused(&mut self, paused: bool) {
        self.send_request(GameRequest::SetPaused(paused));
    }

    /// Whether the whole game is paused.
    pub fn is_paused(&self) -> bool {
        self.runtime.facts().paused
    }

    /// Multiplies the time of every scene, present and future.
    #[track_caller]
    pub fn set_time_scale(&mut self, scale: f32) {
        if let Some(scale) = self.runtime.outbox.check_amount("the game's time scale", scale) {
            self.send_request(GameRequest::SetTimeScale(scale));
        }
    }

    /// The game-wide time scale.
    pub fn time_scale(&self) -> f32 {
        self.runtime.facts().time_scale
    }

    /// Sets whether the stack's scenes pause while the window is not focused.
    #[track_caller]
    pub fn set_pause_on_blur(&mut self, pause: bool) {
        if self.runtime.outbox.may_use_machine("pause when a window loses the focus") {
            self.send_request(GameRequest::SetPauseOnBlur(pause));
        }
    }

    /// Whether the stack's scenes pause while the window is not focused.
    pub fn pauses_on_blur(&self) -> bool {
        self.runtime.facts().pause_on_blur
    }

    /// Whether the window has the keyboard.
    pub fn is_focused(&self) -> bool {
        self.runtime.facts().focused
    }

    /// Whether the player is playing by touch: true from a touch of the screen until a key or a
    /// gamepad's button is pressed. On-screen sticks and buttons are shown only while it is true.
    pub fn uses_touch(&self) -> bool {
        self.runtime.facts().uses_touch
    }

    /// Hides the pointer and holds it in the window, for play by `cx.input.motion()`.
    ///
    /// Meanwhile there is no pointer position, so UI and entities are not hovered or clicked.
    #[track_caller]
    pub fn set_pointer_lock(&mut self, locked: bool) {
        if self.runtime.outbox.may_use_machine("lock the pointer") {
            self.send_request(GameRequest::SetPointerLock(locked));
        }
    }

    /// Whether the game has asked for pointer lock.
    pub fn is_pointer_locked(&self) -> bool {
        self.runtime.facts().pointer_locked
    }

    /// Applies effects to the whole screen, but for the debug overlay, until they are set again.
    #[track_caller]
    pub fn set_effects(&mut self, effects: Effects) {
        match checked_effects(effects) {
            Ok(effects) => self.send_request(GameRequest::SetEffects(effects)),
            Err(message) => self.runtime.outbox.misuse(message),
        }
    }

    /// The effects that are applied to the whole screen.
    pub fn effects(&self) -> Effects {
        self.runtime.facts().effects
    }

    /// Sets what the pointer looks like. It is saved with the game.
    #[track_caller]
    pub fn set_cursor(&mut self, cursor: Cursor) {
        if self.runtime.outbox.may_use_machine("set the cursor") {
            self.send_request(GameRequest::SetCursor(cursor));
        }
    }

    /// Fills the screen with the window, with no border, or goes back. It is the player's setting,
    /// so it lasts between runs and no load rewinds it.
    #[track_caller]
    pub fn set_fullscreen(&mut self, fullscreen: bool) {
        self.runtime.prefer(PreferenceChange::Fullscreen(fullscreen));
    }

    /// Whether the window fills the screen, or will as soon as the system lets it.
    pub fn is_fullscreen(&self) -> bool {
        self.runtime.facts().preferences.fullscreen
    }

    /// Sets whether a frame waits for the display before it is shown. It is the player's setting,
    /// so it lasts between runs and no load rewinds it.
    #[track_caller]
    pub fn set_vsync(&mut self, vsync: bool) {
        self.runtime.prefer(PreferenceChange::Vsync(vsync));
    }

    /// Whether a frame waits for the display before it is shown.
    pub fn has_vsync(&self) -> bool {
        self.runtime.facts().preferences.vsync
    }

    /// The screen's logical size. It changes only with `Scaling::Expand`.
    pub fn size(&self) -> Vec2 {
        self.size
    }

    /// The window's size in physical pixels.
    pub fn window_size(&self) -> Vec2 {
        self.runtime.facts().window.size.as_vec2()
    }

    /// The display's physical pixels per desktop pixel.
    pub fn dpi_scale(&self) -> f32 {
        self.runtime.facts().window.dpi_scale
    }

    /// Opens or closes the debug overlay, as F1 does. A game that has turned it off ignores this.
    #[track_caller]
    pub fn show_debug_overlay(&mut self, shown: bool) {
        if self.runtime.outbox.may_use_machine("open the debug overlay") {
            self.send_request(GameRequest::ShowDebugOverlay(shown));
        }
    }

    /// Shows a line on the debug overlay, and sends it to `tracing`.
    pub fn log(&mut self, line: impl Display) {
        self.send_request(GameRequest::Log(line.to_string()));
    }

    /// Takes the game back by this many real seconds from the start of this frame, or as far as
    /// `Game::history` has kept it. What this frame has done is undone too.
    ///
    /// Call it in every frame to play backwards: `cx.game.rewind(cx.time.real_dt())`.
    #[track_caller]
    pub fn rewind(&mut self, seconds: f32) {
        let outbox = &self.runtime.outbox;
        if outbox.is_outside_match("be rewound", "Check `cx.online.is_in_match()` first.")
            && let Some(time) = outbox.check_duration("the length of a rewind", seconds)
        {
            self.send_request(GameRequest::Rewind(time, Location::caller()));
        }
    }

    /// Makes the end of this frame the earliest moment that a rewind can reach, as at the start of a
    /// level.
    pub fn clear_history(&mut self) {
        self.send_request(GameRequest::ClearHistory);
    }

    /// Ends the game. Every scene exits first, from the top down. Inside an online match, it ends
    /// only the match, for everyone.
    pub fn quit(&mut self) {
        self.send_request(GameRequest::Quit);
    }

    fn send_request(&self, request: GameRequest) {
        self.runtime.outbox.request(Request::Game(request));
    }

    pub(crate) fn new(size: Vec2, runtime: RuntimeAccess) -> Self {
        Self { size, runtime }
    }
}
