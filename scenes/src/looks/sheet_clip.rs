//! The frames and times that an animation takes from an Aseprite sheet.

use std::sync::Arc;

use greenroom_protocol::draw::{SheetTag, SpriteSheet};
use serde::{Deserialize, Serialize};

use crate::assets::{Handle, Texture};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct SheetClip {
    /// None plays every frame.
    pub(super) tag: Option<Arc<str>>,
    /// The texture that the rest was read from. None until one has loaded.
    pub(super) texture: Option<Texture>,
    /// One for each of the animation's cells.
    pub(super) milliseconds: Arc<[u32]>,
    /// Whether the tag has a number of repeats.
    pub(super) ends: bool,
}

impl SheetClip {
    /// Takes the times from a sheet, and returns up to `most` frames in the order that they show. An
    /// error continues a sentence that starts with the entity's name.
    pub(super) fn read(
        &mut self,
        (texture, sheet): (&Texture, &SpriteSheet),
        loops: bool,
        most: usize,
    ) -> Result<Arc<[u32]>, String> {
        let mut whole = SheetTag::default();
        whole.last = u32::try_from(sheet.seconds.len().saturating_sub(1)).unwrap_or(0);
        let tag = match &self.tag {
            None => &whole,
            Some(name) => sheet.tags.iter().find(|it| it.name == **name).ok_or_else(|| {
                let (path, names) = (texture.path(), Vec::from_iter(sheet.tags.iter().map(|it| &it.name)));
                format!("plays the tag \"{name}\", which \"{path}\" does not have. Give one of {names:?}.")
            })?,
        };
        let frames: Arc<[u32]> = frames(tag, loops).take(most).collect();
        let time =
            |&frame: &u32| sheet.seconds.get(frame as usize).map_or(0, |&it| milliseconds(it));
        self.milliseconds = frames.iter().map(time).collect();
        (self.texture, self.ends) = (Some(texture.clone()), tag.repeats > 0);
        Ok(frames)
    }
}

#[expect(clippy::cast_possible_truncation, reason = "Aseprite's times are whole milliseconds")]
fn milliseconds(seconds: f32) -> u32 {
    (seconds * 1000.0).round() as u32
}

fn frames(tag: &SheetTag, loops: bool) -> impl Iterator<Item = u32> {
    let span = u64::from(tag.last.saturating_sub(tag.first));
    let (turns, repeats) = (tag.ping_pong && span > 0, u64::from(tag.repeats));
    // Where a ping-pong turns round, the frame shows once.
    let steps = match (turns, repeats) {
        (true, 0) => 2 * span + u64::from(!loops),
        (true, _) => repeats * span + 1,
        (false, _) => repeats.max(1) * (span + 1),
    };
    (0..steps).map(move |step| {
        let along = if turns { span - span.abs_diff(step % (2 * span)) } else { step % (span + 1) };
        let along = u32::try_from(along).unwrap_or(0);
        if tag.reversed { tag.last - along } else { tag.first + along }
    })
}
