use greenroom_protocol::{Color, Effects, FaultKind, checked_effects, fault};
use serde::{Deserialize, Serialize};

use crate::outbox::Outbox;

/// The effects that a scene applies to finished pictures. For the whole screen, see
/// `cx.game.set_effects`.
///
/// ```
#[doc = in_a_scene!()]
/// const POLICY: Policy = Policy::MODAL;
///
/// fn enter(&mut self, cx: &mut Cx) {
///     cx.effects.below.blur = 6.0;
///     cx.effects.scene.opacity = 0.9;
/// }
/// # }
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SceneEffects {
    /// The effects on the scene's own picture, UI included.
    pub scene: Effects,
    /// The effects on all that is drawn under the scene: `cx.effects.below.blur = 6.0` in a pause
    /// menu.
    pub below: Effects,
    /// The light that is everywhere in the scene's world, and that its lights add to. White changes
    /// nothing. It never darkens the UI or screen space.
    #[serde(default = "white", skip_serializing_if = "is_white")]
    pub ambient: Color,
}

fn white() -> Color {
    Color::WHITE
}

/// Leaving the field out keeps the hashes of games that do not use it.
fn is_white(color: &Color) -> bool {
    *color == Color::WHITE
}

impl Default for SceneEffects {
    fn default() -> Self {
        Self { scene: Effects::NONE, below: Effects::NONE, ambient: Color::WHITE }
    }
}

impl SceneEffects {
    /// Returns `[scene, below]`, brought into range. Invalid effects are reported as a fault, and
    /// replaced by the default. `None` if the scene has none.
    pub(crate) fn checked(&self, outbox: &Outbox) -> Option<Box<[Effects; 2]>> {
        if *self == Self::default() {
            return None;
        }
        let Color { r, g, b, .. } = self.ambient;
        if !(r + g + b).is_finite() {
            let message =
                format!("cannot use the ambient light {:?}. Give finite numbers.", self.ambient);
            outbox.fault(fault::new(FaultKind::Misuse, message, None));
        }
        Some(Box::new([self.scene, self.below].map(|effects| {
            let report = |message| outbox.fault(fault::new(FaultKind::Misuse, message, None));
            checked_effects(effects).map_err(report).unwrap_or_default()
        })))
    }
}
