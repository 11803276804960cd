//! DejaVu Sans, which is embedded so that a game needs no font of its own.

use std::sync::LazyLock;

use greenroom_protocol::draw::{Face, FontFile};

static REGULAR: LazyLock<FontFile> = LazyLock::new(|| FontFile::new(dejavu::sans::regular()));
static BOLD: LazyLock<FontFile> = LazyLock::new(|| FontFile::new(dejavu::sans::bold()));

pub(super) fn built_in_face(bold: bool) -> Face {
    Face::Embedded(if bold { &BOLD } else { &REGULAR })
}
