use std::sync::Arc;

use serde::{Deserialize, Serialize};

/// What the mouse pointer looks like over the game.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Cursor {
    /// The system's arrow.
    #[default]
    System,
    /// Nothing is shown. The pointer still moves and clicks.
    Hidden,
    /// An image. See [`Cursor::picture`].
    #[non_exhaustive]
    Picture {
        /// Its path in the asset folder.
        path: Arc<str>,
        /// The pixel that points, from the top left corner.
        hotspot: [u16; 2],
    },
}

impl Cursor {
    /// An image of at most 128 × 128 pixels from the asset folder, which points with its pixel at
    /// `x` and `y`. It is not scaled with the game.
    pub fn picture(path: &str, x: u16, y: u16) -> Self {
        Self::Picture { path: path.into(), hotspot: [x, y] }
    }
}
