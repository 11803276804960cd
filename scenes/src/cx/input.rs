use std::sync::{Arc, OnceLock};

use glam::Vec2;
use greenroom_protocol::{Button, Edges, InputState, PadAxis, Settings, Touch};

use crate::outbox::Outbox;

/// Keyboard, mouse, gamepad, touch and named actions. For a scene that gets no input, nothing is
/// held.
///
/// Inside `fixed_update`, exactly one step sees each press and release, however many steps its
/// frame has.
///
/// ```
/// # use greenroom::prelude::*;
/// # use serde::{Deserialize, Serialize};
/// # pollster::block_on(async {
/// #[derive(Serialize, Deserialize)]
/// struct Runner(f32);
///
/// impl Scene for Runner {
///     const NAME: &str = "runner";
///
///     fn update(&mut self, cx: &mut Cx) {
///         self.0 += cx.input.axis(Key::Left, "forward");
///     }
/// }
///
/// let game = Game::new("run").action("forward", [Key::Right, Key::D]);
/// let mut game = game.headless(Runner(0.0)).await?;
/// game.press(Key::D);
/// game.step(3).await?;
/// assert_eq!(game.with(|runner: &mut Runner, _| runner.0).await?, 3.0);
/// # Ok::<_, Error>(()) }).unwrap();
/// ```
pub struct Input {
    /// This frame's input, or None if the scene gets no input.
    pub(crate) frame: Option<Arc<InputState>>,
    /// The presses and releases that no fixed step has seen yet.
    pub(crate) unstepped_edges: Edges,
    /// During a fixed step, the presses and releases that the step sees.
    step_edges: Option<Edges>,
    /// Each player's own input. It is empty in a game of one player.
    pub(crate) players: Box<[Input]>,
    /// What `player` returns for a player that the game lacks.
    nobody: OnceLock<Box<Input>>,
    settings: Arc<Settings>,
    outbox: Outbox,
}

impl Input {
    /// The input of one player's own devices, where `cx.input` itself merges everyone's. Players
    /// count from 0, up to `Game::players`. Any other is a fault, and holds nothing.
    #[track_caller]
    pub fn player(&self, player: usize) -> &Self {
        let Some(message) = self.settings.unknown_player(player) else {
            return self.players.get(player).unwrap_or(self);
        };
        self.outbox.misuse(message);
        self.nobody
            .get_or_init(|| Box::new(Self::alone(self.settings.clone(), self.outbox.clone())))
    }

    /// Whether the button is held.
    #[track_caller]
    pub fn is_down(&self, button: impl Into<Button>) -> bool {
        self.is_in(button.into(), self.frame.as_ref().map(|frame| &frame.held))
    }

    /// Whether the button went down in this frame. Inside `fixed_update`, whether it went down
    /// since the last fixed step.
    #[track_caller]
    pub fn just_pressed(&self, button: impl Into<Button>) -> bool {
        self.is_in(button.into(), self.edges().map(|edges| &edges.pressed))
    }

    /// Whether the button came up in this frame. Inside `fixed_update`, whether it came up since
    /// the last fixed step.
    #[track_caller]
    pub fn just_released(&self, button: impl Into<Button>) -> bool {
        self.is_in(button.into(), self.edges().map(|edges| &edges.released))
    }

    /// -1 if only `negative` is held, 1 if only `positive` is held, and 0 for both or neither.
    #[track_caller]
    pub fn axis(&self, negative: impl Into<Button>, positive: impl Into<Button>) -> f32 {
        f32::from(self.is_down(positive)) - f32::from(self.is_down(negative))
    }

    /// Four directions as one vector, no longer than 1, with y down. A direction that is bound to a
    /// stick counts for as far as the stick is pushed.
    #[track_caller]
    pub fn vector(
        &self,
        left: impl Into<Button>,
        right: impl Into<Button>,
        up: impl Into<Button>,
        down: impl Into<Button>,
    ) -> Vec2 {
        let x = self.strength(right.into()) - self.strength(left.into());
        let y = self.strength(down.into()) - self.strength(up.into());
        Vec2::new(x, y).clamp_length_max(1.0)
    }

