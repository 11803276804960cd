//! Brings what a scene has taken from an asset up to date, after its file has changed.

use greenroom_protocol::asset::{AssetKey, AssetKind};

use super::SceneInstance;
use crate::kit;

impl SceneInstance {
    /// Call it once the facts hold the new version. Other kinds are looked up each time they are used.
    pub fn use_reloaded_asset(&mut self, AssetKey(kind, path): &AssetKey) {
        match kind {
            AssetKind::Map => kit::relink_maps(&mut self.cx, path),
            AssetKind::Texture => kit::read_sheets_again(&mut self.cx, path),
            _ => {}
        }
        self.cx.physics.sync(&mut self.cx.world);
    }
}
