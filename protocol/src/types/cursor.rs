use std::sync::Arc;

use serde::{Deserialize, Serialize};

/// What the mouse pointer looks like over the game.
///
/// ```
#[doc = in_a_test!()]
/// # let game = Game::new("aim").asset_dir("../examples/assets");
/// let mut game = game.cursor(Cursor::picture("icon.png", 32, 32)).headless(Level).await?;
///
/// // For a cutscene:
/// game.with(|_: &mut Level, cx| cx.game.set_cursor(Cursor::Hidden)).await?;
/// assert!(game.take_warnings().is_empty());
/// # Ok::<_, Error>(()) }).unwrap();
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Cursor {
    /// The system's arrow.
    #[default]
    System,
    /// Nothing is shown. The pointer still moves and clicks.
    Hidden,
    /// From [`Cursor::picture`].
    #[non_exhaustive]
    Picture(CursorPicture),
}

/// What a [`Cursor::Picture`] holds, which games cannot see.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CursorPicture {
    path: Arc<str>,
    hotspot: [u32; 2],
}

impl Cursor {
    /// An image of at most 128 × 128 pixels from the asset folder, which points with its pixel at
    /// `x` and `y`. It is not scaled with the game.
    pub fn picture(path: &str, x: u32, y: u32) -> Self {
        Self::Picture(CursorPicture { path: path.into(), hotspot: [x, y] })
    }
}

/// The path of the cursor's image, if it has one, and the pixel that points.
pub fn cursor_picture(cursor: &Cursor) -> Option<(&Arc<str>, [u32; 2])> {
    let Cursor::Picture(picture) = cursor else { return None };
    Some((&picture.path, picture.hotspot))
}
