use serde::{Deserialize, Serialize};

/// What a scene does to the scenes below it, and whether it takes input itself.
///
/// Start from a preset and change single flags: `Policy::MODAL.blocks_update(false)`.
///
/// ```
/// # use greenroom::prelude::*;
/// # use serde::{Deserialize, Serialize};
/// # pollster::block_on(async {
/// # #[derive(Serialize, Deserialize)] struct Level;
/// # impl Scene for Level { const NAME: &str = "level"; }
/// # #[derive(Serialize, Deserialize)] struct Inventory;
/// # impl Scene for Inventory { const NAME: &str = "inventory"; }
/// let mut game = Game::new("quest").headless(Level).await?;
/// let live_menu = Policy::MODAL.blocks_update(false);
/// game.with(move |_: &mut Level, cx| cx.stack.with_policy(live_menu).push(Inventory)).await?;
/// let level = &game.scenes()[0];
/// assert!(level.visible && !level.paused);
/// # Ok::<_, Error>(()) }).unwrap();
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Policy {
    /// Whether the scenes below are paused.
    pub blocks_update: bool,
    /// Whether input stops here.
    pub blocks_input: bool,
    /// Whether the scenes below are hidden.
    pub opaque: bool,
    /// Whether this scene gets input.
    pub receives_input: bool,
}

impl Policy {
    /// A level or a title: the scenes below are paused, hidden and get no input.
    pub const SCREEN: Self = Self::MODAL.opaque(true);
    /// A pause menu or a dialog: the scenes below are paused and get no input, but are drawn.
    pub const MODAL: Self = Self::ALONGSIDE.blocks_update(true).blocks_input(true);
    /// A HUD: it shares input with the scenes below, which go on.
    pub const ALONGSIDE: Self = Self::OVERLAY.receives_input(true);
    /// A view-only layer: it takes no input and changes nothing below.
    pub const OVERLAY: Self =
        Self { blocks_update: false, blocks_input: false, opaque: false, receives_input: false };

    /// Sets whether the scenes below are paused.
    pub const fn blocks_update(self, yes: bool) -> Self {
        Self { blocks_update: yes, ..self }
    }

    /// Sets whether input stops here.
    pub const fn blocks_input(self, yes: bool) -> Self {
        Self { blocks_input: yes, ..self }
    }

    /// Sets whether the scenes below are hidden.
    pub const fn opaque(self, yes: bool) -> Self {
        Self { opaque: yes, ..self }
    }

    /// Sets whether this scene gets input.
    pub const fn receives_input(self, yes: bool) -> Self {
        Self { receives_input: yes, ..self }
    }
}
