//! The images of the window's icon and cursor. A bad one is a warning, with or without a window.

use std::sync::Arc;

use greenroom_protocol::{
    Cursor, Facts,
    asset::{Asset, AssetKey, AssetKind, AssetResult, cursor_asset},
    cursor_picture,
    draw::Bitmap,
};

use crate::{assets::Loader, config::WindowConfig};

const LARGEST_ICON: u32 = 512;
/// Browsers ignore a larger cursor.
const LARGEST_CURSOR: u32 = 128;

#[derive(Clone, Default, PartialEq)]
pub(crate) enum CursorImage {
    #[default]
    System,
    Hidden,
    Picture(Arc<Bitmap>, [u16; 2]),
}

/// The icon and the first cursor are not among the game's assets, so that they change no hash.
#[derive(Default)]
pub(crate) struct Appearance {
    pub(crate) icon: Option<Arc<Bitmap>>,
    pub(crate) cursor: CursorImage,
    first_cursor: CursorImage,
    /// The cursor from a scene that `cursor` was made for.
    chosen: Option<Cursor>,
}

impl Appearance {
    pub(super) async fn load(
        config: &WindowConfig,
        loader: &Loader,
        warnings: &mut Vec<String>,
    ) -> Self {
        let mut appearance = Self::default();
        if let Some(path) = &config.icon {
            let loaded = loader.load(&AssetKey(AssetKind::Texture, path.clone())).await;
            match bitmap(path, &loaded, LARGEST_ICON) {
                Ok(icon) => appearance.icon = Some(icon),
                Err(why) => warnings.push(format!("the window has no icon: {why}")),
            }
        }
        let picture = match cursor_asset(&config.cursor) {
            Some(key) => Some(loader.load(&key).await),
            None => None,
        };
        warnings.extend(appearance.show(&config.cursor, picture.as_ref()).err());
        appearance.first_cursor = appearance.cursor.clone();
        appearance
    }

    /// Follows the cursor that scenes have set, once its image has loaded. An error is a warning.
    pub(super) fn update(&mut self, facts: &Facts) -> Result<(), String> {
        if facts.cursor == self.chosen {
            return Ok(());
        }
        let picture =
            facts.cursor.as_ref().and_then(cursor_asset).and_then(|key| facts.assets.get(&key));
        if let Some(None) = picture {
            return Ok(());
        }
        (self.chosen, self.cursor) = (facts.cursor.clone(), self.first_cursor.clone());
        facts.cursor.as_ref().map_or(Ok(()), |it| self.show(it, picture.and_then(Option::as_ref)))
    }

    fn show(&mut self, cursor: &Cursor, picture: Option<&AssetResult>) -> Result<(), String> {
        self.cursor =
            if *cursor == Cursor::Hidden { CursorImage::Hidden } else { CursorImage::System };
        let (Some((path, [x, y])), Some(picture)) = (cursor_picture(cursor), picture) else {
            return Ok(());
        };
        let failed = |why| format!("the system's cursor is shown: {why}");
        let bitmap = bitmap(path, picture, LARGEST_CURSOR).map_err(failed)?;
        let within = |at: u32, size: u32| u16::try_from(at).ok().filter(|_| at < size);
        let Some(hotspot) = within(x, bitmap.size.x).zip(within(y, bitmap.size.y)) else {
            return Err(failed(format!(
                "\"{path}\" has no pixel at {x}, {y}. Give a hotspot inside it."
            )));
        };
        self.cursor = CursorImage::Picture(bitmap, hotspot.into());
        Ok(())
    }
}

fn bitmap(path: &str, loaded: &AssetResult, largest: u32) -> Result<Arc<Bitmap>, String> {
    match loaded {
        Ok(Asset::Texture(bitmap)) if bitmap.size.max_element() <= largest => Ok(bitmap.clone()),
        Ok(_) => {
            Err(format!("\"{path}\" is larger than {largest} × {largest} pixels. Scale it down."))
        }
        Err(message) => Err(message.to_string()),
    }
}
