use std::sync::Arc;

use greenroom_protocol::{Button, GameRequest, PreferenceChange, Request, Settings, us_key_name};

use crate::outbox::RuntimeAccess;

/// Each player's buttons for the game's actions. Changes last between runs, and no load rewinds
/// them. Reads see the start of the frame, and changes apply at its end.
///
/// A player or an action that the game lacks is a fault, and the call does nothing.
///
/// ```
/// # use greenroom::{ButtonCaptured, prelude::*};
/// # use serde::{Deserialize, Serialize};
/// # pollster::block_on(async {
/// #[derive(Serialize, Deserialize)]
/// struct Controls;
///
/// impl Scene for Controls {
///     const NAME: &str = "controls";
///
///     fn wire(wire: &mut Wire<Self>) {
///         wire.on(|_, cx, it: &ButtonCaptured| cx.bindings.set(0, "jump", [it.button.clone()]));
///     }
///
///     fn view(&self, cx: &Cx, view: &mut View<Self>) {
///         let name = cx.bindings.name(cx.bindings.buttons(0, "jump")[0].clone());
///         view.button(format!("Jump: {name}"), |_, cx| cx.bindings.capture());
///     }
/// }
///
/// let mut game = Game::new("hop").action("jump", [Key::Space]).headless(Controls).await?;
/// game.click("Jump: Space").await?;
/// game.tap(Key::ShiftLeft).await?;
/// assert_eq!(game.texts(), ["Jump: Left Shift"]);
/// # Ok::<_, Error>(()) }).unwrap();
/// ```
pub struct Bindings {
    settings: Arc<Settings>,
    pub(crate) runtime: RuntimeAccess,
}

impl Bindings {
    /// The names of the game's actions, sorted.
    pub fn actions(&self) -> impl Iterator<Item = &str> {
        self.settings.actions().filter_map(Button::action)
    }

    /// The buttons that hold this action down for this player.
    #[track_caller]
    pub fn buttons(&self, player: usize, action: &str) -> &[Button] {
        let table = self.exists(player, action).then(|| &self.runtime.facts().preferences.bindings);
        table.and_then(|all| all.get(player)?.get(&action.into())).map_or(&[], Vec::as_slice)
    }

    /// Replaces the player's buttons for this action.
    #[track_caller]
    pub fn set(
        &mut self,
        player: usize,
        action: &str,
        buttons: impl IntoIterator<Item = impl Into<Button>>,
    ) {
        let buttons: Vec<Button> = buttons.into_iter().map(Into::into).collect();
        let problem = buttons.iter().find_map(Button::action).map(|other| {
            format!("cannot bind \"{action}\" to the action \"{other}\". Give keys, mouse or gamepad buttons.")
        });
        if self.exists(player, action) && self.runtime.outbox.is_fine(problem) {
            self.runtime.prefer(PreferenceChange::Bind(player, action.into(), buttons));
        }
    }

    /// Gives the player the game's own bindings again.
    #[track_caller]
    pub fn reset(&mut self, player: usize) {
        if self.runtime.outbox.is_fine(self.settings.unknown_player(player)) {
            self.runtime.prefer(PreferenceChange::ResetBindings(player));
        }
    }

    /// Each other player and action that shares a button with this one. Two players never share a
    /// gamepad's button, since each has a gamepad of their own.
    #[track_caller]
    pub fn clashes(&self, player: usize, action: &str) -> Vec<(usize, &str)> {
        let (own, mut found) = (self.buttons(player, action), Vec::new());
        for (other_player, table) in self.runtime.facts().preferences.bindings.iter().enumerate() {
            let is_shared = |it: &Button| {
                own.contains(it) && (other_player == player || !matches!(it, Button::Pad(_)))
            };
            let sharing = table.iter().filter(|(_, buttons)| buttons.iter().any(is_shared));
            found.extend(sharing.filter_map(|(other, _)| Some((other_player, other.action()?))));
        }
        found.retain(|&other| other != (player, action));
        found
    }

    /// Waits for the next press of a key, or of a mouse or gamepad button. No menu or scene sees
    /// that press or its release, and `ButtonCaptured` announces it. The wait ends with this scene.
    #[track_caller]
    pub fn capture(&mut self) {
        if self.runtime.outbox.may_use_machine("capture a press") {
            self.runtime.outbox.request(Request::Game(GameRequest::CapturePress(true)));
        }
    }

    /// Stops waiting for a press.
    pub fn cancel_capture(&mut self) {
        self.runtime.outbox.request(Request::Game(GameRequest::CapturePress(false)));
    }

    /// Whether some scene is waiting for a press.
    pub fn is_capturing(&self) -> bool {
        self.runtime.facts().captures_press
    }

    /// A button's name, to show to the player. A key has the name that it has on the player's
    /// layout, so [`Key::W`](greenroom_protocol::Key::W) is "Z" on a French keyboard.
    pub fn name(&self, button: impl Into<Button>) -> String {
        let button = button.into();
        let words = || in_words(&button.to_string());
        let Button::Key(key) = button else {
            return button.action().map_or_else(words, Into::into);
        };
        let on_layout = self.runtime.facts().preferences.key_names.get(&key).cloned();
        on_layout.or(us_key_name(key).map(Into::into)).unwrap_or_else(|| {
            let words = words();
            match words.split_once(' ') {
                Some((key, side @ ("Left" | "Right"))) => format!("{side} {key}"),
                _ => words,
            }
        })
    }

    #[track_caller]
    fn exists(&self, player: usize, action: &str) -> bool {
        let problem = self.settings.unknown_player(player);
        self.runtime
            .outbox
            .is_fine(problem.or_else(|| self.settings.unknown_action(&action.into())))
    }

    pub(crate) fn new(settings: Arc<Settings>, runtime: RuntimeAccess) -> Self {
        Self { settings, runtime }
    }
}

/// Turns `PageUp` into `Page Up`, and `Numpad1` into `Numpad 1`.
fn in_words(name: &str) -> String {
    let mut words = String::new();
    for letter in name.chars() {
        if !letter.is_lowercase() && words.ends_with(char::is_lowercase) {
            words.push(' ');
        }
        words.push(letter);
    }
    words
}