    /// The gamepad's left stick, outside its dead zone. Its length is at most 1, and y is down.
    pub fn left_stick(&self) -> Vec2 {
        Vec2::new(self.pad_axis(PadAxis::LeftX), self.pad_axis(PadAxis::LeftY))
    }

    /// The gamepad's right stick, outside its dead zone. Its length is at most 1, and y is down.
    pub fn right_stick(&self) -> Vec2 {
        Vec2::new(self.pad_axis(PadAxis::RightX), self.pad_axis(PadAxis::RightY))
    }

    /// One axis of a stick, or a trigger, outside its dead zone.
    pub fn pad_axis(&self, axis: PadAxis) -> f32 {
        self.frame.as_ref().map_or(0.0, |frame| frame.axes[axis as usize])
    }

    /// Where the pointer is on the screen, in logical pixels, if it is over the window.
    pub fn pointer(&self) -> Option<Vec2> {
        self.frame.as_ref()?.pointer
    }

    /// The fingers on the screen, in the order that they went down. A finger that goes down and
    /// lifts between two frames is listed for one frame.
    #[track_caller]
    pub fn touches(&self) -> &[Touch] {
        self.outbox.is_outside_match("read touches", "Read the pointer, which a finger moves too.");
        self.frame.as_ref().map_or(&[], |frame| &frame.touches)
    }

    /// How far the mouse moved in this frame, in the device's units. It works under pointer lock.
    pub fn motion(&self) -> Vec2 {
        self.frame.as_ref().map_or(Vec2::ZERO, |frame| frame.motion)
    }

    /// How many notches the wheel turned in this frame. Positive y is away from the player.
    pub fn wheel(&self) -> Vec2 {
        self.frame.as_ref().map_or(Vec2::ZERO, |frame| frame.wheel)
    }

    #[track_caller]
    fn strength(&self, button: Button) -> f32 {
        let listed =
            self.frame.iter().flat_map(|frame| &frame.strengths).filter(|it| it.0 == button);
        let largest = listed.map(|it| it.1).reduce(f32::max);
        largest.unwrap_or(self.is_down(button).into())
    }

    #[track_caller]
    fn is_in(&self, button: Button, buttons: Option<&Vec<Button>>) -> bool {
        if let Some(message) = self.settings.unreadable_button(&button) {
            self.outbox.misuse(message);
        }
        buttons.is_some_and(|buttons| buttons.contains(&button))
    }

    fn edges(&self) -> Option<&Edges> {
        self.step_edges.as_ref().or(self.frame.as_ref().map(|frame| &frame.edges))
    }

    pub(crate) fn new(settings: Arc<Settings>, outbox: Outbox) -> Self {
        let count = if settings.players() > 1 { settings.players() } else { 0 };
        let players = (0..count).map(|_| Self::alone(settings.clone(), outbox.clone())).collect();
        Self { players, ..Self::alone(settings, outbox) }
    }

    fn alone(settings: Arc<Settings>, outbox: Outbox) -> Self {
        Self {
            frame: None,
            unstepped_edges: Edges::default(),
            step_edges: None,
            players: Box::default(),
            nobody: OnceLock::new(),
            settings,
            outbox,
        }
    }

    /// Presses and releases are kept for the next fixed step only if `is_playing`, so that they do
    /// not pile up during a pause.
    pub(crate) fn begin_frame(&mut self, frame: Option<Arc<InputState>>, is_playing: bool) {
        if let Some(frame) = frame.as_ref().filter(|_| is_playing) {
            for (pending, new) in [
                (&mut self.unstepped_edges.pressed, &frame.edges.pressed),
                (&mut self.unstepped_edges.released, &frame.edges.released),
            ] {
                pending.retain(|button| !new.contains(button));
                pending.extend_from_slice(new);
            }
        }
        for (index, player) in self.players.iter_mut().enumerate() {
            let own = frame.as_ref().and_then(|frame| frame.players.get(index));
            player.begin_frame(own.cloned(), is_playing);
        }
        self.frame = frame;
    }

    pub(crate) fn begin_step(&mut self) {
        self.step_edges = Some(std::mem::take(&mut self.unstepped_edges));
        self.players.iter_mut().for_each(Self::begin_step);
    }

    pub(crate) fn end_step(&mut self) {
        self.step_edges = None;
        self.players.iter_mut().for_each(Self::end_step);
    }
}
