//! The methods of `Widget` that say what it looks like.

use std::{any::TypeId, sync::Mutex};

use glam::vec2;
use greenroom_protocol::{Color, Rect, Theme, draw::Filter};

use super::{
    handler::Handler,
    node::{Kind, Node},
    style::clamp_length,
};
use crate::{assets::Font, looks::Align, outbox::Outbox, text::Decoration};

/// Styles what was just declared: `view.text("PAUSED").size(28.0)`.
///
/// Lengths are logical pixels. One that is negative or not finite counts as 0.
///
/// ```
#[doc = in_a_scene!()]
/// fn view(&self, _: &Cx, view: &mut View<Self>) {
///     view.text("The shop").size(28.0).bold().color(Color::GOLD);
///     view.button("Buy a potion", |level, _| level.score -= 50)
///         .width(200.0)
///         .disabled(self.score < 50);
/// }
/// # }
/// # assert_eq!(game.texts(), ["The shop", "Buy a potion"]);
/// ```
pub struct Widget<'a> {
    pub(super) node: &'a mut Node,
    /// The index of its node.
    pub(super) index: usize,
    /// The mutex is never contended. It keeps a `Widget` `Sync`, which handlers are not.
    pub(super) handlers: Mutex<&'a mut Vec<Handler>>,
    pub(super) theme: &'a Theme,
    pub(super) outbox: &'a Outbox,
    pub(super) scene_type: TypeId,
}

impl Widget<'_> {
    /// The font size. A toggle, a slider or a progress bar grows with it.
    pub fn size(self, pixels: f32) -> Self {
        self.node.style.text_size = clamp_length(pixels);
        self
    }

    /// Uses the bold built-in font. A loaded font has only its own weight.
    pub fn bold(self) -> Self {
        self.node.style.bold = true;
        self
    }

    /// Uses a loaded font. The built-in one stands in while it loads, and if it fails.
    pub fn font(self, font: &Font) -> Self {
        self.node.style.font = Some(font.clone());
        self
    }

    /// The colour of its text, the tint of an image, or the fill of a progress bar.
    pub fn color(self, color: Color) -> Self {
        match self.node.kind {
            Kind::Progress(_) => self.node.style.accent = color,
            _ => self.node.style.color = color,
        }
        self
    }

    /// The colour of its focus ring, and of the filled part of a toggle, a slider or a progress bar.
    pub fn accent(self, color: Color) -> Self {
        self.node.style.accent = color;
        self
    }

    /// The colour of the empty part of a toggle, a slider or a progress bar.
    pub fn track(self, color: Color) -> Self {
        self.node.style.track = color;
        self
    }

    /// The colour behind it. A widget with a background stops clicks.
    pub fn background(self, color: Color) -> Self {
        self.node.style.background = Some(color);
        (self.node.style.border, self.node.style.skin) = (None, None);
        self
    }

    /// Rounds the background's corners.
    pub fn rounded(self, pixels: f32) -> Self {
        self.node.style.radius = clamp_length(pixels);
        self
    }

    /// The space between its edge and its contents.
    pub fn padding(self, pixels: f32) -> Self {
        self.node.style.padding = clamp_length(pixels);
        self
    }

    /// The space between its contents.
    pub fn gap(self, pixels: f32) -> Self {
        self.node.style.gap = clamp_length(pixels);
        self
    }

    /// Its width, in place of what its contents need.
    pub fn width(self, pixels: f32) -> Self {
        self.node.style.width = Some(clamp_length(pixels));
        self
    }

    /// Its height, in place of what its contents need.
    pub fn height(self, pixels: f32) -> Self {
        self.node.style.height = Some(clamp_length(pixels));
        self
    }

    /// Gives it a share of the free space along its row or column. A share of 2 takes twice as much
    /// as a share of 1.
    pub fn grow(self, share: f32) -> Self {
        self.node.style.grow = clamp_length(share);
        self
    }

    /// Draws a line of this width around each letter of its label, up to half the font size.
    #[track_caller]
    pub fn outline(self, pixels: f32, color: Color) -> Self {
        self.decorate(|it| it.outline = Some((clamp_length(pixels), color)))
    }

    /// Draws a copy of its label in this colour behind it, moved by this many pixels.
    #[track_caller]
    pub fn shadow(self, x: f32, y: f32, color: Color) -> Self {
        self.decorate(|it| it.shadow = Some((vec2(x, y), color)))
    }

    /// Shows only this many characters of its label, each where it will be when all show.
    #[track_caller]
    pub fn reveal(self, characters: usize) -> Self {
        self.decorate(|it| it.revealed = Some(characters))
    }

    /// Wraps the text in it so that it is at most this wide. Unlike `width`, it may be narrower.
    pub fn wrap(self, pixels: f32) -> Self {
        self.node.style.wrap = Some(clamp_length(pixels));
        self
    }

    /// The side that its text or its contents line up with.
    pub fn align(self, align: Align) -> Self {
        self.node.style.align = Some(align);
        self
    }

    /// Aligns its text or its contents with its top, and not its middle.
    pub fn align_top(self) -> Self {
        self.node.style.vertical_align = Align::Left;
        self
    }

    /// Aligns its text or its contents with its bottom, and not its middle.
    pub fn align_bottom(self) -> Self {
        self.node.style.vertical_align = Align::Right;
        self
    }

    /// Moves it from where the layout put it, and moves nothing else.
    pub fn offset(self, x: f32, y: f32) -> Self {
        self.node.style.offset = vec2(x, y).map(|along| clamp_length(along.abs()).copysign(along));
        self
    }

    /// Makes an image show only this part of its texture, in the texture's pixels.
    #[track_caller]
    pub fn source(self, part: Rect) -> Self {
        let has_area = part.size().is_finite() && part.size().min_element() > 0.0;
        match &mut self.node.kind {
            Kind::Image(image) if has_area => image.source = Some(part),
            Kind::Image(_) => self.outbox.misuse(format!(
                "an image's source is {part:?}. Give a finite rectangle that is not empty."
            )),
            _ => self.only_for("source", "an image"),
        }
        self
    }

    /// How an image is stretched. [`Filter::Nearest`] keeps the hard edges of pixel art.
    #[track_caller]
    pub fn filter(self, filter: Filter) -> Self {
        match &mut self.node.kind {
            Kind::Image(image) => image.filter = filter,
            _ => self.only_for("filter", "an image"),
        }
        self
    }

    #[track_caller]
    fn decorate(self, change: impl FnOnce(&mut Decoration)) -> Self {
        let mut decoration = self.node.extras_mut().decoration;
        change(&mut decoration);
        if self.node.label.is_none() {
            self.outbox.misuse("an outline, a shadow or a reveal is for a label, and this widget has none. Remove it.");
        } else if decoration.is_valid() {
            self.node.extras_mut().decoration = decoration;
        } else {
            self.outbox.misuse(
                "an outline or a shadow has a number that is not finite. Give finite ones.",
            );
        }
        self
    }

    #[track_caller]
    pub(super) fn only_for(&self, method: &str, kind: &str) {
        self.outbox
            .misuse(format!("`{method}` is for {kind}, and this widget is not one. Remove it."));
    }
}
