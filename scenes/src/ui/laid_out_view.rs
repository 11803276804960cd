use greenroom_protocol::{Color, draw::HitRegion};

use super::interaction::Highlights;
use crate::looks::ImmediateShape;

/// What a scene's `view` declared, laid out. The widgets themselves stay in the scene's `Ui`,
/// which needs them for the next frame's input.
pub(crate) struct LaidOutView {
    pub(crate) backdrop: Option<Color>,
    pub(crate) shapes: Vec<ImmediateShape>,
    pub(crate) highlights: Highlights,
    /// The areas that stop the pointer, back to front, cut to the scene's clip.
    pub(crate) hit_regions: Vec<HitRegion>,
}
