//! The methods of [`Game`] for players and their buttons.

use std::sync::Arc;

use greenroom_protocol::{BindingTable, Button, players::MOST_PLAYERS};

use super::Game;

/// Players and input.
impl Game {
    /// How many can play at once, from 1 to 8, each with their own `cx.input.player(i)`. The default
    /// is 1.
    pub fn players(mut self, count: usize) -> Self {
        let defaults = Arc::make_mut(&mut self.config.settings.defaults);
        defaults.bindings = vec![BindingTable::new(); count.clamp(1, MOST_PLAYERS)];
        let fits = (1..=MOST_PLAYERS).contains(&count);
        self.check(fits, || format!("the number of players is {count}. Give 1 to {MOST_PLAYERS}."))
    }

    /// Binds keys, mouse or gamepad buttons to a name, which then works wherever a button does:
    /// `.action("jump", Key::Space | Pad::South)`. A second call with the same name adds to it.
    ///
    /// Every player gets the gamepad buttons, on their own gamepad. The rest are the first player's.
    pub fn action(self, name: &str, buttons: impl IntoIterator<Item = impl Into<Button>>) -> Self {
        self.bind(None, name, buttons.into_iter().map(Into::into).collect())
    }

    /// As [`Game::action`], for one player only. It gives that player a part of the keyboard.
    pub fn player_action(
        self,
        player: usize,
        name: &str,
        buttons: impl IntoIterator<Item = impl Into<Button>>,
    ) -> Self {
        self.bind(Some(player), name, buttons.into_iter().map(Into::into).collect())
    }

    /// How far a gamepad's stick or trigger moves before it counts, up to 0.9. The default is 0.15.
    pub fn dead_zone(mut self, share: f32) -> Self {
        self.config.settings.dead_zone = share;
        let fits = (0.0..=0.9).contains(&share);
        self.check(fits, || format!("the dead zone is {share}. Give 0 to 0.9."))
    }

    fn bind(mut self, player: Option<usize>, name: &str, buttons: Vec<Button>) -> Self {
        let plain = buttons.iter().all(|button| button.action().is_none());
        self.bindings.0.push((player, name.into(), buttons));
        self.check(plain, || {
            format!("action \"{name}\" is bound to an action. Give keys, mouse or gamepad buttons.")
        })
    }
}
