//! The arcade's palette, and the scenery and visual effects that its scenes share.

mod effects;
mod hud;
mod sky;
mod touch;
mod trail;

use greenroom::prelude::*;

pub(crate) use self::{
    effects::{Effects, bounce, burst, fade, float_text, glow, glow_edge, set_number, spark},
    hud::{footer, meter, paused},
    sky::sky,
    touch::{enlarge_for_touch, touch_controls},
    trail::{Trail, trails},
};

pub(crate) const NIGHT: Color = Color::hex(0x080a1c);
pub(crate) const DUSK: Color = Color::hex(0x261649);
pub(crate) const SLATE: Color = Color::hex(0x2a3158);
pub(crate) const MIST: Color = Color::hex(0x9098c8);
pub(crate) const SNOW: Color = Color::hex(0xf2f4ff);
pub(crate) const CYAN: Color = Color::hex(0x6ee7f2);
pub(crate) const ROSE: Color = Color::hex(0xff5c9d);
pub(crate) const AMBER: Color = Color::hex(0xffc857);
pub(crate) const VIOLET: Color = Color::hex(0x9d7bff);
pub(crate) const MINT: Color = Color::hex(0x6df2a6);
pub(crate) const NEON: [Color; 4] = [CYAN, ROSE, AMBER, VIOLET];
