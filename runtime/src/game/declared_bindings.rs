//! Turning the actions that a game declares into a table for each player.

use std::sync::Arc;

use greenroom_protocol::{Button, Settings};

/// Each action as it was declared: for one player, or with None for all.
#[derive(Default)]
pub(super) struct DeclaredBindings(pub(super) Vec<(Option<usize>, Button, Vec<Button>)>);

impl DeclaredBindings {
    /// Fills in each player's table, once the number of players is known.
    pub(super) fn apply(self, settings: &mut Settings) -> Result<(), String> {
        for (only, action, buttons) in self.0 {
            only.and_then(|player| settings.unknown_player(player)).map_or(Ok(()), Err)?;
            for (player, table) in
                Arc::make_mut(&mut settings.defaults).bindings.iter_mut().enumerate()
            {
                let is_own = |button: &&Button| match only {
                    Some(only) => only == player,
                    None => player == 0 || matches!(button, Button::Pad(_)),
                };
                table
                    .entry(action.clone())
                    .or_default()
                    .extend(buttons.iter().filter(is_own).cloned());
            }
        }
        Ok(())
    }
}
