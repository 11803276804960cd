use std::ops::Range;

use greenroom_protocol::{Fault, Window, asset::AssetCatalog};

/// How this machine paints an online match, and what has come of that. None of it is the match's state.
#[derive(Default)]
pub(crate) struct MatchPainter {
    /// The players whose own cameras and widgets show.
    pub(crate) viewers: Range<usize>,
    /// The real window, for snapping to its pixels. The match itself sees one of its logical size.
    pub(crate) window: Option<Window>,
    /// The assets that only painting has asked for.
    pub(crate) assets: AssetCatalog,
    pub(crate) faults: Vec<Fault>,
}
